"""Beam search with cube pruning (Chiang 2007; Huang and Chiang 2007).

Stack k holds the nodes that cover k source words. Its candidates form grids: nodes with the same
coverage and end, best first, against the options of one span, best first. All grids share a queue,
ordered by everything but the language models, which are asked only about what leaves the queue.
"""

from typing import Any, NamedTuple

import numpy as np

from aulari.lm.automaton import Automaton, advance, start_state
from aulari.phrase.future import cover, estimate_rest, fill_future, is_free
from aulari.phrase.heap import entry, pop, push
from aulari.phrase.lattice import NONE, ROOT, Lattice, Scratch, forget, new_scratch, set_default
from aulari.phrase.options import CAN_FOLLOW, CAN_SWAP, Options
from aulari.phrase.recent import Recent, recent_gain
from aulari.phrase.table import DISCONTINUOUS, MONOTONE, NEXT, ORIENTATIONS, SWAP
from aulari.phrase.zones import respects_zones
from aulari.runtime.arrays import Float32Array, Int32Array, Int64Array, Record, Records
from aulari.runtime.hashing import mix
from aulari.runtime.kernels import inner
from aulari.text.vocabulary import END

_GRID = np.dtype(
    [
        ("covered", "i8"),  # With `gap`, the coverage after this step.
        ("gap", "i2"),
        ("start", "i2"),
        ("end", "i2"),
        ("opened", "i2"),  # CAN_FOLLOW and CAN_SWAP, for the step after it.
        ("first_option", "i4"),
        ("end_option", "i4"),
        ("distortion", "f4"),
        ("rest", "f4"),  # The estimate for all later steps.
    ]
)
_CANDIDATE = np.dtype([("grid", "i4"), ("node", "i4"), ("option", "i4"), ("orientation", "i4")])


class Problem(NamedTuple):
    options: Options
    models: Automaton
    model_weights: Float32Array
    recent: Recent
    distortion_weight: np.float32
    distortion_limit: int
    pops: int
    zones: Int32Array


class Workspace(NamedTuple):
    future: Float32Array
    groups: Int32Array  # The best node of each coverage and end, stack after stack.
    first_group: Int64Array  # [stack]
    grids: Records
    candidates: Records
    heap: Int64Array
    seen: Scratch


def new_workspace(problem: Problem, longest: int) -> Workspace:
    grids = problem.pops * (problem.distortion_limit + 1) * problem.options.spans.shape[1]
    return Workspace(
        future=np.empty((longest + 1, longest + 1), np.float32),
        groups=np.empty(longest * problem.pops + 1, np.int32),
        first_group=np.empty(longest + 2, np.int64),
        grids=np.empty(grids, _GRID),
        candidates=np.empty(grids + problem.pops, _CANDIDATE),
        heap=np.empty(grids + problem.pops, np.int64),
        seen=new_scratch(problem.pops),
    )


@inner
def search(problem: Problem, sentence: slice, work: Workspace, lattice: Lattice) -> int:
    """Fills `lattice` for the sentence at these positions, and returns its one final node."""
    spans = problem.options.spans[sentence]
    fill_future(problem.options, spans, work.future)
    _plant_root(problem, work, lattice)
    nodes, arcs = 1, 0
    for stack in range(1, len(spans) + 1):
        first_node = nodes
        queued = created = _queue_corners(problem, sentence, stack, work, lattice)
        forget(work.seen)
        for _ in range(problem.pops):
            if not queued:
                break
            item, queued = pop(work.heap, queued)
            taken = work.candidates[item]
            grid = work.grids[taken.grid]
            nodes += _extend(
                problem, (grid, taken), stack == len(spans), work.seen, lattice, (nodes, arcs)
            )
            arcs += 1
            worse = lattice.nodes[taken.node].worse
            if taken.option == grid.first_option and worse != NONE:
                _start_row(work.candidates[created], taken.grid, grid, worse, lattice)
                queued = _queue(problem, work, lattice, created, queued)
                created += 1
            taken.option += 1
            if taken.option < grid.end_option:
                queued = _queue(problem, work, lattice, item, queued)
        _group_nodes(range(first_node, nodes), stack, work, lattice)
    return nodes - 1


@inner
def _plant_root(problem: Problem, work: Workspace, lattice: Lattice) -> None:
    root = lattice.nodes[ROOT]
    root.covered = root.gap = root.end = 0
    root.swap_at = root.arc = root.worse = NONE
    for orientation in range(ORIENTATIONS):
        lattice.best[ROOT, orientation] = 0
    for model in range(len(problem.model_weights)):
        lattice.states[ROOT, model] = start_state(problem.models, model)
    own = len(problem.model_weights)
    for model in range(own, len(problem.recent.shares)):
        lattice.states[ROOT, model] = start_state(problem.recent.models, model - own)
    work.groups[0], work.first_group[0], work.first_group[1] = ROOT, 0, 1


@inner
def _start_row(candidate: Record, number: int, grid: Record, node: int, lattice: Lattice) -> None:
    candidate.grid, candidate.node, candidate.option = number, node, grid.first_option
    unless_monotone = SWAP if grid.end == lattice.nodes[node].swap_at else DISCONTINUOUS
    candidate.orientation = MONOTONE if grid.start == lattice.nodes[node].end else unless_monotone


