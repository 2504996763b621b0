"""What the two kinds of network share: tied embeddings, the loss, and how they are searched."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from aulari.neural.layout import Layout
from aulari.neural.operations import Operations
from aulari.runtime.arrays import Int64Array
from aulari.text.rows import Sentences
from aulari.text.vocabulary import START


class Packed(NamedTuple):
    """Sentences end to end, each with its end."""

    pieces: Tensor
    layout: Layout

    @classmethod
    def of(cls, text: Sentences, device: torch.device) -> "Packed":
        layout = Layout(text.lengths, device)
        return cls(layout.tensor(text.words.astype(np.int64)), layout)

    def shifted(self) -> Tensor:
        """What the decoder reads: before each piece, the one that precedes it."""
        return self.pieces.roll(1).masked_fill_(self.layout.positions == 0, START)


class Decoded(NamedTuple):
    """A row for each target piece."""

    states: Tensor
    attention: Tensor | None
    """Over the positions of its source: (pieces, the source layout's room)."""


class Searching(NamedTuple):
    """A search's state, for each hypothesis."""

    memory: list[Tensor]
    """What the encoder made of the sources. Hypotheses share it."""
    sources: Layout
    carried: list[Tensor]
    """Each has a row for each hypothesis."""

    def take(self, hypotheses: Int64Array) -> "Searching":
        rows = self.sources.tensor(hypotheses)
        carried = [each.index_select(0, rows) for each in self.carried]
        return Searching(self.memory, self.sources.take(hypotheses), carried)


class Network(nn.Module, ABC):
    def __init__(self, vocabulary: int, width: int, operations: Operations, dropout: float) -> None:
        super().__init__()
        self.operations, self.width, self._dropout = operations, width, dropout
        self.embedding = nn.Parameter(torch.randn(vocabulary, width) * width**-0.5)

    @property
    def dropout(self) -> float:
        return self._dropout if self.training else 0.0

    @abstractmethod
    def decode(self, source: Packed, target: Packed) -> Decoded:
        """All steps at once, given the target."""

    @abstractmethod
    def start(self, source: Packed) -> Searching:
        """One empty hypothesis for each source."""

    @abstractmethod
    def step(self, pieces: Tensor, state: Searching) -> tuple[Decoded, Searching]:
        """Each hypothesis reads one more piece."""

    def embed(self, pieces: Tensor) -> Tensor:
        return nn.functional.embedding(pieces, self.embedding, sparse=True) * math.sqrt(self.width)

    def logits(self, states: Tensor) -> Tensor:
        return self.operations.linear(states, self.embedding)


def matrix(outputs: int, inputs: int, gain: float = 1.0) -> nn.Parameter:
    """Weights that multiply the size of what passes through them by about `gain`."""
    return nn.Parameter(torch.randn(outputs, inputs) * gain * inputs**-0.5)
