"""Which rows of a tensor are which sentence's."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from aulari.neural.shapes import MULTIPLE
from aulari.runtime.arrays import Int64Array, Integers, spread, starts_of


class Layout:
    """Sentence i is `lengths[i]` rows from `firsts[i]`. By default they lie end to end."""

    def __init__(
        self, lengths: Integers, device: torch.device, firsts: Int64Array | None = None
    ) -> None:
        self.lengths, self.device = lengths.astype(np.int64), device
        self.firsts = starts_of(lengths)[:-1] if firsts is None else firsts
        self.longest = int(lengths.max())
        self.room = -(-self.longest // MULTIPLE) * MULTIPLE
        """The columns of a row of attention over these sentences."""

    def __len__(self) -> int:
        return len(self.lengths)

    def take(self, sentences: Integers) -> "Layout":
        """Some of the sentences, any number of times each, in the same rows."""
        taken = Layout(self.lengths[sentences], self.device, self.firsts[sentences])
        taken.room = self.room
        return taken

    @cached_property
    def positions(self) -> Tensor:
        """Each row's place in its sentence."""
        return self.tensor(spread(np.zeros_like(self.lengths), self.lengths))

    @cached_property
    def is_real(self) -> Tensor:
        """Shape (sentences, longest): what is not padding."""
        return self.tensor(np.arange(self.longest) < self.lengths[:, None])

    def padded(self, rows: Tensor, *, by_step: bool = False) -> Tensor:
        """Shape (sentences, longest, ...) or, `by_step`, (longest, sentences, ...).

        A sentence's last row stands in for its padding.
        """
        places = self._places.T if by_step else self._places
        return rows.index_select(0, places.flatten()).view(*places.shape, *rows.shape[1:])

    def packed(self, padded: Tensor, *, by_step: bool = False) -> Tensor:
        sentences, positions = self._sentences, self.positions
        cells = (
            positions * len(self) + sentences if by_step else sentences * self.longest + positions
        )
        return padded.flatten(0, 1).index_select(0, cells)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    @cached_property
    def _places(self) -> Tensor:
        positions = np.minimum(np.arange(self.longest), self.lengths[:, None] - 1)
        return self.tensor(self.firsts[:, None] + positions)

    @cached_property
    def _sentences(self) -> Tensor:
        return self.tensor(np.repeat(np.arange(len(self)), self.lengths))
