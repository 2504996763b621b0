"""The few operations that the networks are made of: in plain PyTorch, and fused for the CPU."""

from typing import Literal, cast

import torch

from aulari.neural.operations.plain import Operations
from aulari.neural.operations.products import FloatProducts
from aulari.runtime.errors import InputError
from aulari.trainer.hardware import fastest_float, has_int8

__all__ = ["Operations", "choose_precision", "operations_for"]

Precision = Literal["int8", "bfloat16", "float32"]


def choose_precision(wanted: str, device: torch.device) -> Precision:
    """That of matrix products. `auto` is the lowest that the hardware has instructions for."""
    if wanted == "int8" and not has_int8(device):
        raise InputError("Products in int8 need a CPU with AVX-512 VNNI. Use precision=auto.")
    if wanted != "auto":
        return cast(Precision, wanted)
    if has_int8(device):
        return "int8"
    return "bfloat16" if fastest_float(device) == torch.bfloat16 else "float32"


def operations_for(device: torch.device, precision: Precision) -> Operations:
    products = FloatProducts(torch.bfloat16 if precision == "bfloat16" else torch.float32)
    if device.type != "cpu":
        return Operations(products)
    from aulari.neural.operations.fused import FusedOperations
    from aulari.neural.operations.quantized import Int8Products

    return FusedOperations(Int8Products() if precision == "int8" else products)
