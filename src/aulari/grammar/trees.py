"""Reading a filled chart: the rules and links of the best parse, and its phrase pairs."""

from typing import NamedTuple

import numpy as np

from aulari.grammar.chart import Chart, leaf_of_cell, list_splits
from aulari.grammar.pairs import Pair
from aulari.grammar.rules import NONE, Rules
from aulari.runtime.arrays import Float64Array, Int32Array, Records
from aulari.runtime.kernels import inner

NODE = np.dtype(
    [("row", "i4"), ("s", "i2"), ("t", "i2"), ("u", "i2"), ("v", "i2"), ("score", "f4")]
)


class Tree(NamedTuple):
    """The best parse of a pair."""

    target_of: Int32Array  # [i]: a position, or NONE.
    source_of: Int32Array  # [j]
    pending: Int32Array  # [node, 2]: a cell and its non-terminal.


class Uses(NamedTuple):
    """The rules of some parses."""

    binary: Float64Array  # As in `Counts`.
    lexical: Int32Array  # [use, 2]: a leaf and its non-terminal.


def new_tree(longest: int) -> Tree:
    target_of, source_of = np.empty((2, longest), np.int32)
    return Tree(target_of, source_of, np.empty((2 * longest + 1, 2), np.int32))


@inner
def trace(
    chart: Chart, pair: Pair, rules: Rules, root: int, tree: Tree, uses: Uses, used: int
) -> int:
    """Fills in `tree` and adds its rules to `uses`. Returns how many lexical uses there now are."""
    for i in range(pair.sources):
        tree.target_of[i] = NONE
    for j in range(pair.targets):
        tree.source_of[j] = NONE
    pending, size = tree.pending, 1
    pending[0, 0], pending[0, 1] = root, 0
    while size:
        size -= 1
        number, a = pending[size, 0], pending[size, 1]
        cell = chart.cells[number]
        leaf = leaf_of_cell(pair, cell)
        if leaf != NONE and rules.lexical[leaf, a] >= chart.best[number, a]:
            uses.lexical[used, 0], uses.lexical[used, 1] = leaf, a
            used += 1
            if cell.s < cell.t and cell.u < cell.v:
                tree.target_of[cell.s], tree.source_of[cell.u] = cell.u, cell.s
        else:
            k, b, c = _best_split(chart, rules, number, a)
            split = chart.splits[k]
            uses.binary[a, split.orientation, b, c] += 1
            pending[size, 0], pending[size, 1] = split.left, b
            pending[size + 1, 0], pending[size + 1, 1] = split.right, c
            size += 2
    return used


@inner
def _best_split(chart: Chart, rules: Rules, number: int, a: int) -> tuple[int, int, int]:
    best, choice = -np.inf, (0, 0, 0)
    for k in range(list_splits(chart, chart.cells[number])):
        split = chart.splits[k]
        for b in range(len(rules.binary)):
            for c in range(len(rules.binary)):
                parts = chart.best[split.left, b] + chart.best[split.right, c]
                score = rules.binary[a, split.orientation, b, c] + parts
                if score > best:
                    best, choice = score, (k, b, c)
    return choice


@inner
def list_nodes(chart: Chart, cells: int, tree: Tree, row: int, longest: int, nodes: Records) -> int:
    """Lists the linked nodes of the best parse, and of those that only group its leaves otherwise.

    These are the cells that hold a link of the parse and cut none. Returns how many there are.
    """
    size = 0
    for number in range(cells):
        cell = chart.cells[number]
        if max(cell.t - cell.s, cell.v - cell.u) > longest:
            continue
        held = ends = 0
        for i in range(cell.s, cell.t):
            held += cell.u <= tree.target_of[i] < cell.v
            ends += tree.target_of[i] != NONE
        for j in range(cell.u, cell.v):
            ends += tree.source_of[j] != NONE
        if held and ends == 2 * held:
            node = nodes[size]
            node.row, node.s, node.t, node.u, node.v = row, cell.s, cell.t, cell.u, cell.v
            node.score = -np.inf
            for score in chart.best[number]:
                node.score = max(node.score, score)
            size += 1
    return size
