"""How the times of one subtitle file lie on those of another, by the rhythm of their sentences.

Scores are log odds against chance. Each sentence votes for the offsets at which a sentence of the
other file starts with it, most if that lasts as long and is as long; the best path through the
votes may drift, jump where a scene was cut, and leave out what the other file lacks.
"""

from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float64Array

MAX_OFFSET = 300.0
"""In seconds."""
RATES = (1.0, 25 / 24, 24 / 25, 30 / 25, 25 / 30, 30 / 24, 24 / 30)
"""Between frame rates. That 23.976 is not 24 is left to drift."""

_STEP = 0.2
_REACH = round(MAX_OFFSET / _STEP)
_OFFSETS = np.arange(-_REACH, _REACH + 1) * _STEP
_DRIFT, _JUMP, _OTHER_RATE = 1.0, 14.0, 4.0
_UNMATCHED, _CUT_OTHERWISE = 0.3, 0.35
"""The shares of sentences that start with no other, and of the rest, that end with no other."""
_SURE = 2.0
"""A score for each sentence that no other rate would beat."""
_SENTENCES_IN_A_LAPSE = 5


class Rhythm(NamedTuple):
    """Of each sentence of a file, in order: when it is said, and how many characters it has."""

    starts: Float64Array
    ends: Float64Array
    lengths: Float64Array

    @property
    def pace(self) -> float:
        """The usual characters a second."""
        return float(np.nanmedian(self.lengths / np.maximum(self.ends - self.starts, _STEP)))

    def at_rate(self, rate: float, offsets: Float64Array | float = 0.0) -> "Rhythm":
        return Rhythm(self.starts * rate + offsets, self.ends * rate + offsets, self.lengths)


class Fit(NamedTuple):
    moved: Rhythm
    """With the other file's times; NaN in a stretch that fits nowhere."""
    score: float


def fit_times(one: Rhythm, other: Rhythm) -> Fit:
    """`one`, moved to where its sentences fit those of `other`, which may be cut finer."""
    if one.starts[0] > other.ends[-1] or other.starts[0] > one.ends[-1]:
        # Broadcasters start their clocks at one hour, or at ten.
        one = one.at_rate(1.0, 3600.0 * round((other.starts[0] - one.starts[0]) / 3600))
    best = Fit(one, -np.inf)
    for rate in RATES:
        offsets, score = _best_path(one.at_rate(rate), other)
        score -= _OTHER_RATE * (rate != 1)
        if score > best.score:
            best = Fit(one.at_rate(rate, offsets), score)
        if best.score > _SURE * len(one.starts):
            break
    return best


def closeness(seconds: Float64Array) -> Float64Array:
    """The density of the time between two files' marks for one moment: exact, or by ear."""
    return _laplace(seconds, 0.2) / 2 + _laplace(seconds, 0.8) / 2


def length_odds(one: Float64Array, other: Float64Array, ratio: float) -> Float64Array:
    """Of a translation, against any text that is said in the same time. Short ones vary more."""
    difference = np.log(other / (one * ratio))
    spread = np.sqrt(0.01 + 1.5 / (one + other))
    return _laplace(difference, spread) / _laplace(difference, spread + 0.2)


def _laplace(values: Float64Array, spread: Float64Array | float) -> Float64Array:
    return np.asarray(np.exp(-np.minimum(np.abs(values) / spread, 50)) / (2 * spread))


def _best_path(one: Rhythm, other: Rhythm) -> tuple[Float64Array, float]:
    """An offset for each sentence of `one`, by Viterbi's algorithm."""
    ballot = _Ballot(one, other)
    scores = -1.5 * np.log1p(np.abs(_OFFSETS) / _STEP)
    moves = np.zeros((len(one.starts), len(_OFFSETS)), np.int8)
    best, peaks = -np.inf, [(-1, 0)]  # Before each sentence: where the best path so far ends.
    for index, move in enumerate(moves):
        lower, higher = scores[:-1] - _DRIFT, scores[1:] - _DRIFT
        move[1:][lower > scores[1:]] = -1
        np.maximum(scores[1:], lower, out=scores[1:])
        move[:-1][higher > scores[:-1]] = 1
        np.maximum(scores[:-1], higher, out=scores[:-1])
        floor = max(best, 0.0) - _JUMP
        move[scores < floor] = 2
        scores = np.maximum(scores, floor) + ballot.votes(index)
        at = int(scores.argmax())
        peaks.append((index, at) if scores[at] > best else peaks[-1])
        best = max(best, float(scores[at]))
    offsets = np.full(len(moves), np.nan)
    index, at = peaks[-1]
    while index >= 0:
        offsets[index], step = _OFFSETS[at], int(moves[index, at])
        index, at = peaks[index] if step == 2 else (index - 1, at + step)
    return _over_lapses(offsets), best


def _over_lapses(offsets: Float64Array) -> Float64Array:
    """The few sentences beside a stretch that fits keep its offset."""
    for _ in range(_SENTENCES_IN_A_LAPSE):
        offsets[1:] = np.where(np.isnan(offsets[1:]), offsets[:-1], offsets[1:])
        offsets[:-1] = np.where(np.isnan(offsets[:-1]), offsets[1:], offsets[:-1])
    return offsets


class _Ballot:
    def __init__(self, one: Rhythm, other: Rhythm) -> None:
        self.one, self.other = one, other
        self.ratio = other.pace / one.pace
        self.spacing = max(float(np.median(other.ends - other.starts)), 2.0)
        ends = np.maximum.accumulate(other.ends)
        self.between_ends = (ends[:-1] + ends[1:]) / 2
        self.lengths_before = np.append(0, np.cumsum(other.lengths + 1))
        self.blur = closeness(np.arange(-15, 16, dtype=np.float64) * _STEP) * self.spacing

    def votes(self, index: int) -> Float64Array:
        """The score of one sentence at each offset."""
        start, end, length = (values[index] for values in self.one)
        near = np.arange(*self.other.starts.searchsorted([start - MAX_OFFSET, start + MAX_OFFSET]))
        near = near[:_REACH]  # More than are ever said, but all cues may have one time.
        # The other file may have the sentence in several pieces.
        ends = self.other.starts[near] + end - start
        last = np.maximum(self.between_ends.searchsorted(ends), near)
        lasts_as_long = closeness(self.other.ends[last] - ends) * self.spacing
        lengths = self.lengths_before[last + 1] - self.lengths_before[near] - 1
        is_as_long = length_odds(length, lengths, self.ratio)
        weights = _CUT_OTHERWISE + (1 - _CUT_OTHERWISE) * lasts_as_long * is_as_long
        steps = np.rint((self.other.starts[near] - start) / _STEP).astype(np.int64) + _REACH
        odds = np.convolve(np.bincount(steps, weights, len(_OFFSETS)), self.blur, "same")
        return np.log(_UNMATCHED + (1 - _UNMATCHED) * odds)
