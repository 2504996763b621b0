"""The best parse of each pair of a corpus, in blocks on threads."""

from functools import partial
from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.grammar.chart import Chart, new_chart
from aulari.grammar.guide import Beams, Guide, find_guide, new_beams, new_guide
from aulari.grammar.pairs import Bracketed, Pair, new_pair, read_pair
from aulari.grammar.pruning import Pruning, fill_chart, most_cells, new_pruning
from aulari.grammar.rules import NONE, Counts, Leaves, Rules
from aulari.grammar.settings import Grammar
from aulari.grammar.trees import NODE, Tree, Uses, list_nodes, new_tree, trace
from aulari.runtime.arrays import Float64Array, Int16Array, Records
from aulari.runtime.kernels import kernel
from aulari.runtime.progress import Advance
from aulari.runtime.threads import blocks, in_order

_PAIRS_IN_BLOCK = 200
_NODES = 1 << 18  # A block is parsed again with room for more if these are too few.
_FULL = -1


class Parses(NamedTuple):
    scores: Float64Array  # [pair]: log probabilities.
    counts: Counts
    links: Links
    nodes: Records


class _Grammar(NamedTuple):
    leaves: Leaves
    rules: Rules
    merged: Rules


class _Room(NamedTuple):
    pair: Pair
    beams: Beams
    guide: Guide
    pruning: Pruning
    chart: Chart
    tree: Tree


class _Found(NamedTuple):
    scores: Float64Array
    target_of: Int16Array  # [source token]
    uses: Uses
    nodes: Records


def parse(
    text: Bracketed,
    leaves: Leaves,
    counts: Counts,
    settings: Grammar,
    longest: int,
    threads: int,
    advance: Advance = lambda pairs: None,
) -> Parses:
    """Parses with the rules that `counts` give, and lists nodes of up to `longest` words a side."""
    grammar = _Grammar(leaves, counts.rules(), counts.merged().rules())
    found = Counts(*map(np.zeros_like, counts))
    scores, targets, nodes = [], [], []
    work = partial(_parse_block, text, grammar, settings, longest)
    for block in in_order(work, blocks(text.corpus.size, _PAIRS_IN_BLOCK) or [range(0)], threads):
        found.binary[:] += block.uses.binary
        np.add.at(found.lexical, tuple(block.uses.lexical.T), 1)
        scores.append(block.scores)
        targets.append(block.target_of)
        nodes.append(block.nodes.view(np.uint8))  # NumPy copies records field by field.
        advance(len(block.scores))
    target_of, source = np.concatenate(targets), text.corpus.source
    linked = np.flatnonzero(target_of != NONE)
    starts = np.searchsorted(linked, source.starts)
    positions = linked - np.repeat(source.starts[:-1], np.diff(starts))
    links = Links(positions.astype(np.int16), target_of[linked], starts)
    return Parses(np.concatenate(scores), found, links, np.concatenate(nodes).view(NODE))


def _parse_block(
    text: Bracketed, grammar: _Grammar, settings: Grammar, longest: int, rows: range
) -> _Found:
    source, target = text.corpus.part(rows)
    words = int(max(source.lengths.max(initial=0), target.lengths.max(initial=0)))
    room = _Room(
        new_pair(words),
        new_beams(words, settings.beam),
        new_guide(words),
        new_pruning(words, settings),
        new_chart(words, most_cells(words, settings), len(grammar.rules.binary)),
        new_tree(words),
    )
    lexical = np.empty((len(source.words) + len(target.words), 2), np.int32)
    target_of = np.empty(len(source.words), np.int16)
    room_for_nodes = _NODES
    while True:
        uses = Uses(np.zeros(grammar.rules.binary.shape), lexical)
        found = _Found(np.zeros(len(rows)), target_of, uses, np.empty(room_for_nodes, NODE))
        used, listed = _parse(text, rows.start, grammar, longest, room, found)
        if listed != _FULL:
            nodes = found.nodes[:listed].view(np.uint8).copy().view(NODE)
            return found._replace(uses=Uses(uses.binary, lexical[:used]), nodes=nodes)
        room_for_nodes *= 4


@kernel
def _parse(
    text: Bracketed, first_row: int, grammar: _Grammar, longest: int, room: _Room, found: _Found
) -> tuple[int, int]:
    """Returns the number of lexical rules used, and that of nodes listed or _FULL."""
    chart, tree = room.chart, room.tree
    token = used = listed = 0
    for row in range(first_row, first_row + len(found.scores)):
        pair = read_pair(text, row, grammar.leaves, room.pair)
        find_guide(pair, text.links, row, grammar.merged, room.beams, room.guide)
        cells = fill_chart(chart, pair, grammar.rules, room.guide, room.pruning)
        if listed + cells > len(found.nodes):
            return used, _FULL
        if not cells:  # Neither side has a word.
            continue
        root = cells - 1
        found.scores[row - first_row] = chart.best[root, 0]
        used = trace(chart, pair, grammar.rules, root, tree, found.uses, used)
        listed += list_nodes(chart, cells, tree, row, longest, found.nodes[listed:])
        for i in range(pair.sources):
            found.target_of[token + i] = tree.target_of[i]
        token += pair.sources
    return used, listed
