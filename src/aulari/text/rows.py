"""Sentences as rows of integers. It has no need of the tokeniser, so scoring starts without it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import (
    BoolArray,
    Int32Array,
    Int64Array,
    Integers,
    join_starts,
    spread,
    starts_of,
)


class Sentences(NamedTuple):
    """Rows of word ids: row i is `words[starts[i]:starts[i + 1]]`."""

    words: Int32Array
    starts: Int64Array

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Int64Array:
        return np.diff(self.starts)

    def take(self, rows: Integers) -> "Sentences":
        firsts = self.starts[rows]
        lengths = self.starts[rows + 1] - firsts
        return Sentences(self.words[spread(firsts, lengths)], starts_of(lengths))

    def part(self, rows: range) -> "Sentences":
        starts = self.starts[rows.start : rows.stop + 1]
        return Sentences(self.words[starts[0] : starts[-1]], starts - starts[0])

    def mapped(self, new_ids: Int32Array) -> "Sentences":
        return Sentences(new_ids[self.words], self.starts)

    def tally(self, flags: BoolArray) -> Int64Array:
        """For each row, how many of its words have their flag set."""
        passed = starts_of(flags)[self.starts]
        return passed[1:] - passed[:-1]

    def rows(self) -> list[list[int]]:
        words = self.words.tolist()
        return [words[start:end] for start, end in pairwise(self.starts.tolist())]


def concatenate(parts: Sequence[Sentences]) -> Sentences:
    words = np.concatenate([part.words for part in parts])
    return Sentences(words, join_starts([part.starts for part in parts]))
