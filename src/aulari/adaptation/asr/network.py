"""Whisper's decoder in PyTorch. Its weights are fixed, and each matrix learns a change of low rank.

That is LoRA (Hu et al. 2021). It saves a third of the products, and its checkpoints are small.
There is no dropout: Whisper was trained without, and a tenth multiplies its loss several times.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from aulari.speech.weights import Weights, count_layers


class Decoder(nn.Module):
    def __init__(self, weights: Weights, rank: int, dtype: torch.dtype) -> None:
        """`dtype` is that of the products."""
        super().__init__()
        self._weights, self._dtype = weights, dtype
        self.layers = nn.ModuleList(
            _Layer(weights, f"decoder/layer_{index}", rank, dtype)
            for index in range(count_layers(weights))
        )
        self.norm = _Norm(weights, "decoder/layer_norm")
        self.embeddings = _fixed(weights["decoder/embeddings/weight"], torch.float16)
        self.positions = _fixed(weights["decoder/position_encodings/encodings"])
        # The softmax is the same without the rows' mean, and small logits lose less in 16 bits.
        projection = _fixed(weights["decoder/projection/weight"])
        self.projection = nn.Buffer(projection.sub_(projection.mean(0)).to(dtype))

    def forward(self, tokens: Tensor, sound: Tensor) -> Tensor:
        """From (length) tokens and (1500, width) states to the (length, vocabulary) logits."""
        x, sound = self.embeddings[tokens] + self.positions[: len(tokens)], sound.to(self._dtype)
        for layer in self.layers:
            x = layer(x, sound)
        return functional.linear(self.norm(x).to(self._dtype), self.projection).float()

    def keep(self, share: float) -> None:
        """From now on, only this share of what it has learnt counts."""
        for linear in self._linears():
            linear.share = share

    def merged(self) -> Weights:
        """The weights that it was given, with what it has learnt."""
        return {
            **self._weights,
            **{one.name: self._weights[one.name] + one.change() for one in self._linears()},
        }

    def _linears(self) -> list["_Linear"]:
        return [module for module in self.modules() if isinstance(module, _Linear)]


class _Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, rank: int, dtype: torch.dtype) -> None:
        super().__init__()

        def linears(part: str, count: int) -> list[_Linear]:
            return [
                _Linear(weights, f"{name}/{part}/linear_{n}", rank, dtype) for n in range(count)
            ]

        self._heads = int(weights["decoder/num_heads"])
        self.own, self.own_out = linears("self_attention", 2)
        self.query, self.memory, self.heard_out = linears("attention", 3)
        self.expand, self.contract = linears("ffn", 2)
        self.own_norm, self.heard_norm, self.norm = (
            _Norm(weights, f"{name}/{part}/layer_norm")
            for part in ("self_attention", "attention", "ffn")
        )

    def forward(self, x: Tensor, sound: Tensor) -> Tensor:
        own = self._attend(*self.own(self.own_norm(x)).chunk(3, -1), is_causal=True)
        x = x + self.own_out(own)
        heard = self._attend(self.query(self.heard_norm(x)), *self.memory(sound).chunk(2, -1))
        x = x + self.heard_out(heard)
        return torch.add(x, self.contract(functional.gelu(self.expand(self.norm(x)))))

    def _attend(self, *parts: Tensor, is_causal: bool = False) -> Tensor:
        queries, keys, values = (
            part.unflatten(1, (self._heads, -1)).transpose(0, 1)[None] for part in parts
        )
        heads = functional.scaled_dot_product_attention(queries, keys, values, is_causal=is_causal)
        return heads[0].transpose(0, 1).flatten(1)


class _Linear(nn.Module):
    def __init__(self, weights: Weights, name: str, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.name, self.share = f"{name}/weight", 1.0
        self.weight = _fixed(weights[self.name], dtype)
        self.bias = _fixed(weights[f"{name}/bias"], dtype)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, x: Tensor) -> Tensor:
        x, down, up = (tensor.to(self.weight.dtype) for tensor in (x, self.down, self.up))
        return functional.linear(x, self.weight, self.bias).addmm_(
            x @ down.T, up.T, alpha=self.share
        )

    def change(self) -> NDArray[np.float32]:
        return (self.share * self.up @ self.down).detach().cpu().numpy()


class _Norm(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.gain, self.bias = _fixed(weights[f"{name}/gamma"]), _fixed(weights[f"{name}/beta"])

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.gain.shape, self.gain, self.bias)


def _fixed(values: NDArray[Any], dtype: torch.dtype = torch.float32) -> Tensor:
    return nn.Buffer(torch.from_numpy(np.array(values)).to(dtype))
