"""The Transformer (Vaswani et al. 2017): pre-norm, with RMS norms, tied embeddings and no biases.

Tensors have a row for each piece of a batch: shape (pieces, width).
"""

from collections.abc import Callable
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from aulari.neural.layout import Layout
from aulari.neural.network import Decoded, Network, Packed, Searching, matrix
from aulari.neural.operations import Operations
from aulari.neural.operations.plain import Heads
from aulari.neural.shapes import MAX_POSITIONS, TransformerShape

SelfAttention = Callable[[int, Tensor], Tensor]
"""From a layer's number and its queries, keys and values to what they attend to."""


class Layer(nn.Module):
    """Each block has the gain of its norm, a matrix in and a matrix out."""

    def __init__(self, shape: TransformerShape, *, reads_source: bool) -> None:
        super().__init__()
        width = shape.width
        self.self_gain = nn.Parameter(torch.ones(width))
        self.self_in, self.self_out = matrix(3 * width, width, 0.7), matrix(width, width, 0.5)
        if reads_source:
            self.cross_gain = nn.Parameter(torch.ones(width))
            self.cross_in, self.cross_out = matrix(width, width, 0.7), matrix(width, width, 0.5)
            self.cross_memory = matrix(2 * width, width, 0.7)
        self.feed_gain = nn.Parameter(torch.ones(width))
        self.feed_in = matrix(shape.feed_forward, width, 0.7)
        self.feed_out = matrix(width, shape.feed_forward, 0.5)


class Stack(nn.Module):
    def __init__(self, shape: TransformerShape, layers: int, *, reads_source: bool) -> None:
        super().__init__()
        modules = nn.ModuleList(Layer(shape, reads_source=reads_source) for _ in range(layers))
        self.layers = cast(list[Layer], modules)
        self.gain = nn.Parameter(torch.ones(shape.width))


class Transformer(Network):
    """Its attention is that of the first head of the last layer, the one that training guides."""

    positions: Tensor

    def __init__(
        self, shape: TransformerShape, vocabulary: int, operations: Operations, dropout: float = 0
    ) -> None:
        super().__init__(vocabulary, shape.width, operations, dropout)
        self.shape = shape
        self.encoder = Stack(shape, shape.encoder_layers, reads_source=False)
        self.decoder = Stack(shape, shape.decoder_layers, reads_source=True)
        self.register_buffer("positions", _sinusoids(shape.width), persistent=False)

    def decode(self, source: Packed, target: Packed) -> Decoded:
        own = self._own_attention(target.layout, causal=True)
        across = self._heads(target.layout, source.layout)
        inputs = target.shifted(), target.layout.positions
        return self._run(self.decoder, *inputs, own, self.start(source).memory, across)

    def start(self, source: Packed) -> Searching:
        own = self._own_attention(source.layout, causal=False)
        states = self._run(self.encoder, source.pieces, source.layout.positions, own).states
        memory = [self.operations.linear(states, each.cross_memory) for each in self.decoder.layers]
        nothing_yet = states.new_empty(len(source.layout), 0, 2 * self.width)
        return Searching(memory, source.layout, [nothing_yet] * len(memory))

    def step(self, pieces: Tensor, state: Searching) -> tuple[Decoded, Searching]:
        """It carries each layer's keys and values so far: (hypotheses, steps, 2 · width)."""
        carried, position = list(state.carried), state.carried[0].shape[1]
        newest = Layout(np.ones(len(pieces), np.int64), pieces.device)
        so_far = self._heads(newest, Layout(newest.lengths + position, pieces.device))

        def own(layer: int, x: Tensor) -> Tensor:
            carried[layer] = torch.cat([carried[layer], x[:, None, self.width :]], dim=1)
            past = carried[layer].flatten(0, 1)
            return self.operations.attend(x[:, : self.width], past, so_far)[0]

        across = self._heads(newest, state.sources)
        positions = torch.full_like(pieces, position)
        decoded = self._run(self.decoder, pieces, positions, own, state.memory, across)
        return decoded, state._replace(carried=carried)

    def _run(
        self,
        stack: Stack,
        pieces: Tensor,
        positions: Tensor,
        own: SelfAttention,
        memory: list[Tensor] | None = None,
        across: Heads | None = None,
    ) -> Decoded:
        """Each block's output, the `branch`, joins the `stream` as the next block takes a norm."""
        linear, join = self.operations.linear, self.operations.add_and_norm
        stream, branch, attention = self.positions[positions], self.embed(pieces), None
        for number, layer in enumerate(stack.layers):
            stream, x = join(stream, branch, layer.self_gain, self.dropout)
            branch = linear(own(number, linear(x, layer.self_in)), layer.self_out)
            if memory and across:
                stream, x = join(stream, branch, layer.cross_gain, self.dropout)
                x, attention = self.operations.attend(
                    linear(x, layer.cross_in), memory[number], across
                )
                branch = linear(x, layer.cross_out)
            stream, x = join(stream, branch, layer.feed_gain, self.dropout)
            branch = linear(linear(x, layer.feed_in), layer.feed_out, rectify=True)
        return Decoded(join(stream, branch, stack.gain, self.dropout)[1], attention)

    def _own_attention(self, layout: Layout, *, causal: bool) -> SelfAttention:
        heads = self._heads(layout, layout)._replace(causal=causal)
        return lambda layer, x: self.operations.attend(x, None, heads)[0]

    def _heads(self, queries: Layout, keys: Layout) -> Heads:
        return Heads(self.shape.heads, queries, keys, (self.width // self.shape.heads) ** -0.5)


def _sinusoids(width: int) -> Tensor:
    angles = torch.arange(MAX_POSITIONS)[:, None] * 1e-4 ** (torch.arange(0, width, 2) / width)
    return torch.cat([angles.sin(), angles.cos()], dim=1)
