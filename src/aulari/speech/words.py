"""From the pieces that Whisper writes to words with their times in the recording."""

import math
from dataclasses import replace
from itertools import zip_longest

from aulari.runtime.languages import base_language
from aulari.speech.whisper import Piece
from aulari.speech.windows import Window
from aulari.subtitles import Word
from aulari.subtitles.breaks import ends_sentence
from aulari.subtitles.markup import escape

_UNSPACED = ("ja", "lo", "my", "th", "yue", "zh")


def is_spaced(language: str) -> bool:
    return base_language(language) not in _UNSPACED


def is_spoken(text: str) -> bool:
    return any(map(str.isalnum, text))


def words_of(window: Window, pieces: list[Piece], language: str) -> list[Word]:
    """Joins marks to their words. A mark's own time is often a pause, so it does not count.

    A word's confidence is the probability of all its tokens, marks apart.
    """
    has_spaces = is_spaced(language)
    words: list[Word] = []
    for piece, following in zip_longest(pieces, pieces[1:]):
        opens = not words or not is_spoken(words[-1].text) or ends_sentence(words[-1].text)
        leads_on = opens and following is not None and following.text.startswith(" ")
        start, end = window.locate(piece.start, piece.end, leads_on)
        markup = escape(" ".join(piece.text.split()))
        confidence = math.exp(piece.log_probability)
        if not words or piece.text.startswith(" "):
            words.append(Word(markup, start, end, confidence=confidence))
        elif not is_spoken(piece.text):
            words[-1] = replace(words[-1], markup=words[-1].markup + markup)
        elif not has_spaces:
            words.append(Word(markup, start, end, joint="", confidence=confidence))
        else:
            last = words[-1]
            if is_spoken(last.text):
                start, confidence = last.start or 0.0, confidence * (last.confidence or 0.0)
            words[-1] = Word(last.markup + markup, start, end, last.joint, confidence)
    return words if any(is_spoken(word.text) for word in words) else []
