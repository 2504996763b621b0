"""From gradients to new weights, and the running average of those.

A matrix' step is its momentum, whitened: multiplied on its narrower side by the inverse square root
of the steps' covariance, as in Shampoo and Muon. Rare directions then learn as fast as common ones,
which on a small budget is worth several BLEU points. Embeddings and vectors take AdamW's steps.
"""

import re
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from aulari.trainer.settings import Learning

_ADAM_BETAS = 0.9, 0.98
_LARGEST_GRADIENT = 1.0
_STEPS_BETWEEN_AVERAGES = 8
_PACE_OF_NEW_ROWS = 4

_IS_TABLE = re.compile("embed|shared|lm_head|attention_bias").search
"""By their names here and in transformers. A table's rows are used one by one."""
_MOMENTUM = 0.93
_WHITENED_SIZE = 0.2
"""The root mean square of a whitened step, in learning rates: about that of AdamW's."""
_LEAST_VARIANCE = 1e-5
"""As a share of the whole. It bounds how far a direction is stretched."""
_STEPS_BETWEEN_COVARIANCES = 4
_MOST_STEPS_BETWEEN_ROOTS = 64

NewRows = Mapping[str, list[int] | slice]
"""By the names of their tables: rows that a trained network has yet to learn. They move faster."""


class Optimizer:
    """It makes the network's weights, and their gradients, views of one flat tensor each.

    Those that need no gradient are frozen: they stay out of it, and out of checkpoints.
    """

    def __init__(
        self,
        network: nn.Module,
        settings: Learning,
        fast: torch.dtype,
        new_rows: NewRows | None = None,
    ) -> None:
        """`fast` is the type in which the hardware multiplies floats fastest."""
        self._settings = settings
        whitens = settings.optimizer == "whitened"
        named = {name: w for name, w in network.named_parameters() if w.requires_grad}
        matrices = [w for n, w in named.items() if whitens and w.ndim == 2 and not _IS_TABLE(n)]
        others = [weight for weight in named.values() if all(weight is not m for m in matrices)]
        self.weights = nn.utils.parameters_to_vector(others + matrices).detach()
        self.gradient, self._mean = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        self.average = self.weights.clone()
        self._variance = self.weights.new_zeros(sum(map(torch.numel, others)))
        self._new = [(named[name], rows) for name, rows in (new_rows or {}).items()]
        self._matrices = []
        start = 0
        for number, weight in enumerate(others + matrices):
            span = slice(start, start := start + weight.numel())
            views = [x[span].view_as(weight) for x in (self.weights, self.gradient, self._mean)]
            weight.data, weight.grad = views[:2]
            if number >= len(others):
                self._matrices.append(_Whitened(views[0], views[1], views[2], fast))

    def state(self) -> dict[str, Tensor]:
        flat = {"weights": self.weights, "average": self.average, "mean": self._mean}
        for number, matrix in enumerate(self._matrices):
            flat |= {f"covariance {number}": matrix.covariance, f"root {number}": matrix.root}
        return flat | {"variance": self._variance}

    def step(self, step: int, rate: float, pieces: float) -> None:
        """`gradient` is a sum over `pieces`, and there have been `step` steps before this one."""
        divisor = (self.gradient.dot(self.gradient).sqrt() / _LARGEST_GRADIENT).clamp(min=pieces)
        rest = slice(len(self._variance))
        starts = [table.data[rows].clone() for table, rows in self._new]
        adamw(
            [self.weights[rest]],
            [self.gradient[rest]],
            [self._mean[rest]],
            [self._variance],
            [],
            [divisor.new_tensor(step)],
            fused=True,
            grad_scale=divisor,
            amsgrad=False,
            beta1=_ADAM_BETAS[0],
            beta2=_ADAM_BETAS[1],
            lr=rate,
            weight_decay=self._settings.weight_decay,
            eps=1e-9,
            maximize=False,
        )
        for (table, rows), start in zip(self._new, starts, strict=True):
            table.data[rows] = start.lerp_(table.data[rows], _PACE_OF_NEW_ROWS)
        self.gradient[rest].zero_()
        factor = 1 / float(divisor)
        for number, matrix in enumerate(self._matrices):
            matrix.step(step, number, factor, rate, self._settings.weight_decay)
        if step % _STEPS_BETWEEN_AVERAGES == 0:
            self.update_average(step)

    def update_average(self, step: int) -> None:
        span = self._settings.averaging * step
        self.average.lerp_(self.weights, _STEPS_BETWEEN_AVERAGES / (_STEPS_BETWEEN_AVERAGES + span))


class _Whitened:
    def __init__(self, weight: Tensor, gradient: Tensor, mean: Tensor, fast: torch.dtype) -> None:
        self._weight, self._gradient, self._mean = weight, gradient, mean
        self._is_tall = weight.shape[0] > weight.shape[1]
        self.covariance = weight.new_zeros(min(weight.shape), min(weight.shape))
        self.root = self.covariance.to(fast, copy=True)

    def step(self, step: int, turn: int, factor: float, rate: float, decay: float) -> None:
        """`factor` scales the gradient. Matrices take their `turn` at the slow parts."""
        self._mean.mul_(_MOMENTUM).add_(self._gradient, alpha=factor)
        # Nesterov's look ahead. Its size does not matter.
        x = self._gradient.add_(self._mean, alpha=_MOMENTUM / factor).to(self.root.dtype)
        # Early on the covariance changes quickly.
        steps_between_roots = min(1 << (step // 3).bit_length(), _MOST_STEPS_BETWEEN_ROOTS)
        if (step + turn) % min(steps_between_roots, _STEPS_BETWEEN_COVARIANCES) == 0:
            latest = (x.T @ x if self._is_tall else x @ x.T).float()
            self.covariance.lerp_(latest / (latest.trace() + 1e-30), max(1 / (step + 1), 0.15))
        if (step + turn) % steps_between_roots == 0:
            variances, axes = torch.linalg.eigh(self.covariance)
            self.root.copy_(axes * (variances.clamp(min=0) + _LEAST_VARIANCE).rsqrt() @ axes.T)
        change = self._gradient.copy_(x @ self.root if self._is_tall else self.root @ x)
        size = (change.view(-1).dot(change.view(-1)) / change.numel()).sqrt() + 1e-30
        self._weight.mul_(1 - rate * decay).addcmul_(change, -rate * _WHITENED_SIZE / size)
        self._gradient.zero_()
