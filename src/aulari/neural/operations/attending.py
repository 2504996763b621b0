"""The attention kernels as functions that autograd can go through."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from aulari.neural.layout import Layout
from aulari.neural.operations import attention
from aulari.neural.operations.launch import launch
from aulari.neural.operations.plain import Heads


class Step(NamedTuple):
    """What one step of a decoder adds to the gradient of its memory is made of these."""

    of_scores: Tensor
    queries: Tensor
    weights: Tensor
    of_out: Tensor


class Attention(torch.autograd.Function):
    """Given `steps`, it leaves the gradient of the memory to the `SharedMemory` that has them."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, memory: Tensor | None, heads: Heads, steps: list[Step] | None
    ) -> tuple[Tensor, Tensor]:
        rows, width = x.shape[0], x.shape[1] // (3 if memory is None else 1)
        ctx.plan, ctx.steps = attention.plan(heads, width), steps
        x, memory = x.contiguous(), memory if memory is None else memory.contiguous()
        out, weights = torch.empty(rows, width), torch.empty(rows, heads.number * heads.keys.room)
        launch(attention.forward, len(heads.queries), out, _parts(x, memory), ctx.plan, weights)
        ctx.save_for_backward(x, memory, weights)
        return out, weights[:, : heads.keys.room].clone()

    @staticmethod
    def backward(ctx: Any, of_out: Tensor, of_first: Tensor) -> Any:
        x, memory, weights = ctx.saved_tensors
        of_x, of_scores = torch.empty(x.shape), torch.empty(weights.shape)
        of_memory = None if memory is None or ctx.steps is not None else torch.empty(memory.shape)
        given = of_out.contiguous(), of_first.contiguous(), _parts(x, memory), ctx.plan, weights
        wanted = of_scores, _parts(of_x, of_memory), ctx.steps is None
        launch(attention.backward, len(ctx.plan.query_firsts), *given, *wanted)
        if ctx.steps is not None:
            ctx.steps.append(Step(of_scores, x, weights, of_out))
        return of_x, of_memory, None, None


class SharedMemory(torch.autograd.Function):
    """Keys and values that many steps attend to. One product gives their gradient for all steps."""

    @staticmethod
    def forward(ctx: Any, memory: Tensor, sources: Layout, steps: list[Step]) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.sources, ctx.steps = sources, steps
        return memory.view_as(memory)

    @staticmethod
    def backward(ctx: Any, _: None) -> Any:
        every = Step(*(torch.stack(parts, dim=1) for parts in zip(*ctx.steps, strict=True)))
        ctx.steps.clear()  # They hold the graph that holds them.
        pairs = (every.of_scores, every.queries), (every.weights, every.of_out)
        padded = (shares[:, :, : ctx.sources.longest].mT @ rows for shares, rows in pairs)
        return torch.cat(list(map(ctx.sources.packed, padded)), dim=1), None, None


def _parts(x: Tensor, memory: Tensor | None) -> attention.Parts:
    if memory is None:
        return attention.Parts(x.numpy(), x.numpy(), x.shape[1] // 3, x.shape[1] // 3 * 2)
    return attention.Parts(x.numpy(), memory.numpy(), 0, x.shape[1])
