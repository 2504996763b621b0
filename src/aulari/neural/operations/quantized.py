"""Products in 8-bit integers, which a CPU with VNNI does at twice the speed of bfloat16.

Each row of activations or of gradients has its own scale, and each matrix of weights has one.
Gradients are rounded at random, so that small ones are right on average and not always zero.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from aulari.neural.operations.launch import NO_NOISE, launch, new_noise, noise_at
from aulari.neural.operations.products import gradient_of
from aulari.runtime.arrays import Float32Array, Int32Array
from aulari.runtime.kernels import kernel
from aulari.runtime.vectors import LANES, above, absolute, filled, largest, load, maximum, store

Int8Array = NDArray[np.int8]

_LARGEST = 126.9
"""So that rounding up never passes 127."""
_ROWS = 16
"""Rows are padded to a multiple of this: each new shape costs the product a compilation."""
_NO_MASK = np.empty((0, 0), np.int8)


class _Quantized(NamedTuple):
    values: Int8Array
    scales: Float32Array
    """One for each row, less the padding."""


class Int8Products:
    def __init__(self) -> None:
        self._weights: dict[Tensor, tuple[Int8Array, float]] = {}

    def forward(self, x: Tensor, weight: Tensor, rectify: bool) -> tuple[Tensor, _Quantized]:
        if weight not in self._weights:
            self._weights[weight] = _quantize_whole(weight)
        values, scale = self._weights[weight]
        rows = _quantize(x, 0.0 if rectify else -1e38, NO_NOISE)
        return _product(rows, values.T, scale, _NO_MASK), rows

    def backward(self, gradient: Tensor, kept: _Quantized, weight: Tensor, rectify: bool) -> Tensor:
        rows = _quantize(gradient, -1e38, new_noise())
        # The weight's gradient sums over the rows, so their scales must go into one of the two.
        scales = rows.scales * kept.scales
        top = max(float(scales.max()), 1e-30)
        sides = [rows.values, kept.values]
        narrower = int(kept.values.shape[1] <= rows.values.shape[1])
        scaled = _padded(len(scales), sides[narrower].shape[1])
        launch(_rescale_rows, len(scales), sides[narrower], scales / top, new_noise(), scaled)
        sides[narrower] = scaled
        sums = torch._int_mm(torch.from_numpy(sides[0].T), torch.from_numpy(sides[1]))
        launch(_add_scaled, weight.shape[0], sums, top, gradient_of(weight))
        return _product(rows, *self._weights[weight], kept.values if rectify else _NO_MASK)

    def forget(self) -> None:
        self._weights.clear()


def _quantize_whole(weight: Tensor) -> tuple[Int8Array, float]:
    least, most = torch.aminmax(weight)
    scale = max(-float(least), float(most), 1e-30) / _LARGEST
    values = np.empty(weight.shape, np.int8)
    factors = np.full(len(values), 1 / scale, np.float32)
    launch(_rescale_rows, len(values), weight, factors, NO_NOISE, values)
    return values, scale


def _quantize(x: Tensor, floor: float, noise: Float32Array) -> _Quantized:
    count, width = x.shape
    rows = _Quantized(_padded(count, width), np.empty(count, np.float32))
    launch(_quantize_rows, count, x.contiguous(), floor, noise, *rows)
    return rows


def _padded(rows: int, columns: int) -> Int8Array:
    values = np.empty((-(-rows // _ROWS) * _ROWS, columns), np.int8)
    values[rows:] = 0
    return values


def _product(rows: _Quantized, weight: Int8Array, scale: float, mask: Int8Array) -> Tensor:
    """The sums become floats where they lie."""
    sums = torch._int_mm(torch.from_numpy(rows.values), torch.from_numpy(weight)).numpy()
    floats = sums[: len(rows.scales)].view(np.float32)
    launch(_scale_rows, len(floats), sums, rows.scales, scale, mask, floats)
    return torch.from_numpy(floats)


@kernel
def _quantize_rows(
    first: int,
    end: int,
    x: Float32Array,
    floor: float,
    noise: Float32Array,
    values: Int8Array,
    scales: Float32Array,
) -> None:
    for row in range(first, end):
        peaks = filled(1e-15)
        for i in range(0, x.shape[1], LANES):
            peaks = maximum(peaks, absolute(maximum(load(x, row, i), floor)))
        scales[row] = largest(peaks) * (1 / _LARGEST)
        factor = _LARGEST / filled(largest(peaks))
        for i in range(0, x.shape[1], LANES):
            scaled = maximum(load(x, row, i), floor) * factor
            store(values, row, i, scaled + (noise_at(noise, row, i) - 0.5))


@kernel
def _rescale_rows(
    first: int, end: int, x: Any, factors: Float32Array, noise: Float32Array, values: Int8Array
) -> None:
    for row in range(first, end):
        factor = filled(factors[row] * 0.99999)  # 127 and the most noise must not round to 128.
        for i in range(0, x.shape[1], LANES):
            store(values, row, i, load(x, row, i) * factor + (noise_at(noise, row, i) - 0.5))


@kernel
def _scale_rows(
    first: int,
    end: int,
    sums: Int32Array,
    scales: Float32Array,
    scale: float,
    mask: Int8Array,
    out: Float32Array,
) -> None:
    for row in range(first, end):
        factor = filled(scales[row] * scale)
        for i in range(0, sums.shape[1], LANES):
            x = load(sums, row, i) * factor
            store(out, row, i, x * above(load(mask, row, i), 0) if len(mask) else x)


@kernel
def _add_scaled(first: int, end: int, sums: Int32Array, scale: float, out: Float32Array) -> None:
    for row in range(first, end):
        for i in range(0, sums.shape[1], LANES):
            store(out, row, i, load(out, row, i) + load(sums, row, i) * scale)
