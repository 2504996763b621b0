"""The operations in plain PyTorch. They run on any device, and say what the fused ones compute.

Sentences are packed: a tensor has a row for each piece, with no padding, and a `Layout` says which
rows are which sentence's.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aulari.neural.layout import Layout
from aulari.neural.operations.products import Products

EPSILON = 1e-6


class Heads(NamedTuple):
    """Who attends to what: sentence i of `queries` to sentence i of `keys`."""

    number: int
    queries: Layout
    keys: Layout
    scale: float
    causal: bool = False
    """Whether a query sees only the keys up to its own position."""


Attend = Callable[[Tensor], tuple[Tensor, Tensor]]


def one_head(sources: Layout) -> Heads:
    return Heads(1, Layout(np.ones(len(sources), np.int64), sources.device), sources, scale=1.0)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, products: Products, rectify: bool) -> Tensor:
        y, kept = products.forward(x, weight, rectify)
        ctx.products, ctx.kept = products, (kept, weight, rectify)
        return y

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        kept, ctx.kept = ctx.kept, None
        return ctx.products.backward(gradient, *kept), None, None, None


class Operations:
    logits_at_once = 1 << 27

    def __init__(self, products: Products) -> None:
        self.products = products

    def linear(self, x: Tensor, weight: Tensor, *, rectify: bool = False) -> Tensor:
        """x · weightᵀ or, to `rectify`, max(x, 0) · weightᵀ."""
        y: Tensor = _Linear.apply(x, weight, self.products, rectify)
        return y

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        return functional.dropout(x, rate)

    def add_and_norm(
        self, stream: Tensor, branch: Tensor, gain: Tensor, dropout: float
    ) -> tuple[Tensor, Tensor]:
        """s = stream + dropout(branch), and s · gain / √mean(s²)."""
        stream = stream + self.dropout(branch, dropout)
        return stream, functional.rms_norm(stream, gain.shape, gain, EPSILON)

    def attend(self, x: Tensor, memory: Tensor | None, heads: Heads) -> tuple[Tensor, Tensor]:
        """softmax(scale · Q Kᵀ) V, and the first head's weights: (queries, heads.keys.room).

        `x` is Q and `memory` is K beside V; with no memory, `x` is Q, K and V.
        """
        q, k, v = (
            layout.padded(each).unflatten(2, (heads.number, -1)).transpose(1, 2)
            for each, layout in zip(
                _split(x, memory), [heads.queries, *[heads.keys] * 2], strict=True
            )
        )
        hidden = ~heads.keys.is_real[:, None, None, :]
        if heads.causal:
            hidden = hidden | hidden.new_ones(q.shape[2], k.shape[2]).triu(1)
        weights = (heads.scale * q @ k.mT).masked_fill(hidden, -torch.inf).softmax(-1)
        first = functional.pad(weights[:, 0], (0, heads.keys.room - k.shape[2]))
        return heads.queries.packed((weights @ v).transpose(1, 2).flatten(2)), heads.queries.packed(
            first
        )

    def attend_by_step(self, memory: Tensor, sources: Layout) -> Attend:
        """For a decoder that has one query for each source at a time, and one unscaled head."""
        return partial(self.attend, memory=memory, heads=one_head(sources))

    def lstm_cell(self, inputs: Tensor, recurrent: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        """The new state and cell, from the two summands of the gates: in, forget, new and out."""
        entry, forget, new, exit = (inputs + recurrent).chunk(4, dim=1)
        cell = forget.sigmoid() * cell + entry.sigmoid() * new.tanh()
        return exit.sigmoid() * cell.tanh(), cell

    @torch.no_grad()
    def output_loss(
        self, states: Tensor, weight: Tensor, targets: Tensor, smoothing: float
    ) -> tuple[Tensor, Tensor]:
        """The summed cross-entropy of `states · weightᵀ`, and the smoothed loss' gradient.

        The logits are never whole in memory: each few rows go forward and back at once.
        """
        parts = -(-len(states) * len(weight) // self.logits_at_once)
        losses, gradients = [], []
        for some, wanted in zip(states.chunk(parts), targets.chunk(parts), strict=True):
            logits, kept = self.products.forward(some, weight, rectify=False)
            losses.append(self._become_gradient(logits, wanted, smoothing).sum())
            gradients.append(self.products.backward(logits, kept, weight, rectify=False))
        return torch.stack(losses).sum(), torch.cat(gradients)

    def _become_gradient(self, logits: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        """Turns logits into softmax(logits) - the smoothed target. Returns each row's loss."""
        right = torch.arange(len(targets), device=targets.device), targets
        losses = -logits.sub_(logits.logsumexp(1, keepdim=True))[right]
        logits.exp_().sub_(smoothing / logits.shape[1])[right] -= 1 - smoothing
        return losses


def _split(x: Tensor, memory: Tensor | None) -> tuple[Tensor, ...]:
    """Q, K and V, as views."""
    return x.chunk(3, dim=1) if memory is None else (x, *memory.chunk(2, dim=1))
