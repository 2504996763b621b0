"""Counting the n-grams that hypotheses share with their references, for many sentences at once.

An n-gram of a reference gets a number, looked up from the number of its first n - 1 symbols and its
last symbol. The empty n-gram's number is its sentence's, so every number belongs to one sentence.
Each order then costs one lookup, and only where the order below matched.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aulari.runtime.arrays import Float64Array, Int32Array, Int64Array
from aulari.text.rows import Sentences, concatenate

UNKNOWN = 0
"""The symbol that matches nothing, not even itself."""

_SYMBOL_BITS = 31
# Arrays of this many symbols stay in the processor's cache from one NumPy call to the next.
_SYMBOLS_IN_A_BLOCK = 1 << 15


def _owners(text: Sentences) -> Int64Array:
    """For each symbol, the index of its sentence."""
    return np.repeat(np.arange(text.size), text.lengths)


def _continuations(text: Sentences) -> Int32Array:
    """The symbols and one more, with UNKNOWN where a sentence starts, so that no n-gram runs on."""
    ids = np.append(text.words, np.int32(UNKNOWN))
    ids[text.starts] = UNKNOWN
    return ids


def ngram_totals(lengths: Int64Array, max_order: int) -> Int64Array:
    """How many n-grams sentences of `lengths` have: shape (sentences, max_order)."""
    totals: Int64Array = np.maximum(lengths[:, None] - np.arange(max_order), 0)
    return totals


class _Order(NamedTuple):
    keys: "_Index"
    limits: Int64Array
    weights: Float64Array | None


class ReferenceNgrams:
    """The n-grams of each sentence, each with its highest count in any one of `references`.

    A match counts one, or else `weights[order, i]`, where the n-gram ends at symbol i of all the
    references laid end to end.
    """

    def __init__(
        self, references: Sequence[Sentences], max_order: int, weights: Float64Array | None = None
    ) -> None:
        whole = concatenate(references)
        reference_of, numbers = np.divmod(_owners(whole), len(references[0].lengths) or 1)
        continuations = _continuations(whole)
        symbols, ends = whole.words, np.arange(len(whole.words))
        self._orders: list[_Order] = []
        self._type = np.int64 if weights is None else np.float64
        for order in range(max_order):
            keys, numbers = np.unique(_keys(numbers, symbols), return_inverse=True)
            counts = np.bincount(
                reference_of[ends] * len(keys) + numbers, minlength=len(references) * len(keys)
            )
            limits = counts.reshape(len(references), len(keys)).max(axis=0)
            worth = None
            if weights is not None:
                worth = np.empty(len(keys))
                worth[numbers] = weights[order, ends]
            self._orders.append(_Order(_Index(keys), limits, worth))
            going_on = np.flatnonzero(continuations[ends + 1] != UNKNOWN)
            ends, numbers = ends[going_on] + 1, numbers[going_on]
            symbols = continuations[ends]

    def matches(self, hypotheses: Sentences, sentence_ids: Int64Array) -> NDArray[Any]:
        """The clipped matches of each hypothesis in its sentence: shape (hypotheses, max_order)."""
        count = len(sentence_ids)
        matches = np.empty((count, len(self._orders)), self._type)
        step = max(1, count * _SYMBOLS_IN_A_BLOCK // max(len(hypotheses.words), 1))
        for start in range(0, count, step):
            block = slice(start, start + step)
            self._match(
                hypotheses.part(range(start, start + step)), sentence_ids[block], matches[block]
            )
        return matches

    def _match(
        self, hypotheses: Sentences, sentence_ids: Int64Array, matches: NDArray[Any]
    ) -> None:
        owners = _owners(hypotheses)
        continuations = _continuations(hypotheses)
        numbers, symbols, ends = sentence_ids[owners], hypotheses.words, np.arange(len(owners))
        room = 2 * len(owners) // len(matches)
        for order, (index, limits, weights) in enumerate(self._orders):
            found, numbers = index.find(_keys(numbers, symbols))
            ends, owners = ends[found] + 1, owners[found]
            symbols = continuations[ends]
            every, surplus = (
                np.bincount(users, None if weights is None else weights[used], len(matches))
                for users, used in [
                    (owners, numbers),
                    _past_their_limit(owners, numbers, limits, room),
                ]
            )
            matches[:, order] = every - surplus


def _keys(numbers: Int64Array, symbols: Int32Array) -> Int64Array:
    return (numbers << _SYMBOL_BITS) | symbols


def _past_their_limit(
    owners: Int64Array, numbers: Int64Array, limits: Int64Array, room: int
) -> tuple[Int64Array, Int64Array]:
    """The `owners` and `numbers` of the uses of n-grams beyond the times that a reference has."""
    # Sorting is slow, so a rough count comes first. It is too high where n-grams share a counter,
    # which few do: a sentence's numbers are consecutive, and each hypothesis has `room` counters.
    counters = (owners * room + numbers) & (4 * _SYMBOLS_IN_A_BLOCK - 1)
    suspects = np.flatnonzero(np.bincount(counters)[counters] > limits[numbers])
    bits = len(limits).bit_length()
    uses = np.sort((owners[suspects] << bits) | numbers[suspects])
    # In sorted order, a use is one too many if the same stands `limit` places before it.
    used = uses & ((1 << bits) - 1)
    earlier = np.arange(len(uses)) - limits[used]
    is_surplus = (earlier >= 0) & (uses[np.maximum(earlier, 0)] == uses)
    return uses[is_surplus] >> bits, used[is_surplus]


class _Index:
    """Finds keys in a sorted array: by their hash, or by bisection where two share a slot."""

    _SHARED = -1
    _GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)

    def __init__(self, keys: Int64Array) -> None:
        self._keys = np.append(keys, np.iinfo(np.int64).max)  # Equal to no key, and after all.
        self._bits = len(keys).bit_length() + 3
        self._places = np.full(1 << self._bits, len(keys), np.int32)
        slots, places = self._slots(keys), np.arange(len(keys))
        self._places[slots] = places
        self._places[slots[self._places[slots] != places]] = self._SHARED

    def find(self, keys: Int64Array) -> tuple[Int64Array, Int64Array]:
        """The indices of the `keys` that are present, and their places in the array."""
        places = self._places[self._slots(keys)].astype(np.int64)
        shared = np.flatnonzero(places == self._SHARED)
        places[shared] = np.searchsorted(self._keys, keys[shared])
        found = np.flatnonzero(self._keys[places] == keys)
        return found, places[found]

    def _slots(self, keys: Int64Array) -> Int64Array:
        hashes = keys.view(np.uint64) * self._GOLDEN_RATIO
        return (hashes >> np.uint64(64 - self._bits)).view(np.int64)
