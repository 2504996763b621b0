"""Filling the chart with only those cells that keep close to the links of the first pass.

The first pass' own parse is always among them, so every pair has a parse.
"""

from typing import NamedTuple

import numpy as np

from aulari.grammar.chart import Chart, derive
from aulari.grammar.guide import Guide
from aulari.grammar.pairs import Pair
from aulari.grammar.rules import NONE, Rules
from aulari.grammar.settings import Grammar
from aulari.runtime.arrays import BoolArray, Int32Array
from aulari.runtime.kernels import inner

_FULL = -1
_STRONG_GAIN = 5.0  # A link that makes the parse 150 times as likely.


class Pruning(NamedTuple):
    cuts: int
    slack: int
    cells: int
    weight: Int32Array  # [j]: what it costs to cut the word's link.
    may_end: BoolArray  # [j]: whether a target span may start or end before the word.


def new_pruning(longest: int, settings: Grammar) -> Pruning:
    weight, may_end = np.empty(longest, np.int32), np.empty(longest + 1, bool)
    return Pruning(settings.cuts, settings.slack, settings.cells, weight, may_end)


def most_cells(longest: int, settings: Grammar) -> int:
    """The hardest pruning leaves five cells for each source span and one for each target span."""
    return settings.cells + 3 * (longest + 1) ** 2


@inner
def fill_chart(chart: Chart, pair: Pair, rules: Rules, guide: Guide, pruning: Pruning) -> int:
    """Prunes harder until the cells are few enough, and returns their number."""
    cuts, slack, cells, weight, may_end = pruning
    while True:
        size = _fill(chart, pair, rules, guide, Pruning(cuts, slack, cells, weight, may_end))
        if size != _FULL:
            return size
        slack //= 2
        if not slack:
            cuts, cells = 0, len(chart.cells)


@inner
def _fill(chart: Chart, pair: Pair, rules: Rules, guide: Guide, pruning: Pruning) -> int:
    _weigh_links(pair, guide, pruning)
    size = 0
    for u in range(pair.targets - 1, -1, -1):
        cut = 0
        for v in range(u + 1, pair.targets + 1):
            cut += pruning.weight[v - 1]
            chart.target_only[u, v] = size if cut <= pruning.cuts else NONE
            if cut <= pruning.cuts:
                size = _add_cell(chart, pair, rules, size, (0, 0, u, v))
    for t in range(1, pair.sources + 1):
        for s in range(t - 1, -1, -1):
            chart.first[s, t] = chart.last[s, t] = size
            if size > pruning.cells:
                return _FULL
            if pair.allowed[s, t]:
                size = _fill_span(chart, pair, rules, guide, pruning, s, t)
    return size


@inner
def _weigh_links(pair: Pair, guide: Guide, pruning: Pruning) -> None:
    for j in range(pair.targets + 1):
        pruning.may_end[j] = min(j, pair.targets - j) <= pruning.slack
    for j in range(pair.targets):
        pruning.weight[j] = 0
        if guide.source[j] != NONE:
            pruning.weight[j] = 2 if guide.gain[j] > _STRONG_GAIN else 1
            for near in range(
                max(j - pruning.slack, 0), min(j + pruning.slack, pair.targets - 1) + 2
            ):
                pruning.may_end[near] = True


@inner
def _fill_span(
    chart: Chart, pair: Pair, rules: Rules, guide: Guide, pruning: Pruning, s: int, t: int
) -> int:
    size = chart.first[s, t]
    own = 0
    for j in range(pair.targets):
        own += pruning.weight[j] * (s <= guide.source[j] < t)
    if own <= pruning.cuts:
        size = chart.last[s, t] = _add_cell(chart, pair, rules, size, (s, t, 0, 0))
    before = own
    for u in range(pair.targets - 1, -1, -1):
        before -= pruning.weight[u] * (s <= guide.source[u] < t)
        held = foreign = 0
        for v in range(u + 1, pair.targets + 1):
            if s <= guide.source[v - 1] < t:
                held += pruning.weight[v - 1]
            else:
                foreign += pruning.weight[v - 1]
            if before + foreign > pruning.cuts:
                break
            words = t - s + v - u
            anchored = held > 0 and pruning.may_end[u] and pruning.may_end[v]
            wanted = anchored or words <= pruning.slack or words == pair.sources + pair.targets
            if wanted and own - held + foreign <= pruning.cuts:
                size = chart.last[s, t] = _add_cell(chart, pair, rules, size, (s, t, u, v))
    return size  # type: ignore[no-any-return]


@inner
def _add_cell(
    chart: Chart, pair: Pair, rules: Rules, size: int, spans: tuple[int, int, int, int]
) -> int:
    cell = chart.cells[size]
    cell.s, cell.t, cell.u, cell.v = spans
    return size + derive(chart, pair, rules, size)
