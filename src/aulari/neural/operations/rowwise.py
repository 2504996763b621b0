"""Kernels that work on one row at a time. `of_x` is the gradient of the loss with respect to x."""

from typing import NamedTuple

import numpy as np

from aulari.neural.operations.launch import noise_at
from aulari.neural.operations.plain import EPSILON
from aulari.runtime.arrays import Float32Array as Rows
from aulari.runtime.arrays import Int64Array
from aulari.runtime.kernels import inner, kernel
from aulari.runtime.vectors import (
    LANES,
    Vector,
    above,
    exp,
    filled,
    largest,
    load,
    maximum,
    store,
    total,
)


class Mask(NamedTuple):
    """Dropout. The way back reads the same noise, so no mask is stored."""

    noise: Rows
    rate: float


@inner
def _kept(mask: Mask, row: int, i: int) -> Vector:
    return (1 - above(mask.rate, noise_at(mask.noise, row, i))) * (1 / (1 - mask.rate))


@kernel
def drop(first: int, end: int, x: Rows, mask: Mask, out: Rows) -> None:
    for row in range(first, end):
        for i in range(0, x.shape[1], LANES):
            store(out, row, i, load(x, row, i) * _kept(mask, row, i))


@kernel
def add_and_norm(
    first: int,
    end: int,
    stream: Rows,
    branch: Rows,
    gain: Rows,
    mask: Mask,
    added: Rows,
    normed: Rows,
) -> None:
    width = stream.shape[1]
    for row in range(first, end):
        squares = filled(0)
        for i in range(0, width, LANES):
            x = load(stream, row, i) + load(branch, row, i) * _kept(mask, row, i)
            store(added, row, i, x)
            squares += x * x
        factor = 1 / np.sqrt(total(squares) / width + EPSILON)
        for i in range(0, width, LANES):
            store(normed, row, i, load(added, row, i) * factor * load(gain, 0, i))


@kernel
def add_and_norm_back(
    first_group: int,
    end_group: int,
    added: Rows,
    gain: Rows,
    mask: Mask,
    of_added: Rows,
    of_normed: Rows,
    of_stream: Rows,
    of_branch: Rows,
    of_gain: Rows,
) -> None:
    rows, width = added.shape
    for group in range(first_group, end_group):
        for row in range(rows * group // len(of_gain), rows * (group + 1) // len(of_gain)):
            squares = along = filled(0)
            for i in range(0, width, LANES):
                x = load(added, row, i)
                squares += x * x
                along += x * load(of_normed, row, i) * load(gain, 0, i)
            factor = 1 / np.sqrt(total(squares) / width + EPSILON)
            # The norm ignores a row's length, so the gradient loses its part along the row.
            radial = total(along) * factor**3 / width
            for i in range(0, width, LANES):
                x, scaled = load(added, row, i), load(of_normed, row, i) * factor
                store(of_gain, group, i, load(of_gain, group, i) + scaled * x)
                of_x = load(of_added, row, i) + scaled * load(gain, 0, i) - x * radial
                store(of_stream, row, i, of_x)
                store(of_branch, row, i, of_x * _kept(mask, row, i))


@inner
def exponentiate(x: Rows, row: int, first: int, end: int) -> tuple[float, float]:
    """The softmax of some columns of a row, short of dividing: returns the peak and the sum."""
    peaks = load(x, row, first)
    for i in range(first, end, LANES):
        peaks = maximum(peaks, load(x, row, i))
    peak, sums = largest(peaks), filled(0)
    for i in range(first, end, LANES):
        # Far smaller shares would become subnormal numbers, which are slow.
        below = load(x, row, i) - peak
        share = exp(maximum(below, -40)) * above(below, -40)
        store(x, row, i, share)
        sums += share
    return peak, total(sums)


@kernel
def become_gradient(
    first: int, end: int, logits: Rows, targets: Int64Array, smoothing: float, losses: Rows
) -> None:
    width = logits.shape[1]
    for row in range(first, end):
        right = logits[row, targets[row]]
        peak, whole = exponentiate(logits, row, 0, width)
        losses[row] = np.log(whole) + peak - right
        for i in range(0, width, LANES):
            store(logits, row, i, load(logits, row, i) * (1 / whole) - smoothing / width)
        logits[row, targets[row]] -= 1 - smoothing


@inner
def _sigmoid(x: Vector) -> Vector:
    return 1 / (1 + exp(0 - maximum(x, -30)))


@inner
def _tanh(x: Vector) -> Vector:
    return 2 * _sigmoid(2 * x) - 1


@kernel
def lstm_cell(
    first: int,
    end: int,
    inputs: Rows,
    recurrent: Rows,
    cell: Rows,
    gates: Rows,
    state: Rows,
    new_cell: Rows,
) -> None:
    width = cell.shape[1]
    for row in range(first, end):
        for i in range(0, 4 * width, LANES):
            x = load(inputs, row, i) + load(recurrent, row, i)
            store(gates, row, i, _tanh(x) if 2 * width <= i < 3 * width else _sigmoid(x))
        for i in range(0, width, LANES):
            entry, forget, new, exit = _gates(gates, row, i, width)
            content = forget * load(cell, row, i) + entry * new
            store(new_cell, row, i, content)
            store(state, row, i, exit * _tanh(content))


@kernel
def lstm_cell_back(
    first: int,
    end: int,
    gates: Rows,
    cell: Rows,
    new_cell: Rows,
    of_state: Rows,
    of_new_cell: Rows,
    of_gates: Rows,
    of_cell: Rows,
) -> None:
    width = cell.shape[1]
    for row in range(first, end):
        for i in range(0, width, LANES):
            entry, forget, new, exit = _gates(gates, row, i, width)
            shown, of_shown = _tanh(load(new_cell, row, i)), load(of_state, row, i) * exit
            of_content = load(of_new_cell, row, i) + of_shown * (1 - shown * shown)
            store(of_cell, row, i, of_content * forget)
            store(of_gates, row, i, of_content * new * entry * (1 - entry))
            store(of_gates, row, width + i, of_content * load(cell, row, i) * forget * (1 - forget))
            store(of_gates, row, 2 * width + i, of_content * entry * (1 - new * new))
            store(of_gates, row, 3 * width + i, of_shown * shown * (1 - exit))


@inner
def _gates(gates: Rows, row: int, i: int, width: int) -> tuple[Vector, Vector, Vector, Vector]:
    entry, forget = load(gates, row, i), load(gates, row, width + i)
    return entry, forget, load(gates, row, 2 * width + i), load(gates, row, 3 * width + i)
