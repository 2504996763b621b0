"""The sentences of two subtitle files of one video, paired by their times and their lengths."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import compress, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import BoolArray, Float64Array, Int64Array
from aulari.subtitles.cues import Cue
from aulari.subtitles.offsets import closeness, fit_times, length_odds
from aulari.subtitles.utterances import SECONDS_OF_A_CUE, Passage, Utterances, find_utterances

MAX_CUES = 30_000
MAX_JOINED = 6
"""Utterances on one side of a pair."""

# Scores are log odds, as in `offsets`.
_SAME_VIDEO = 8.0
_JOINING = 0.5
_MATCHING = 1.0
"""What a match gains over leaving its sentences out."""

_SHARE_OF_ONE_VIDEO = 0.6
"""Of the text of either file, that must find a partner."""
_UTTERANCES_THAT_TELL = 5
_SECONDS_APART = 4.0
_SECONDS_OF_CHANCE = 8.0
_LINGERING = 0.1
"""The share of cues that come early, or stay on through a pause."""
_NEIGHBOURS = range(-4, 4)
_WORDS_THAT_SHOW_A_COPY = 3


class Pair(NamedTuple):
    source: str
    target: str


class _Match(NamedTuple):
    """The utterances from `first` up to `end` of one file, and those of the other."""

    first: int
    end: int
    other_first: int
    other_end: int
    score: float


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
    one, other = map(find_utterances, (source, target), languages)
    if not one.texts or not other.texts:
        return []
    if np.median(one.rhythm.lengths) >= np.median(other.rhythm.lengths):
        return _pairs(one, other)
    pairs = _pairs(other, one)
    return pairs and [Pair(*pair[::-1]) for pair in pairs]


def _pairs(one: Utterances, other: Utterances) -> list[Pair] | None:
    """`other` is the one that is cut finer."""
    moved, score = fit_times(one.rhythm, other.rhythm)
    # A few sentences cannot prove much, so there the files' names are trusted.
    if score < min(_SAME_VIDEO, max(len(one.texts), len(other.texts)) - _UTTERANCES_THAT_TELL):
        return None
    chain = _best_chain(_matches(one._replace(rhythm=moved), other))
    ones = [one.joined(match.first, match.end) for match in chain]
    others = [other.joined(match.other_first, match.other_end) for match in chain]
    if max(one.share_in(ones), other.share_in(others)) < _SHARE_OF_ONE_VIDEO:
        return None
    complete = compress(zip(ones, others, strict=True), _are_complete(ones, others))
    pairs = (Pair(own.text, its.text) for own, its in complete)
    return [pair for pair in pairs if not _is_copy(pair)]


def _matches(one: Utterances, other: Utterances) -> list[_Match]:
    """Every way to match a few utterances that is likelier than chance, by where it starts."""
    own = np.repeat(np.arange(len(one.texts)), len(_NEIGHBOURS))
    near = (other.rhythm.starts.searchsorted(one.rhythm.starts)[:, None] + _NEIGHBOURS).ravel()
    exists = (near >= 0) & (near < len(other.texts))
    own, near = own[exists], near[exists]
    is_near = np.abs(one.rhythm.starts[own] - other.rhythm.starts[near]) < _SECONDS_APART
    own, near = own[is_near], near[is_near]
    ratio = other.rhythm.pace / one.rhythm.pace
    has_stops = any(side.is_whole.mean() >= 0.5 for side in (one, other))
    matches: list[_Match] = []
    for count, other_count in product(range(1, MAX_JOINED + 1), repeat=2):
        fits = (own + count <= len(one.texts)) & (near + other_count <= len(other.texts))
        ones, others = _Spans(one, own[fits], count), _Spans(other, near[fits], other_count)
        scores = (
            _time_scores(ones.starts - others.starts)
            + _time_scores(ones.ends - others.ends)
            + np.log(length_odds(ones.lengths, others.lengths, ratio))
            + _MATCHING
            - _JOINING * (ones.sentences + others.sentences - 2)
        )
        is_possible = (scores > 0) & (ones.is_whole | others.is_whole | (not has_stops))
        columns = ones.first, ones.end, others.first, others.end, scores
        matches += map(_Match, *(column[is_possible].tolist() for column in columns))
    return sorted(matches)


class _Spans:
    """For each of `first`, the `count` utterances from there on."""

    def __init__(self, side: Utterances, first: Int64Array, count: int) -> None:
        self.first, self.end = first, first + count
        members = first[:, None] + np.arange(count)
        self.starts, self.ends = side.rhythm.starts[first], side.rhythm.ends[self.end - 1]
        self.lengths = side.rhythm.lengths[members].sum(axis=1) + count - 1
        self.sentences = side.is_whole[members[:, :-1]].sum(axis=1) + 1
        self.is_whole = side.is_whole[self.end - 1]


def _time_scores(seconds: Float64Array) -> Float64Array:
    density = (1 - _LINGERING) * closeness(seconds) + _LINGERING * closeness(seconds / 4) / 4
    return np.log(density * _SECONDS_OF_CHANCE)


def _are_complete(ones: list[Passage], others: list[Passage]) -> BoolArray:
    """A broken side that is shown for less time than the other, and has less text, lacks a cue."""
    lengths, seconds, is_broken = np.array(
        [[(len(one.text), one.seconds, one.is_broken) for one in side] for side in (ones, others)]
    ).transpose(2, 0, 1)
    more_text, more_time = (np.diff(np.log(both + 0.1), axis=0)[0] for both in (lengths, seconds))
    more_text, more_time = more_text - np.median(more_text), more_time - np.median(more_time)
    lost_seconds = seconds.max(axis=0) * -np.expm1(-np.abs(more_time))
    return np.asarray(
        (lost_seconds < SECONDS_OF_A_CUE)
        | (more_text * more_time <= 0)
        | (np.where(more_time > 0, is_broken[0], is_broken[1]) == 0)
    )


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
