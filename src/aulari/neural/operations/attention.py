"""Kernels for attention within packed sentences. `of_x` is the gradient of x."""

from typing import NamedTuple

import numpy as np

from aulari.neural.operations.plain import Heads
from aulari.neural.operations.rowwise import exponentiate
from aulari.runtime.arrays import Float32Array as Rows
from aulari.runtime.arrays import Int64Array
from aulari.runtime.kernels import inner, kernel
from aulari.runtime.vectors import LANES, Vector, filled, first_of, load, store, store_totals, total

_Pair = tuple[Vector, Vector]


class Parts(NamedTuple):
    """The queries are the first columns of `x`. The keys and the values are in `memory`."""

    x: Rows
    memory: Rows
    key_column: int
    value_column: int


class Plan(NamedTuple):
    query_firsts: Int64Array
    query_lengths: Int64Array
    key_firsts: Int64Array
    key_lengths: Int64Array
    room: int
    """The columns that each head has in a row of weights."""
    heads: int
    head: tuple[int, ...]
    """Where each vector of a head starts. As a tuple, its loops are unrolled."""
    scale: float
    causal: bool


def plan(heads: Heads, width: int) -> Plan:
    queries, keys = heads.queries, heads.keys
    head = tuple(range(0, width // heads.number, LANES))
    layouts = queries.firsts, queries.lengths, keys.firsts, keys.lengths
    return Plan(*layouts, keys.room, heads.number, head, heads.scale, heads.causal)


class _Block(NamedTuple):
    """Some rows of an array, from a column on."""

    array: Rows
    row: int
    rows: int
    column: int


class _Head(NamedTuple):
    """One head of one sentence."""

    queries: _Block
    keys: _Block
    values: _Block


@kernel
def forward(first: int, end: int, out: Rows, parts: Parts, plan: Plan, weights: Rows) -> None:
    for sentence in range(first, end):
        for number in range(plan.heads):
            head = _head(parts, plan, sentence, number)
            shares = _beside(head.queries, weights, number * plan.room)
            _dots(head.queries, head.keys, plan, plan.scale, -1e30, shares)
            start, stop = shares.column, shares.column + plan.room
            for row in range(shares.row, shares.row + shares.rows):
                factor = 1 / filled(exponentiate(weights, row, start, stop)[1])
                for i in range(start, stop, LANES):
                    store(weights, row, i, load(weights, row, i) * factor)
            _mix(shares, False, head.values, plan, _beside(shares, out, head.queries.column))


@kernel
def backward(
    first: int,
    end: int,
    of_out: Rows,
    of_first: Rows,
    parts: Parts,
    plan: Plan,
    weights: Rows,
    of_scores: Rows,
    of_parts: Parts,
    of_memory_too: bool,
) -> None:
    """Each key must be in exactly one sentence."""
    for sentence in range(first, end):
        for number in range(plan.heads):
            head, of_head = (
                _head(parts, plan, sentence, number),
                _head(of_parts, plan, sentence, number),
            )
            of_mixed, slot = _beside(head.queries, of_out, head.queries.column), number * plan.room
            shares, scores = _beside(of_mixed, weights, slot), _beside(of_mixed, of_scores, slot)
            _dots(of_mixed, head.values, plan, 1.0, 0.0, scores)
            for row in range(shares.row, shares.row + shares.rows):
                sums = filled(0)
                for i in range(0, plan.room, LANES):
                    of_share = load(of_scores, row, slot + i) + load(of_first, row, i) * (
                        number == 0
                    )
                    store(of_scores, row, slot + i, of_share)
                    sums += of_share * load(weights, row, slot + i)
                mean = total(sums)
                for i in range(slot, slot + plan.room, LANES):
                    centred = (load(of_scores, row, i) - mean) * plan.scale
                    store(of_scores, row, i, centred * load(weights, row, i))
            _mix(scores, False, head.keys, plan, of_head.queries)
            if of_memory_too:
                _mix(scores, True, head.queries, plan, of_head.keys)
                _mix(shares, True, of_mixed, plan, of_head.values)


@inner
def _head(parts: Parts, plan: Plan, sentence: int, number: int) -> _Head:
    column = number * len(plan.head) * LANES
    first, count = plan.key_firsts[sentence], plan.key_lengths[sentence]
    return _Head(
        _Block(parts.x, plan.query_firsts[sentence], plan.query_lengths[sentence], column),
        _Block(parts.memory, first, count, parts.key_column + column),
        _Block(parts.memory, first, count, parts.value_column + column),
    )


@inner
def _beside(block: _Block, array: Rows, column: int) -> _Block:
    """The same rows of another array."""
    return _Block(array, block.row, block.rows, column)


@inner
def _dots(a: _Block, b: _Block, plan: Plan, scale: float, unseen: float, out: _Block) -> None:
    """out = scale · a bᵀ, with `unseen` in the other columns. It takes four rows of b at a time."""
    last = b.row + b.rows - 1
    for n in range(a.rows):
        seen = n + 1 if plan.causal else b.rows
        for j in range(0, seen, 4):
            rows = (
                b.row + j,
                min(b.row + j + 1, last),
                min(b.row + j + 2, last),
                min(b.row + j + 3, last),
            )
            w = x = y = z = filled(0)
            for vector in range(len(plan.head)):
                own, i = (
                    load(a.array, a.row + n, a.column + vector * LANES),
                    b.column + vector * LANES,
                )
                w += own * load(b.array, rows[0], i)
                x += own * load(b.array, rows[1], i)
                y += own * load(b.array, rows[2], i)
                z += own * load(b.array, rows[3], i)
            store_totals(out.array, out.row + n, out.column + j, (w, x, y, z))
    for n in range(a.rows):
        seen = n + 1 if plan.causal else b.rows
        for j in range(0, plan.room, LANES):
            dots = load(out.array, out.row + n, out.column + j)
            store(
                out.array,
                out.row + n,
                out.column + j,
                first_of(seen - j, dots, unseen / scale) * scale,
            )


@inner
def _mix(shares: _Block, transposed: bool, b: _Block, plan: Plan, out: _Block) -> None:
    """out = shares · b, or sharesᵀ · b. It fills four rows and two vectors of them at a time."""
    last, last_vector = out.rows - 1, (len(plan.head) - 1) * LANES
    for n in range(0, out.rows, 4):
        rows = n, min(n + 1, last), min(n + 2, last), min(n + 3, last)
        for i in range(0, last_vector + 1, 2 * LANES):
            columns = i, min(i + LANES, last_vector)
            w = x = y = z = filled(0), filled(0)
            for j in range(b.rows):
                pair = (
                    load(b.array, b.row + j, b.column + i),
                    load(b.array, b.row + j, b.column + columns[1]),
                )
                w = _add(w, pair, _share(shares, transposed, rows[0], j))
                x = _add(x, pair, _share(shares, transposed, rows[1], j))
                y = _add(y, pair, _share(shares, transposed, rows[2], j))
                z = _add(z, pair, _share(shares, transposed, rows[3], j))
            _store_pair(out, rows[0], columns, w)
            _store_pair(out, rows[1], columns, x)
            _store_pair(out, rows[2], columns, y)
            _store_pair(out, rows[3], columns, z)


@inner
def _share(shares: _Block, transposed: bool, row: int, column: int) -> float:
    row, column = (column, row) if transposed else (row, column)
    return shares.array[np.uint64(shares.row + row), np.uint64(shares.column + column)]  # type: ignore[no-any-return]


@inner
def _add(sums: _Pair, pair: _Pair, share: float) -> _Pair:
    return sums[0] + pair[0] * share, sums[1] + pair[1] * share


@inner
def _store_pair(out: _Block, row: int, columns: tuple[int, int], pair: _Pair) -> None:
    store(out.array, out.row + row, out.column + columns[0], pair[0])
    store(out.array, out.row + row, out.column + columns[1], pair[1])
