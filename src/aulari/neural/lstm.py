"""A bidirectional LSTM encoder, and an LSTM decoder with attention (Luong et al. 2015).

With h the decoder's state and e an encoder's, a source piece scores h·e (`dot`), h·We (`general`)
or v·tanh(Wh + Ue) (`concat`). The next piece follows from tanh(W·context + U·h), which input
feeding also hands to the next step. Without attention, the decoder has only its starting state.
"""

from functools import partial
from typing import cast

import torch
from torch import Tensor, nn

from aulari.neural.layout import Layout
from aulari.neural.network import Decoded, Network, Packed, Searching, matrix
from aulari.neural.operations import Operations
from aulari.neural.operations.plain import Attend
from aulari.neural.shapes import LstmShape


class Cell(nn.Module):
    """`early` takes what is known for all steps at once, and `late` what the last step gave."""

    def __init__(self, early: int, late: int, width: int) -> None:
        super().__init__()
        self.early, self.late = matrix(4 * width, early, 0.5), matrix(4 * width, late, 0.5)
        self.bias = nn.Parameter(torch.zeros(4 * width))
        self.bias.data[width : 2 * width] = 1  # It starts by remembering.


class Lstm(Network):
    def __init__(
        self, shape: LstmShape, vocabulary: int, operations: Operations, dropout: float = 0
    ) -> None:
        super().__init__(vocabulary, width := shape.width, operations, dropout)
        self.shape, half = shape, width // 2
        encoder = (Cell(width, half, half) for _ in range(2 * shape.encoder_layers))
        decoder = (
            Cell(width, width * (2 if shape.input_feeding and not layer else 1), width)
            for layer in range(shape.decoder_layers)
        )
        self.encoder = cast(list[Cell], nn.ModuleList(encoder))
        """For each layer, forward and backward."""
        self.decoder = cast(list[Cell], nn.ModuleList(decoder))
        if shape.attention in ("general", "concat"):
            self.keys = matrix(width, width)
        if shape.attention == "concat":
            self.queries, self.scorer = matrix(width, width), nn.Parameter(matrix(1, width)[0])
        self.output = matrix(width, width * (1 if shape.attention == "none" else 2))
        self.gain = nn.Parameter(torch.full([width], 2.0))

    def decode(self, source: Packed, target: Packed) -> Decoded:
        state, steps = self.start(source), []
        attend = self._attention(state)
        for gates in self._by_step(
            self._gates(self._read(target.shifted()), self.decoder[0]), target.layout
        ):
            decoded, state = self._advance(gates, state, attend)
            steps.append(decoded)
        states, attention = (
            None if rows[0] is None else target.layout.packed(torch.stack(rows), by_step=True)
            for rows in zip(*steps, strict=True)
        )
        assert states is not None
        return Decoded(states * self.gain, attention)

    def start(self, source: Packed) -> Searching:
        """It carries the last output, and each layer's state and cell."""
        layout, x = source.layout, self._read(source.pieces)
        firsts = layout.tensor(layout.firsts)
        lasts = firsts + layout.tensor(layout.lengths) - 1
        # Row i of a sentence's mirror image is row `mirror[i]` of the sentence.
        mirror = lasts.repeat_interleave(lasts - firsts + 1) - layout.positions
        for ahead, back in zip(self.encoder[::2], self.encoder[1::2], strict=True):
            mirrored = self._sweep(x.index_select(0, mirror), back, layout)
            halves = self._sweep(x, ahead, layout), mirrored.index_select(0, mirror)
            x = self.operations.dropout(torch.cat(halves, dim=1), self.dropout)
        summary = torch.cat([halves[0][lasts], halves[1][firsts]], dim=1)
        keys = self.operations.linear(x, self.keys) if hasattr(self, "keys") else x
        carried = [torch.zeros_like(summary), *[summary] * 2 * len(self.decoder)]
        return Searching([torch.cat([keys, x], dim=1)], layout, carried)

    def step(self, pieces: Tensor, state: Searching) -> tuple[Decoded, Searching]:
        gates = self._gates(self._read(pieces), self.decoder[0])
        decoded, state = self._advance(gates, state, self._attention(state))
        return decoded._replace(states=decoded.states * self.gain), state

    def _read(self, pieces: Tensor) -> Tensor:
        return self.operations.dropout(self.embed(pieces), self.dropout)

    def _gates(self, x: Tensor, cell: Cell) -> Tensor:
        return self.operations.linear(x, cell.early).add_(cell.bias)

    def _by_step(self, rows: Tensor, layout: Layout) -> tuple[Tensor, ...]:
        """For each step, a row for each sentence."""
        return layout.padded(rows, by_step=True).unbind()

    def _sweep(self, x: Tensor, cell: Cell, layout: Layout) -> Tensor:
        state = content = x.new_zeros(len(layout), self.width // 2)
        states = []
        for gates in self._by_step(self._gates(x, cell), layout):
            recurrent = self.operations.linear(state, cell.late)
            state, content = self.operations.lstm_cell(gates, recurrent, content)
            states.append(state)
        return layout.packed(torch.stack(states), by_step=True)

    def _advance(
        self, gates: Tensor, state: Searching, attend: Attend | None
    ) -> tuple[Decoded, Searching]:
        operations, (output, *before), after = self.operations, state.carried, list[Tensor]()
        for number, cell in enumerate(self.decoder):
            late, content = before[2 * number : 2 * number + 2]
            if number:
                gates = self._gates(operations.dropout(after[-2], self.dropout), cell)
            elif self.shape.input_feeding:
                late = torch.cat([late, output], dim=1)
            after += operations.lstm_cell(gates, operations.linear(late, cell.late), content)
        x, attention = after[-2], None
        if attend:
            context, attention = attend(x)
            x = torch.cat([context, x], dim=1)
        output = operations.dropout(operations.linear(x, self.output).tanh(), self.dropout)
        return Decoded(output, attention), state._replace(carried=[output, *after])

    def _attention(self, state: Searching) -> Attend | None:
        if self.shape.attention == "none":
            return None
        if self.shape.attention == "concat":
            keys, values = state.sources.padded(state.memory[0]).chunk(2, dim=2)
            return partial(self._attend_by_concat, keys, values, state.sources)
        return self.operations.attend_by_step(state.memory[0], state.sources)

    def _attend_by_concat(
        self, keys: Tensor, values: Tensor, sources: Layout, x: Tensor
    ) -> tuple[Tensor, Tensor]:
        scores = (keys + self.operations.linear(x, self.queries)[:, None]).tanh() @ self.scorer
        weights = scores.masked_fill(~sources.is_real, -torch.inf).softmax(1)
        context = (weights[:, :, None] * values).sum(1)
        return context, nn.functional.pad(weights, (0, sources.room - sources.longest))
