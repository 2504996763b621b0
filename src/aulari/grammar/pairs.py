"""One sentence pair as both passes of the parser see it."""

from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.corpus.arrays import Bitext
from aulari.grammar.rules import Leaves, leaf_of_pair, leaf_of_source, leaf_of_target
from aulari.runtime.arrays import BoolArray, Int32Array, Int64Array
from aulari.runtime.kernels import inner
from aulari.text.rows import Sentences


class Brackets(NamedTuple):
    """Well-nested spans of source words, laid out as `Links`. Ends exclude."""

    start: Int32Array
    end: Int32Array
    starts: Int64Array


class Bracketed(NamedTuple):
    """What is parsed. The links only tell the first pass what is likely."""

    corpus: Bitext
    links: Links
    brackets: Brackets


class Pair(NamedTuple):
    sources: int
    targets: int
    leaf: Int32Array  # [i, j], or NONE. The row and the column after the last word stand for ε.
    allowed: BoolArray  # [start, end]: whether the source span crosses no bracket.


def chunk_brackets(source: Sentences, chunks: BoolArray) -> Brackets:
    """`chunks` is true at each token that starts a chunk. A sentence's first token always does."""
    edges = np.union1d(np.flatnonzero(chunks), source.starts)
    starts = np.searchsorted(edges, source.starts)
    offsets = np.repeat(source.starts[:-1], np.diff(starts))
    start, end = (np.asarray(ends - offsets, np.int32) for ends in (edges[:-1], edges[1:]))
    return Brackets(start, end, starts)


def new_pair(longest: int) -> Pair:
    shape = longest + 1, longest + 1
    return Pair(0, 0, np.empty(shape, np.int32), np.empty(shape, bool))


@inner
def read_pair(text: Bracketed, row: int, leaves: Leaves, room: Pair) -> Pair:
    source, target = text.corpus
    xs = source.words[source.starts[row] : source.starts[row + 1]]
    ys = target.words[target.starts[row] : target.starts[row + 1]]
    for i in range(len(xs)):
        for j in range(len(ys)):
            room.leaf[i, j] = leaf_of_pair(leaves, xs[i], ys[j])
        room.leaf[i, len(ys)] = leaf_of_source(leaves, xs[i])
        for end in range(len(xs) + 1):
            room.allowed[i, end] = True
    for j in range(len(ys)):
        room.leaf[len(xs), j] = leaf_of_target(leaves, ys[j])
    for bracket in range(text.brackets.starts[row], text.brackets.starts[row + 1]):
        start, end = text.brackets.start[bracket], text.brackets.end[bracket]
        for within in range(start + 1, end):
            for before in range(start):
                room.allowed[before, within] = False
            for after in range(end + 1, len(xs) + 1):
                room.allowed[within, after] = False
    return Pair(len(xs), len(ys), room.leaf, room.allowed)
