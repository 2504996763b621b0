"""Choosing between the CPU and a GPU, and among the CPU's instructions."""

import os
from collections.abc import Callable

from aulari.runtime.errors import InputError


def choose_device(device: str, count_gpus: Callable[[], int]) -> str:
    """`cpu` or `cuda`, for a `--device` and the way in which a library counts its GPUs."""
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"{device!r} is not a device. Use auto, cpu or cuda.")
    has_gpu = device != "cpu" and count_gpus() > 0
    if device == "cuda" and not has_gpu:
        raise InputError("No CUDA device was found. Use --device cpu.")
    return "cuda" if has_gpu else "cpu"


def allow_avx512_in_ctranslate2() -> None:
    """It stops at AVX2 by itself, since the first processors with AVX-512 slowed down for it."""
    import numpy as np

    if "AVX512_ICL" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
