"""Translation as a task for the trainer: the loss of a batch, and the score that validates."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from aulari.neural.examples import Examples, shuffled_batches
from aulari.neural.network import Network, Packed
from aulari.neural.operations.products import gradient_of
from aulari.neural.transformer import Transformer
from aulari.runtime.arrays import Int64Array
from aulari.trainer.settings import Learning

_ONE_IN = 20
_ROWS = 64
"""The softmax has a multiple of this, so that its products take few shapes."""


class Translating:
    def __init__(
        self,
        network: Network,
        examples: Examples,
        settings: Learning,
        validate: Callable[[], float],
    ) -> None:
        self.network, self.validate = network, validate
        self._examples, self._settings = examples, settings
        self._in_targets = examples.in_targets(len(network.embedding))

    def batches(self, chance: np.random.Generator) -> list[Int64Array]:
        return shuffled_batches(self._examples, self._settings.batch, chance)

    def learn(self, batch: Int64Array) -> tuple[Tensor, int]:
        network, examples = self.network, self._examples.take(batch)
        device = network.embedding.device
        source, target = Packed.of(examples.source, device), Packed.of(examples.target, device)
        states, attention = network.decode(source, target)
        loss, gradient = self._output_loss(states, examples, target)
        outputs, gradients = [states], [gradient]
        if attention is not None and self._settings.guidance:
            outputs.append(
                self._guided_loss(attention, target.layout.tensor(examples.spans), target)
            )
            gradients.append(torch.tensor(self._settings.guidance, device=device))
        torch.autograd.backward(outputs, gradients)
        return loss, len(states)

    def weights_changed(self) -> None:
        self.network.operations.products.forget()

    @torch.no_grad()
    def _output_loss(
        self, states: Tensor, batch: Examples, target: Packed
    ) -> tuple[Tensor, Tensor]:
        """Much of a joint vocabulary is never in a target, and has next to no probability.

        Of those pieces, the softmax has only the batch's own sources' and a few at random. That is
        enough to keep them all unlikely.
        """
        embedding, layout = self.network.embedding, target.layout
        priorities = torch.rand(len(embedding)).numpy() + self._in_targets
        priorities[batch.source.words] = 1
        needed = int(np.sum(priorities >= 1))
        size = -(-(needed + (len(embedding) - needed) // _ONE_IN) // _ROWS) * _ROWS
        if not self._settings.shortlist or size >= len(embedding):
            return self._loss(states, embedding, target.pieces)
        rows = np.sort(np.argpartition(-priorities, size)[:size])
        listed = embedding.index_select(0, layout.tensor(rows))
        result = self._loss(
            states, listed, layout.tensor(np.searchsorted(rows, batch.target.words))
        )
        gradient_of(embedding).index_add_(0, layout.tensor(rows), gradient_of(listed))
        return result

    def _loss(self, states: Tensor, embedding: Tensor, pieces: Tensor) -> tuple[Tensor, Tensor]:
        smoothing = self._settings.label_smoothing
        return self.network.operations.output_loss(states, embedding, pieces, smoothing)

    def _guided_loss(self, attention: Tensor, spans: Tensor, target: Packed) -> Tensor:
        """Minus the logarithm of the attention on what each piece translates (Garg et al. 2019).

        A Transformer's head is guided at the step that reads the piece, where it can know which
        piece that is (Chen et al. 2020). An LSTM's one attention must serve to choose the piece.
        """
        if isinstance(self.network, Transformer):
            spans, counts = spans.roll(1, 0), target.layout.positions > 0
        else:
            counts = spans[:, 0] < self._source_ends(target, spans)
        places = torch.arange(attention.shape[1], device=attention.device)
        is_linked = (spans[:, :1] <= places) & (places <= spans[:, 1:])
        return -(((attention * is_linked).sum(1) + 1e-4).log() * counts).sum()

    def _source_ends(self, target: Packed, spans: Tensor) -> Tensor:
        """For each piece, where its source ends: the span of its own sentence's end."""
        layout = target.layout
        return spans[
            layout.tensor(np.repeat(layout.firsts + layout.lengths - 1, layout.lengths)), 0
        ]


class Specialising(Translating):
    """For a trained network. The pieces that its new text lacks keep their embeddings."""

    def __init__(
        self,
        network: Network,
        examples: Examples,
        settings: Learning,
        validate: Callable[[], float],
    ) -> None:
        super().__init__(network, examples, settings, validate)
        is_used = self._in_targets.copy()
        is_used[examples.source.words] = True
        self._unused = torch.from_numpy(np.flatnonzero(~is_used)).to(network.embedding.device)

    def learn(self, batch: Int64Array) -> tuple[Tensor, int]:
        result = super().learn(batch)
        gradient_of(self.network.embedding).index_fill_(0, self._unused, 0)
        return result
