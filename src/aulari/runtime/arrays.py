"""Names for array types, and the arithmetic of rows that are stored end to end."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

BoolArray = NDArray[np.bool_]
UInt8Array = NDArray[np.uint8]
Int16Array = NDArray[np.int16]
Int32Array = NDArray[np.int32]
Int64Array = NDArray[np.int64]
Float32Array = NDArray[np.float32]
Float64Array = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Records = NDArray[Any]
Record: TypeAlias = Any
"""One item of a structured array. Kernels read its fields as attributes."""


def starts_of(lengths: Integers | BoolArray | list[int]) -> Int64Array:
    """Where each row starts when rows of these lengths lie end to end, and where the last ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def spread(firsts: Integers, lengths: Integers) -> Int64Array:
    """The ranges from `firsts[i]`, of `lengths[i]` each, end to end."""
    starts = starts_of(lengths)
    positions: Int64Array = np.repeat(firsts - starts[:-1], lengths)
    positions += np.arange(starts[-1])
    return positions


def join_starts(parts: list[Int64Array]) -> Int64Array:
    """The starts of several sets of rows that are laid end to end."""
    return starts_of(np.concatenate([np.diff(starts) for starts in parts]))


def rank_in_groups(groups: Integers, scores: Float32Array) -> tuple[Int64Array, Int64Array]:
    """The order that sorts by group, best score first, and each sorted item's rank in its group."""
    keys = np.left_shift(groups, 32, dtype=np.int64)
    keys -= np.clip(scores * 65536.0, -(2**30), 2**30).astype(np.int64)
    order = np.argsort(keys, kind="stable")
    sizes = np.bincount(groups)
    return order, spread(np.zeros_like(sizes), sizes)
