"""Each word as a class and a stem, so that a softmax is small and rare words share weights.

A common word is a class by itself. The others are sorted by their endings and cut into classes of
one size, so that in a language with suffixes a class is much like an inflection.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import BoolArray, Float32Array, Int32Array, Int64Array
from aulari.text.vocabulary import RESERVED, UNKNOWN

_COMMON_WORDS = 512
_STEMS = 8192
_STEM_LETTERS = 5
_LEAST_COUNT = 3
"""Of a word or a stem that has weights of its own."""
_DISCOUNT, _COUNT_OF_THE_UNSEEN = 0.5, 0.25


class Factoring(NamedTuple):
    """Reserved ids are their own classes. All rare stems are stem 0."""

    class_of: Int32Array  # [word]
    place_of: Int32Array  # [word]: which member of its class it is.
    stem_of: Int32Array  # [word]
    member_stems: Int32Array  # [class, place]
    member_priors: Float32Array  # [class, place]: the log of its count, or -inf if there is none.

    def shares_its_class(self, words: Int32Array) -> BoolArray:
        shares: BoolArray = np.isfinite(self.member_priors[self.class_of[words], 1])
        return shares


def factor_words(counts: Int64Array, spellings: Sequence[str] | None) -> Factoring:
    """With no `spellings`, classes are of words about as common, and a word is its own stem."""
    size = max(math.isqrt(len(counts)) // 4, 2)
    words = np.argsort(-counts, kind="stable")
    words = words[words >= len(RESERVED)]
    strangers = _like_unknown(words, counts, size - 1)
    words = words[~np.isin(words, strangers)]
    often = int(np.sum(counts[words] >= _LEAST_COUNT))
    common, rare = np.split(words, [min(often, _COMMON_WORDS)])
    if spellings:
        rare = np.array(sorted(rare.tolist(), key=lambda word: spellings[word][::-1]), np.int64)

    class_of, place_of = np.arange(len(counts), dtype=np.int32), np.zeros(len(counts), np.int32)
    class_of[strangers], place_of[strangers] = UNKNOWN, 1 + np.arange(len(strangers))
    class_of[common] = len(RESERVED) + np.arange(len(common))
    class_of[rare] = len(RESERVED) + len(common) + np.arange(len(rare)) // size
    place_of[rare] = np.arange(len(rare)) % size

    stem_of = _stems(counts, spellings)
    stems = np.zeros((class_of.max() + 1, size), np.int32)
    priors = np.full(stems.shape, -np.inf, np.float32)
    stems[class_of, place_of] = stem_of
    priors[class_of, place_of] = np.log(np.maximum(counts - _DISCOUNT, _COUNT_OF_THE_UNSEEN))
    return Factoring(class_of, place_of, stem_of, stems, priors)


def _like_unknown(words: Int64Array, counts: Int64Array, most: int) -> Int64Array:
    """Some of the rarest words, to share UNKNOWN's class.

    That makes UNKNOWN about as likely as one rare word, as it is under Kneser-Ney.
    """
    least = counts[counts > 0].min(initial=counts.max())
    rarest: Int64Array = words[counts[words] == least]
    return rarest[:: max(len(rarest) // most, 1)][:most]


def _stems(counts: Int64Array, spellings: Sequence[str] | None) -> Int32Array:
    stems = np.arange(len(counts))
    if spellings:
        _, stems = np.unique([word[:_STEM_LETTERS] for word in spellings], return_inverse=True)
    totals = np.bincount(stems, counts)
    kept = np.argsort(-totals, kind="stable")[: min(np.sum(totals >= _LEAST_COUNT), _STEMS - 1)]
    numbers = np.zeros(len(totals), np.int32)
    numbers[kept] = 1 + np.arange(len(kept))
    stem_of: Int32Array = numbers[stems]
    stem_of[: len(RESERVED)] = 0
    return stem_of
