"""The operations for the CPU: each is one kernel forward and one back, with no padding."""

from typing import Any

import torch
from torch import Tensor

from aulari.neural.layout import Layout
from aulari.neural.operations import rowwise
from aulari.neural.operations.attending import Attention, SharedMemory, Step
from aulari.neural.operations.launch import launch, new_noise
from aulari.neural.operations.plain import Attend, Heads, Operations, one_head

_GROUPS = 16
"""The gain's gradient is summed in so many groups of rows, whatever the number of threads."""


class FusedOperations(Operations):
    logits_at_once = 5 << 19

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        return _Dropout.apply(x, rate) if rate else x

    def add_and_norm(
        self, stream: Tensor, branch: Tensor, gain: Tensor, dropout: float
    ) -> tuple[Tensor, Tensor]:
        return _AddAndNorm.apply(stream, branch, gain, dropout)  # type: ignore[no-any-return]

    def attend(self, x: Tensor, memory: Tensor | None, heads: Heads) -> tuple[Tensor, Tensor]:
        return Attention.apply(x, memory, heads, None)  # type: ignore[no-any-return]

    def attend_by_step(self, memory: Tensor, sources: Layout) -> Attend:
        steps: list[Step] = []
        shared, heads = SharedMemory.apply(memory, sources, steps), one_head(sources)
        return lambda x: Attention.apply(x, shared, heads, steps)

    def lstm_cell(self, inputs: Tensor, recurrent: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        return _LstmCell.apply(inputs, recurrent, cell)  # type: ignore[no-any-return]

    def _become_gradient(self, logits: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        losses = torch.empty(len(logits))
        launch(rowwise.become_gradient, len(logits), logits, targets, smoothing, losses)
        return losses


class _Dropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, rate: float) -> Tensor:
        ctx.mask = rowwise.Mask(new_noise(), float(rate))
        return _Dropout.backward(ctx, x)[0]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        out = torch.empty(gradient.shape)
        launch(rowwise.drop, out.shape[0], gradient.contiguous(), ctx.mask, out)
        return out, None


class _AddAndNorm(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, stream: Tensor, branch: Tensor, gain: Tensor, dropout: float
    ) -> tuple[Tensor, Tensor]:
        ctx.mask = rowwise.Mask(new_noise(), float(dropout))
        added, normed = torch.empty(branch.shape), torch.empty(branch.shape)
        given = stream.contiguous(), branch.contiguous(), gain.detach()[None], ctx.mask
        launch(rowwise.add_and_norm, added.shape[0], *given, added, normed)
        ctx.save_for_backward(added, gain)
        return added, normed

    @staticmethod
    def backward(
        ctx: Any, of_added: Tensor, of_normed: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, None]:
        added, gain = ctx.saved_tensors
        of_stream, of_branch = torch.empty(added.shape), torch.empty(added.shape)
        of_gain = torch.zeros(_GROUPS, len(gain))
        given = added, gain.detach()[None], ctx.mask, of_added.contiguous(), of_normed.contiguous()
        launch(rowwise.add_and_norm_back, _GROUPS, *given, of_stream, of_branch, of_gain)
        return of_stream, of_branch, of_gain.sum(0), None


class _LstmCell(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, recurrent: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        gates, state, new_cell = (torch.empty(each.shape) for each in (inputs, cell, cell))
        given = inputs.contiguous(), recurrent.contiguous(), cell.contiguous()
        launch(rowwise.lstm_cell, cell.shape[0], *given, gates, state, new_cell)
        ctx.save_for_backward(gates, given[2], new_cell)
        return state, new_cell

    @staticmethod
    def backward(ctx: Any, of_state: Tensor, of_new_cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        gates, cell, new_cell = ctx.saved_tensors
        of_gates, of_cell = torch.empty(gates.shape), torch.empty(cell.shape)
        given = gates, cell, new_cell, of_state.contiguous(), of_new_cell.contiguous()
        launch(rowwise.lstm_cell_back, cell.shape[0], *given, of_gates, of_cell)
        return of_gates, of_gates, of_cell
