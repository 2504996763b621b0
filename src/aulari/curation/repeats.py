"""Pairs that are in a corpus twice, and sentences that two corpora share."""

from collections.abc import Iterable

import numpy as np
import regex

from aulari.corpus.files import ParallelText
from aulari.runtime.arrays import Int64Array
from aulari.runtime.hashing import distinct

_SIGNS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def first_occurrences(text: ParallelText) -> Int64Array:
    """For each pair, the first row that equals it, but for case and spacing."""
    sides = (("".join(line.casefold().split()) for line in lines) for lines in text)
    return _firsts(_hashes(zip(*sides, strict=True)))


def wording(text: ParallelText) -> Int64Array:
    """[side, pair]: a hash of the letters and digits, whatever their case; 0 if there are none."""
    sides = ((_SIGNS.sub("", line.casefold()) or 0 for line in lines) for lines in text)
    return np.stack(list(map(_hashes, sides)))


def overlap(pairs: Int64Array, others: Int64Array) -> Int64Array:
    """For each pair, a row of `others` that has the same `wording` on either side, or else -1."""
    rows = np.full(pairs.shape[1], -1)
    for side, known in zip(pairs, others, strict=True):
        firsts = _firsts(np.concatenate([known, side]))[len(known) :]
        found = (firsts < len(known)) & (side != 0) & (rows < 0)
        rows[found] = firsts[found]
    return rows


def _hashes(keys: Iterable[object]) -> Int64Array:
    return np.fromiter(map(hash, keys), np.int64)


def _firsts(keys: Int64Array) -> Int64Array:
    """Where each key first comes."""
    numbers = distinct(keys).numbers
    is_new = np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0
    return np.flatnonzero(is_new)[numbers]
