"""The network that `lm/lstm.py` describes, and predicting words as a task for the trainer."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aulari.lm.factoring import Factoring
from aulari.lm.lstm import LstmLanguageModel, score_words
from aulari.neural.examples import Examples, shuffled_batches
from aulari.neural.layout import Layout
from aulari.neural.lstm import Cell
from aulari.neural.network import matrix
from aulari.neural.operations import Operations
from aulari.neural.shapes import MAX_PIECES, MULTIPLE
from aulari.runtime.arrays import Float32Array, Int32Array, Int64Array, spread
from aulari.text.rows import Sentences
from aulari.text.vocabulary import START, UNKNOWN, with_ends

_READ_AS_UNKNOWN = 0.05
"""The share of rare words that are, so that the network learns to go on after an unknown one."""
_OUTPUT_GAIN = 3.0


class LanguageNetwork(nn.Module):
    def __init__(
        self, factoring: Factoring, width: int, operations: Operations, dropout: float = 0
    ) -> None:
        super().__init__()
        self.factoring, self.operations, self._dropout = factoring, operations, dropout
        classes, half = -(-len(factoring.member_stems) // MULTIPLE) * MULTIPLE, width // 2
        self.class_embedding = matrix(classes, half, 0.5)
        self.stem_embedding = matrix(int(factoring.stem_of.max()) + 1, half, 0.1)
        self.cell, self.projection = Cell(half, width, width), matrix(half, width)
        self._input_gain = half**0.5

    def outputs(self, read: Int32Array, layout: Layout) -> Tensor:
        """A row for each word that is `read`, from which the next one follows."""
        operations, cell, factoring = self.operations, self.cell, self.factoring
        dropout = self._dropout if self.training else 0.0
        x = _rows(self.class_embedding, layout.tensor(factoring.class_of[read]))
        x = x + _rows(self.stem_embedding, layout.tensor(factoring.stem_of[read]))
        x = layout.padded(operations.dropout(x * self._input_gain, dropout), by_step=True)
        inputs = operations.linear(x.flatten(0, 1), cell.early).add_(cell.bias)
        state = content = x.new_zeros(len(layout), self.projection.shape[1])
        states = []
        for gates in inputs.split(len(layout)):
            recurrent = operations.linear(state, cell.late)
            state, content = operations.lstm_cell(gates, recurrent, content)
            states.append(state)
        x = operations.dropout(layout.packed(torch.stack(states), by_step=True), dropout)
        return operations.linear(x, self.projection) * _OUTPUT_GAIN

    def loss_within_classes(self, outputs: Tensor, words: Int32Array, layout: Layout) -> Tensor:
        factoring = self.factoring
        rows = np.flatnonzero(factoring.shares_its_class(words))
        classes, places = factoring.class_of[words[rows]], factoring.place_of[words[rows]]
        members = _rows(self.stem_embedding, layout.tensor(factoring.member_stems[classes]))
        # A batch of such thin matrix products would take twice as long.
        logits = (members * outputs.index_select(0, layout.tensor(rows))[:, None]).sum(2)
        logits = logits + layout.tensor(factoring.member_priors[classes])
        return functional.cross_entropy(logits, layout.tensor(places).long(), reduction="sum")

    def exported(self) -> LstmLanguageModel:
        def array(tensor: Tensor) -> Float32Array:
            return tensor.detach().cpu().numpy().copy()

        return LstmLanguageModel(
            self.factoring,
            classes=array(self.class_embedding[: len(self.factoring.member_stems)]),
            stems=array(self.stem_embedding),
            gates=array(torch.cat([self.cell.early * self._input_gain, self.cell.late], dim=1).T),
            bias=array(self.cell.bias),
            projection=array(self.projection.T * _OUTPUT_GAIN),
        )


def _rows(embedding: Tensor, ids: Tensor) -> Tensor:
    return functional.embedding(ids, embedding, sparse=True)


class Predicting:
    def __init__(
        self, network: LanguageNetwork, text: Sentences, dev: Sentences, batch: int
    ) -> None:
        self.network, self._dev, self._batch = network, dev, batch
        self._text = _in_short_rows(with_ends(text))

    def batches(self, chance: np.random.Generator) -> list[Int64Array]:
        examples = Examples(self._text, self._text, np.empty((0, 2), np.int16))
        return shuffled_batches(examples, self._batch, chance)

    def learn(self, batch: Int64Array) -> tuple[Tensor, int]:
        network, text = self.network, self._text.take(batch)
        layout = Layout(text.lengths, network.projection.device)
        read = np.roll(text.words, 1)
        is_hidden = torch.rand(len(read)).numpy() < _READ_AS_UNKNOWN
        read[is_hidden & network.factoring.shares_its_class(read)] = UNKNOWN
        read[layout.firsts] = START
        outputs = network.outputs(read, layout)
        classes = layout.tensor(network.factoring.class_of[text.words]).long()
        loss, gradient = network.operations.output_loss(
            outputs, network.class_embedding, classes, 0.0
        )
        within = network.loss_within_classes(outputs, text.words, layout)
        torch.autograd.backward([outputs, within], [gradient, torch.ones_like(within)])
        return loss + within.detach(), len(read)

    def weights_changed(self) -> None:
        self.network.operations.products.forget()

    def validate(self) -> float:
        """The mean log probability of the development text's words."""
        if not self._dev.size:
            return 0.0
        return float(score_words(self.network.exported(), self._dev).mean())


def _in_short_rows(text: Sentences) -> Sentences:
    """A line that holds a whole chapter is cut up, since memory grows with a row's length."""
    parts = -(-text.lengths // MAX_PIECES)
    firsts = np.repeat(text.starts[:-1], parts) + MAX_PIECES * spread(np.zeros_like(parts), parts)
    return Sentences(text.words, np.append(firsts, text.starts[-1]))
