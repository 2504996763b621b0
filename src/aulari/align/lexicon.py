"""Word translation probabilities in both directions, and their estimation from expected counts."""

from typing import NamedTuple

import numpy as np

from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime.arrays import Float32Array, Int32Array
from aulari.runtime.hashing import Numbering, distinct, pack, unpack

UNLINKED = 0.2
"""The prior probability that a word translates no word of the other side."""

_STEM_WEIGHT = 20.0  # A word needs this many links before its own counts outweigh its stem's.
_SAME_STEM_COUNT = 1.0  # Names, numbers and cognates start with one link to their own spelling.
_FLOOR = 1e-9


class Direction(NamedTuple):
    """How one side generates the other."""

    translate: Float32Array  # [word pair]: p(observed word | given word)
    unlinked: Float32Array  # [observed word]: p(the word, from no given word)


class Lexicon(NamedTuple):
    forward: Direction  # The source is given.
    backward: Direction


class WordCounts(NamedTuple):
    """How often pairs of words were linked in other text. UNKNOWN stands for all further words."""

    source: Int32Array
    target: Int32Array
    times: Float32Array

    def totals(self, side: int, words: int) -> Float32Array:
        return _sums(self.target if side else self.source, self.times, words)


NO_COUNTS = WordCounts(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))


class _Side(NamedTuple):
    word_of_pair: Int32Array
    stem_of_stem_pair: Int32Array
    frequency: np.ndarray  # [word]
    share_of_stem: Float32Array  # [word pair]: p(word | its stem)


class LexiconEstimator:
    """The M step. Both directions share one count for each pair of words that meet in a sentence.

    A word's distribution is smoothed towards that of its stem, taken to be its first letters, so
    that rare inflected forms align as their relatives do.
    """

    def __init__(
        self,
        corpus: Bitext,
        vocabularies: Vocabularies,
        pairs: Numbering,
        stem: int,
        known: WordCounts = NO_COUNTS,
    ) -> None:
        self._known = pairs.add(pack(known.source, known.target)), known.times
        words = unpack(pairs.keys())
        stems, stem_of = zip(
            *(v.folded(lambda word: word[:stem]) for v in vocabularies), strict=True
        )
        stem_pairs, self._stem_pair = distinct(pack(stem_of[0][words[0]], stem_of[1][words[1]]))
        paired_stems = unpack(stem_pairs)
        self._same_stem = stems[0].ids_in(stems[1])[paired_stems[0]] == paired_stems[1]
        self._sides = []
        for side, sentences in enumerate(corpus):
            frequency = np.bincount(sentences.words, minlength=len(stem_of[side])) + _FLOOR
            frequency += known.totals(side, len(frequency)) / (1 - UNLINKED)
            share = frequency / np.bincount(stem_of[side], frequency)[stem_of[side]]
            share_of_stem = share.astype(np.float32)[words[side]]
            self._sides.append(_Side(words[side], paired_stems[side], frequency, share_of_stem))

    def uniform(self) -> Lexicon:
        translate = np.ones(len(self._stem_pair), np.float32)
        source, target = (
            np.full(len(side.frequency), UNLINKED, np.float32) for side in self._sides
        )
        return Lexicon(Direction(translate, target), Direction(translate, source))

    def estimate(self, counts: Float32Array) -> Lexicon:
        np.add.at(counts, *self._known)
        stem_counts = _sums(self._stem_pair, counts, len(self._same_stem))
        stem_counts[self._same_stem] += _SAME_STEM_COUNT
        linked = [_sums(side.word_of_pair, counts, len(side.frequency)) for side in self._sides]

        def direction(given: int, observed: int) -> Direction:
            stems = self._sides[given].stem_of_stem_pair
            by_stem = stem_counts / (_sums(stems, stem_counts, len(linked[given])) + 1e-3)[stems]
            translate: np.ndarray = (_STEM_WEIGHT * by_stem)[self._stem_pair]
            translate *= self._sides[observed].share_of_stem
            translate += counts
            translate /= (linked[given] + _STEM_WEIGHT)[self._sides[given].word_of_pair]
            translate += _FLOOR
            unlinked = np.maximum(self._sides[observed].frequency - linked[observed], 0) + 0.01
            return Direction(translate, (UNLINKED * unlinked / unlinked.sum()).astype(np.float32))

        return Lexicon(direction(0, 1), direction(1, 0))


def _sums(groups: Int32Array, values: Float32Array, size: int) -> Float32Array:
    return np.bincount(groups, values, size).astype(np.float32)
