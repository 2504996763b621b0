"""The second pass' chart: cells, the ways to split each in two, and their best derivations.

A cell is a source span [s, t) with a target span [u, v). One side may be empty. Where that side
lies makes no difference to a derivation, so it is always written [0, 0).
"""

from typing import NamedTuple

import numpy as np

from aulari.grammar.pairs import Pair
from aulari.grammar.rules import INVERTED, NONE, STRAIGHT, Rules
from aulari.runtime.arrays import Float32Array, Int32Array, Record, Records
from aulari.runtime.kernels import inner

CELL = np.dtype([("s", "i2"), ("t", "i2"), ("u", "i2"), ("v", "i2")])
_SPLIT = np.dtype([("left", "i4"), ("right", "i4"), ("orientation", "i4")])


class Chart(NamedTuple):
    cells: Records  # Those that have a derivation, each after its parts.
    best: Float32Array  # [cell, non-terminal]: the log probability of the best derivation.
    first: Int32Array  # [s, t]: the cells of a source span are those from `first` up to `last`.
    last: Int32Array
    target_only: Int32Array  # [u, v]: a cell, or NONE.
    splits: Records  # Those of one cell. Left and right are as in the source.
    children: Float32Array  # [orientation, B, C]: the best of those splits.


def new_chart(longest: int, cells: int, nonterminals: int) -> Chart:
    first, last, target_only = np.empty((3, longest + 1, longest + 1), np.int32)
    return Chart(
        cells=np.empty(cells, CELL),
        best=np.empty((cells, nonterminals), np.float32),
        first=first,
        last=last,
        target_only=target_only,
        splits=np.empty(2 * (longest + 1) ** 2, _SPLIT),
        children=np.empty((2, nonterminals, nonterminals), np.float32),
    )


@inner
def find_cell(chart: Chart, s: int, t: int, u: int, v: int) -> int:
    if s == t:
        return chart.target_only[u, v] if u < v else NONE
    if u == v:
        u = v = 0
    for cell in range(chart.first[s, t], chart.last[s, t]):
        if chart.cells[cell].u == u and chart.cells[cell].v == v:
            return cell
    return NONE


@inner
def leaf_of_cell(pair: Pair, cell: Record) -> int:
    if cell.t - cell.s > 1 or cell.v - cell.u > 1:
        return NONE
    i = cell.s if cell.s < cell.t else pair.sources
    j = cell.u if cell.u < cell.v else pair.targets
    return pair.leaf[i, j]  # type: ignore[no-any-return]


@inner
def list_splits(chart: Chart, cell: Record) -> int:
    """Fills `chart.splits` with the pairs of cells that make up `cell`. Returns how many."""
    s, t, u, v = cell.s, cell.t, cell.u, cell.v
    size = 0
    if s == t:
        for w in range(u + 1, v):
            before, after = chart.target_only[u, w], chart.target_only[w, v]
            size = _add_split(chart, size, before, after, STRAIGHT, True)
            size = _add_split(chart, size, before, after, INVERTED, False)
        return size
    for k in range(s, t + 1):
        # One part has source words. It is the left one, unless that has none.
        is_left = k > s
        end, other_end = (k, t) if is_left else (t, s)
        if k < other_end and chart.first[k, t] == chart.last[k, t]:
            continue
        for number in range(chart.first[s, end], chart.last[s, end]):
            part = chart.cells[number]
            rest = v - u - (part.v - part.u)
            if rest >= 0 and (part.u == u or part.u == part.v):
                other = find_cell(chart, k, other_end, v - rest, v)
                orientation = STRAIGHT if is_left else INVERTED
                size = _add_split(chart, size, number, other, orientation, is_left)
            if rest >= 0 and (part.v == v or part.u == part.v):
                other = find_cell(chart, k, other_end, u, u + rest)
                orientation = INVERTED if is_left else STRAIGHT
                size = _add_split(chart, size, number, other, orientation, is_left)
    return size


@inner
def _add_split(
    chart: Chart, size: int, part: int, other: int, orientation: int, is_left: bool
) -> int:
    if part == NONE or other == NONE:
        return size
    split = chart.splits[size]
    split.left, split.right = (part, other) if is_left else (other, part)
    split.orientation = orientation
    return size + 1


@inner
def derive(chart: Chart, pair: Pair, rules: Rules, number: int) -> bool:
    """Finds a cell's best derivation from each non-terminal, and says whether it has any.

    The best split for each two children comes first, so that a split costs N² and not N³.
    """
    cell, symbols = chart.cells[number], range(chart.best.shape[1])
    leaf, splits = leaf_of_cell(pair, cell), list_splits(chart, cell)
    for a in symbols:
        chart.best[number, a] = -np.inf if leaf == NONE else rules.lexical[leaf, a]
    if not splits:
        return leaf != NONE
    children = chart.children
    for b in symbols:
        for c in symbols:
            children[STRAIGHT, b, c] = children[INVERTED, b, c] = -np.inf
    for split in chart.splits[:splits]:
        for b in symbols:
            left = chart.best[split.left, b]
            for c in symbols:
                both = left + chart.best[split.right, c]
                children[split.orientation, b, c] = max(children[split.orientation, b, c], both)
    for a in symbols:
        best = chart.best[number, a]
        for b in symbols:
            for c in symbols:
                straight = rules.binary[a, STRAIGHT, b, c] + children[STRAIGHT, b, c]
                inverted = rules.binary[a, INVERTED, b, c] + children[INVERTED, b, c]
                best = max(best, max(straight, inverted))
        chart.best[number, a] = best
    return True
