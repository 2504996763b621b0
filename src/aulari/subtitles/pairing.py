"""The sentences of two subtitle files of one video, paired by their times and their lengths."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float64Array
from aulari.subtitles.cues import Cue
from aulari.subtitles.offsets import Rhythm, closeness, fit_times, length_odds
from aulari.subtitles.sentences import find_sentences

MAX_CUES = 30_000
MAX_JOINED = 4
"""Sentences on one side of a pair."""

# Scores are log odds, as in `offsets`.
_SAME_VIDEO = 3.0
_JOINING = 1.0
_SURE = 0.0

_SECONDS_APART = 4.0
_SECONDS_OF_CHANCE = 8.0
_NEIGHBOURS = range(-4, 4)
_CUES_WITH_CREDITS = 3
_CREDIT = re.compile(
    r"amara\.org|opensubtitles|\b(sub(s|t[ií]t\w+)|captions?|captioning|sous-tit\w+|transcri\w+|"
    r"translat\w+|tradu\w+|revi[sez]\w+|sync\w*)( \w+)?( by| por| per| par|:) (?-i:[A-Z])|"
    r"\b(itzul|azpitit)\w+:",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"\A[A-ZÁÉÍÓÚÑ]{2,}( [A-ZÁÉÍÓÚÑ]{2,})?: ")
_WORDS_THAT_SHOW_A_COPY = 3


class Pair(NamedTuple):
    source: str
    target: str


class _Match(NamedTuple):
    """The sentences from `first` up to `end` of one file, and those of the other."""

    first: int
    end: int
    other_first: int
    other_end: int
    score: float
    length_score: float


class _Chain(NamedTuple):
    """Matches that follow one another in both files."""

    other_end: int
    score: float
    last: _Match | None
    before: "_Chain | None"


def pair_sentences(
    source: Sequence[Cue], target: Sequence[Cue], languages: tuple[str, str]
) -> list[Pair] | None:
    """Without sounds, credits and what is not translated. None if they are not of one video."""
    (texts, rhythm), (other_texts, other) = map(_said, (source, target), languages)
    if not texts or not other_texts:
        return []
    moved, score = fit_times(rhythm, other)
    chain = _best_chain(_matches(moved, other))
    if score < _SAME_VIDEO or sum(match.length_score for match in chain) < -_SAME_VIDEO:
        return None
    pairs = (
        Pair(" ".join(texts[first:end]), " ".join(other_texts[other_first:other_end]))
        for first, end, other_first, other_end, score, _ in chain
        if score > _SURE
    )
    return [pair for pair in pairs if not _is_copy(pair)]


def _said(cues: Sequence[Cue], language: str) -> tuple[list[str], Rhythm]:
    cues = sorted(cues, key=attrgetter("start"))
    inner = range(_CUES_WITH_CREDITS, len(cues) - _CUES_WITH_CREDITS)
    cues = [cue for at, cue in enumerate(cues) if at in inner or not _CREDIT.search(cue.text)]
    found = []
    for sentence in find_sentences(cues, language):
        words = sentence.words
        text = _SPEAKER.sub("", " ".join(word.text for word in words).strip("♪♫ "))
        if not sentence.suffix and any(map(str.isalnum, text)):  # A suffix closes a sound.
            found.append((words[0].start, words[-1].end, text))
    rows = np.array([(start, end, len(text)) for start, end, text in found]).reshape(-1, 3)
    starts, ends, lengths = rows.T
    return [text for *_, text in found], Rhythm(np.maximum.accumulate(starts), ends, lengths)


def _matches(one: Rhythm, other: Rhythm) -> list[_Match]:
    """Every way to match a few sentences that is likelier than chance, by where it starts."""
    ratio = other.pace / Rhythm(*(values[~np.isnan(one.starts)] for values in one)).pace
    own = np.repeat(np.arange(len(one.starts)), len(_NEIGHBOURS))
    near = (other.starts.searchsorted(one.starts)[:, None] + _NEIGHBOURS).ravel()
    exists = (near >= 0) & (near < len(other.starts))
    own, near = own[exists], near[exists]
    is_near = np.abs(one.starts[own] - other.starts[near]) < _SECONDS_APART
    own, near = own[is_near], near[is_near]
    before, other_before = (np.append(0, np.cumsum(side.lengths + 1)) for side in (one, other))
    matches: list[_Match] = []
    for count, other_count in product(range(1, MAX_JOINED + 1), repeat=2):
        fits = (own + count <= len(one.starts)) & (near + other_count <= len(other.starts))
        first, other_first = own[fits], near[fits]
        end, other_end = first + count, other_first + other_count
        lengths = before[end] - before[first], other_before[other_end] - other_before[other_first]
        length_scores = np.log(length_odds(*lengths, ratio))
        scores = (
            _time_scores(one.starts[first] - other.starts[other_first])
            + _time_scores(one.ends[end - 1] - other.ends[other_end - 1])
            + length_scores
            - _JOINING * (count + other_count - 2)
        )
        columns = first, end, other_first, other_end, scores, length_scores
        matches += map(_Match, *(column[scores > 0].tolist() for column in columns))
    return sorted(matches)


def _time_scores(seconds: Float64Array) -> Float64Array:
    return np.log(closeness(seconds) * _SECONDS_OF_CHANCE)


def _best_chain(matches: list[_Match]) -> list[_Match]:
    """The matches with the highest total that neither overlap nor cross."""
    # The best chain that has ended, for each place in the other file. Both keys ascend.
    ended = [_Chain(0, 0.0, None, None)]
    waiting: list[tuple[int, _Chain]] = []

    def place(other_end: int) -> int:
        return bisect_right(ended, other_end, key=attrgetter("other_end"))

    def finish(chain: _Chain) -> None:
        at = stop = place(chain.other_end)
        if chain.score > ended[at - 1].score:
            while stop < len(ended) and ended[stop].score <= chain.score:
                stop += 1
            ended[at:stop] = [chain]

    for match in matches:
        for end, chain in waiting:
            if end <= match.first:
                finish(chain)
        waiting = [(end, chain) for end, chain in waiting if end > match.first]
        before = ended[place(match.other_first) - 1]
        chain = _Chain(match.other_end, before.score + match.score, match, before)
        waiting.append((match.end, chain))
    for _, chain in waiting:
        finish(chain)
    best, chain = [], ended[-1]
    while chain.last and chain.before:
        best.append(chain.last)
        chain = chain.before
    return best[::-1]


def _is_copy(pair: Pair) -> bool:
    """Whether the translator left it as it was. `No.` may well be its own translation."""
    one, other = (set(re.findall(r"[^\W\d_]+", text.casefold())) for text in pair)
    return len(one) >= _WORDS_THAT_SHOW_A_COPY and len(one & other) > 0.8 * len(one | other)
