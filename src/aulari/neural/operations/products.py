"""Products of activations and weights, which take most of a network's time.

Only the products run in low precision. Weights, activations and gradients stay in float32.
"""

from typing import Any, Protocol

import torch
from torch import Tensor


class Products(Protocol):
    def forward(self, x: Tensor, weight: Tensor, rectify: bool) -> tuple[Tensor, Any]:
        """x · weightᵀ, and what `backward` needs of x. To `rectify` is to take max(x, 0)."""

    def backward(self, gradient: Tensor, kept: Any, weight: Tensor, rectify: bool) -> Tensor:
        """The gradient of x. That of the weight is added to `weight.grad`."""

    def forget(self) -> None:
        """Says that the weights have changed."""


def gradient_of(weight: Tensor) -> Tensor:
    if weight.grad is None:
        weight.grad = torch.zeros_like(weight)
    return weight.grad


class FloatProducts:
    def __init__(self, dtype: torch.dtype) -> None:
        self._dtype = dtype
        self._weights: dict[Tensor, Tensor] = {}

    def forward(self, x: Tensor, weight: Tensor, rectify: bool) -> tuple[Tensor, Tensor]:
        if weight not in self._weights:
            self._weights[weight] = weight.detach().to(self._dtype)
        x = x.detach().to(self._dtype)
        x = x.relu() if rectify else x
        return (x @ self._weights[weight].T).float(), x

    def backward(self, gradient: Tensor, kept: Tensor, weight: Tensor, rectify: bool) -> Tensor:
        gradient = gradient.to(self._dtype)
        gradient_of(weight).add_(gradient.T @ kept)
        of_x = gradient @ self._weights[weight]
        return (of_x.mul_(kept > 0) if rectify else of_x).float()

    def forget(self) -> None:
        self._weights.clear()