@inner
def _arrival(options: Options, grid: Record, candidate: Record, lattice: Lattice) -> Any:
    """The best score up to the start of the candidate's phrase."""
    way = candidate.orientation
    return (
        lattice.best[candidate.node, way]
        + options.reordering[candidate.option, way]
        + grid.distortion
    )


@inner
def _queue(problem: Problem, work: Workspace, lattice: Lattice, item: int, queued: int) -> int:
    options, candidate = problem.options, work.candidates[item]
    grid, option = work.grids[candidate.grid], candidate.option
    ahead = options.estimate[option] + options.onward[option, grid.opened] + grid.rest
    return push(work.heap, queued, entry(_arrival(options, grid, candidate, lattice) + ahead, item))


@inner
def _queue_corners(
    problem: Problem, sentence: slice, stack: int, work: Workspace, lattice: Lattice
) -> int:
    """Queues the best corner of every grid that leads into `stack`. Returns how many there are."""
    spans, zones = problem.options.spans[sentence], problem.zones[sentence]
    words, limit, queued = len(spans), problem.distortion_limit, 0
    for length in range(1, min(stack, spans.shape[1]) + 1):
        for group in range(work.first_group[stack - length], work.first_group[stack - length + 1]):
            node = lattice.nodes[work.groups[group]]
            # A phrase may leave a gap behind only if the jump back to it stays within the limit.
            last_start = min(node.gap + max(limit - length, 0), words - length)
            for start in range(node.gap, last_start + 1):
                first, last = spans[start, length - 1, 0], spans[start, length - 1, 1]
                overlaps = node.covered >> start - node.gap & (1 << length) - 1
                if first == last or overlaps or abs(start - node.end) > limit:
                    continue
                grid, end = work.grids[queued], start + length
                gap, covered = cover(node.gap, node.covered, start, end)
                if not respects_zones(zones, node.end, start, end, (gap, covered), limit):
                    continue
                grid.gap, grid.covered, grid.start, grid.end = gap, covered, start, end
                grid.first_option, grid.end_option = first, last
                grid.opened = CAN_FOLLOW * is_free(gap, covered, end) + CAN_SWAP * is_free(
                    gap, covered, start - 1
                )
                grid.distortion = -problem.distortion_weight * np.float32(abs(start - node.end))
                grid.rest = estimate_rest(
                    work.future, words, gap, covered, end, problem.distortion_weight
                )
                _start_row(work.candidates[queued], queued, grid, work.groups[group], lattice)
                queued = _queue(problem, work, lattice, queued, queued)
    return queued


@inner
def _extend(
    problem: Problem,
    step: tuple[Record, Record],
    final: bool,
    seen: Scratch,
    lattice: Lattice,
    free: tuple[int, int],
) -> bool:
    """Scores a candidate and adds it as the free arc. Returns whether it took the free node too."""
    options, (grid, candidate), (new, arc) = problem.options, step, free
    option = candidate.option
    score = _arrival(options, grid, candidate, lattice) + options.score[option]
    swap_at = grid.start if grid.opened & CAN_SWAP else NONE
    key = mix(grid.covered << 20 | grid.end << 10 | swap_at + 1, 0)
    first, last = options.targets.starts[option], options.targets.starts[option + 1]
    if len(problem.recent.shares):
        states, words = lattice.states[new], options.targets.words[first:last]
        for model in range(len(states)):
            states[model] = lattice.states[candidate.node, model]
        score += recent_gain(problem.models, problem.recent, states, words, final)
        for state in states:
            key = mix(key, state)
    for model in range(len(problem.model_weights)):
        state = lattice.states[candidate.node, model]
        for i in range(first, last + final):
            log_prob, state = advance(
                problem.models, model, state, options.targets.words[i] if i < last else END
            )
            score += problem.model_weights[model] * log_prob
        lattice.states[new, model] = state
        key = mix(key, state)

    into = set_default(seen, 0 if final else key, new)
    node = lattice.nodes[into]
    if into == new:
        node.covered, node.gap, node.end, node.swap_at = grid.covered, grid.gap, grid.end, swap_at
        node.arc, node.rank = NONE, -np.inf
        for following in range(ORIENTATIONS):
            lattice.best[new, following] = -np.inf
    node.rank = max(node.rank, score + options.onward[option, grid.opened] + grid.rest)
    for following in range(ORIENTATIONS):
        leaving = score + options.reordering[option, NEXT + following]
        lattice.best[into, following] = max(leaving, lattice.best[into, following])
    added = lattice.arcs[arc]
    added.origin, added.option, added.orientation = candidate.node, option, candidate.orientation
    added.start, added.end, added.score = grid.start, grid.end, score
    added.sibling, node.arc = node.arc, arc
    return into == new


@inner
def _group_nodes(nodes: range, stack: int, work: Workspace, lattice: Lattice) -> None:
    """Sorts the nodes into lists with the same coverage and end, best first."""
    forget(work.seen)
    groups = work.first_group[stack]
    for n in nodes:
        node = lattice.nodes[n]
        group = set_default(work.seen, mix(node.covered << 10, node.end), groups)
        better, worse = NONE, work.groups[group] if group < groups else NONE
        while worse != NONE and lattice.nodes[worse].rank >= node.rank:
            better, worse = worse, lattice.nodes[worse].worse
        node.worse = worse
        if better == NONE:
            work.groups[group] = n
        else:
            lattice.nodes[better].worse = n
        groups += group == groups
    work.first_group[stack + 1] = groups
