"""Handing tensors to kernels, on as many threads as PyTorch uses."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from aulari.runtime.arrays import Float32Array
from aulari.runtime.kernels import inner
from aulari.runtime.vectors import LANES, Vector, load

_NUMBERS_WORTH_A_THREAD = 1 << 17

_NOISE = 4096
_POOL = np.random.default_rng(0).random((1, 1 << 18), np.float32)
NO_NOISE = np.full((1, _NOISE + LANES), 0.5, np.float32)


def launch(kernel: Callable[..., None], count: int, *arguments: Any) -> None:
    """Calls `kernel(first, end, *arguments)` on ranges that make up `range(count)`.

    Autograd must be off, as it is inside its functions.
    """
    arrays = [each.numpy() if isinstance(each, Tensor) else each for each in arguments]
    threads = min(torch.get_num_threads(), count, arrays[0].size // _NUMBERS_WORTH_A_THREAD)
    if threads < 2:
        kernel(0, count, *arrays)
        return
    cuts = [count * part // threads for part in range(threads + 1)]
    others = [_pool().submit(kernel, *cuts[n : n + 2], *arrays) for n in range(1, threads)]
    kernel(0, cuts[1], *arrays)
    for other in others:
        other.result()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1024)  # It starts threads only as they are needed.


def new_noise() -> Float32Array:
    """Uniform numbers from 0 to 1, cut from a pool: drawing each would cost more than its use."""
    start = int(torch.randint(_POOL.size - _NOISE - LANES, ()))
    return _POOL[:, start : start + _NOISE + LANES]


@inner
def noise_at(noise: Float32Array, row: int, column: int) -> Vector:
    """Each row reads the same numbers from a place of its own."""
    return load(noise, 0, (row * 1567 + column) & (_NOISE - 1))
