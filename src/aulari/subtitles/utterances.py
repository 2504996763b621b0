"""What is said in a subtitle file, cut wherever a sentence ends or may end."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import BoolArray, Float64Array
from aulari.subtitles.cues import Cue
from aulari.subtitles.offsets import Rhythm
from aulari.subtitles.sentences import CueWord, find_sentences, is_punctuated

SECONDS_OF_A_CUE = 1.0
"""Of a short one."""

_CUES_WITH_CREDITS = 3
"""At either end of a file."""
_CREDIT = re.compile(
    r"amara\.org|opensubtitles|\b(itzul|azpitit)\w+:|"
    r"\b(sub(s|t[ií]t\w+)|caption(s|ed|ing)?|sous-tit\w+|transcri\w+|translat\w+|tradu\w+|"
    r"revi[sez]\w+|sync\w*)( \w+)?( by| por| per| par| ?:) (?-i:[A-Z])",
    re.IGNORECASE,
)
_WORDS_IN_A_CREDIT = 12
_SPEAKER = re.compile(r"\A[A-ZÁÉÍÓÚÑ]{2,}( [A-ZÁÉÍÓÚÑ]{2,})?: ")


class Passage(NamedTuple):
    text: str
    seconds: float
    is_broken: bool
    """Whether it has a gap that a cue would fit in, or starts or stops in the middle."""


class Utterances(NamedTuple):
    texts: list[str]
    rhythm: Rhythm
    seconds: Float64Array
    """How long each is on the screen, without the gaps between its cues."""
    is_whole: BoolArray
    """Whether each ends a sentence for sure, or only a cue that may lack its full stop."""

    def joined(self, first: int, end: int) -> Passage:
        text, seconds = " ".join(self.texts[first:end]), self.seconds[first:end].sum()
        gaps = self.rhythm.ends[end - 1] - self.rhythm.starts[first] - seconds
        is_cut = text[0].islower() or text[-1].isalnum() or text[-1] == ","
        return Passage(text, seconds, is_cut or gaps > SECONDS_OF_A_CUE)

    def share_in(self, passages: list[Passage]) -> float:
        return sum(len(passage.text) for passage in passages) / sum(map(len, self.texts))


def find_utterances(cues: Sequence[Cue], language: str) -> Utterances:
    """Without sounds, credits and the names of speakers."""
    cues = sorted(cues, key=attrgetter("start"))
    inner = range(_CUES_WITH_CREDITS, len(cues) - _CUES_WITH_CREDITS)
    cues = [cue for at, cue in enumerate(cues) if at in inner or not _is_credit(cue.text)]
    texts, rows = [], []
    for words, is_whole in _pieces(cues, language):
        text = _SPEAKER.sub("", " ".join(word.text for word in words).strip("♪♫ "))
        if any(map(str.isalnum, text)):
            seconds = sum(word.end - word.start for word in words)
            texts.append(text)
            rows.append((words[0].start, words[-1].end, len(text), seconds, is_whole))
    starts, ends, lengths, shown, whole = np.array(rows).reshape(-1, 5).T
    return Utterances(texts, Rhythm(np.maximum.accumulate(starts), ends, lengths), shown, whole > 0)


def _is_credit(text: str) -> bool:
    """A sentence about translation has a full stop, or goes on at length."""
    is_brief = len(text.split()) <= _WORDS_IN_A_CREDIT
    found = _CREDIT.search(text)
    return found is not None and is_brief and (found.start() == 0 or not text.endswith("."))


def _pieces(cues: list[Cue], language: str) -> Iterator[tuple[list[CueWord], bool]]:
    sentences = [one for one in find_sentences(cues, language) if not one.suffix]  # Not a sound.
    words = [word for sentence in sentences for word in sentence.words]
    has_stops = is_punctuated([word.text for word in words])
    firsts = {id(sentence.words[0]) for sentence in sentences}
    start = 0
    for at, (last, word) in enumerate(pairwise(words), 1):
        opens_cue, opens_sentence = word.cue != last.cue, id(word) in firsts
        looks_new = not word.text.lstrip("¿¡«“\"'").islower()
        # A long sentence is also cut for the translator's sake, where the other file's is not.
        is_plain = last.text[-1] in ".?!…" or (has_stops and (looks_new or opens_cue))
        is_whole = opens_sentence and is_plain
        has_capital = looks_new and last.text[-1].isalnum() and word.text[0].isalpha()
        may_end = (opens_cue and has_capital) if has_stops else (opens_cue or has_capital)
        if is_whole or may_end:
            yield words[start:at], is_whole
            start = at
    if words:
        yield words[start:], True
