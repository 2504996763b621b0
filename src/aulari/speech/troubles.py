"""Telling where Whisper has looped, invented text or skipped speech."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from aulari.speech.loops import find_loop
from aulari.speech.whisper import MAX_TOKENS, Piece
from aulari.speech.windows import Window
from aulari.speech.words import is_spoken
from aulari.subtitles.breaks import ends_sentence

MAX_TOKENS_A_SECOND = 12
MAX_LETTERS_A_SECOND = 45
"""Three times the usual pace of speech."""
MIN_HURRIED_WORDS = 3
DOUBTED = math.log(0.5)

# Seconds of voice that one word, or the lack of one, may account for. Fillers take some.
MAX_FIRST_WORD = 1.2
MAX_WORD = 2.5
MAX_UNHEARD = 1.5
MAX_UNHEARD_WINDOW = 3.0

# What Whisper learned to write under the closing music of videos.
_CREDITS = re.compile(
    r"amara\.org|su[bs]*cr[ií]b|subscri[ub]|subt[ií]t[ulo]\w* (by|por|per|de la|realiza|fets)"
    r"|thank\w* (you )?for watching|gr[aà]ci[ae]s (por ver|per (veure|mirar))",
    re.IGNORECASE,
)


class Trouble(NamedTuple):
    remark: str
    """What to say if it will not go, after "the recogniser"; or nothing."""
    kept: list[Piece]
    """What to keep then."""
    at: float | None = None
    """Where best to cut the window, in its own time, to hear it again."""


def find_trouble(window: Window, pieces: list[Piece]) -> Trouble | None:
    if not pieces:
        is_long = window.voice_between(0, window.seconds) > MAX_UNHEARD_WINDOW
        return Trouble("makes out no words", []) if is_long else None
    tokens = [token for piece in pieces for token in piece.tokens]
    is_overfull = len(tokens) >= min(MAX_TOKENS - 1, 10 + MAX_TOKENS_A_SECOND * window.seconds)
    if find_loop(tokens):
        # A repetition that survives, and that a person could have said in the time, may be real.
        return Trouble("repeats itself", _without_loops(pieces) if is_overfull else pieces)
    sentences = list(_sentences(pieces))
    if invented := [one for one in sentences if _is_invented(one, window, one is sentences[-1])]:
        kept = [piece for one in sentences if one not in invented for piece in one]
        return Trouble("invents words", kept)
    for number, piece in enumerate(pieces):
        longest = MAX_WORD if number else MAX_FIRST_WORD
        is_number = any(map(str.isdigit, piece.text))
        if window.voice_between(piece.start, piece.end) > longest and not is_number:
            return Trouble("", pieces, at=piece.end)
    breaks_off = window.voice_between(pieces[-1].end, window.seconds) > MAX_UNHEARD
    return Trouble("", pieces) if is_overfull or breaks_off else None


def _sentences(pieces: list[Piece]) -> Iterator[list[Piece]]:
    starts = [
        at
        for at in range(1, len(pieces))
        if pieces[at].text.startswith(" ") and ends_sentence(pieces[at - 1].text)
    ]
    return (pieces[first:last] for first, last in pairwise([0, *starts, len(pieces)]))


def _is_invented(sentence: list[Piece], window: Window, is_last: bool) -> bool:
    """It takes no time; or Whisper hardly believes it, and it is a credit or has no clear voice."""
    if not (words := [piece for piece in sentence if is_spoken(piece.text)]):
        return False
    letters = sum(len(word.text) for word in words)
    seconds = sum(word.end - word.start for word in words)
    if is_last and len(words) >= MIN_HURRIED_WORDS and letters > MAX_LETTERS_A_SECOND * seconds:
        return True
    return words[0].log_probability < DOUBTED and (
        bool(_CREDITS.search("".join(piece.text for piece in sentence)))
        or not window.is_clear_between(words[0].start, words[-1].end)
    )


def _without_loops(pieces: list[Piece]) -> list[Piece]:
    owners = [index for index, piece in enumerate(pieces) for _ in piece.tokens]
    loop = find_loop([token for piece in pieces for token in piece.tokens])
    if not loop:
        return pieces
    return _without_loops(pieces[: owners[loop[0]]] + pieces[owners[loop[-1]] + 1 :])
