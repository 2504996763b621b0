"""A network from transformers with more pieces than its vocabulary has."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor, nn

from aulari.pretrained.convert import ADDED
from aulari.runtime.arrays import Float32Array


class GrownNetwork(nn.Module):
    """Its own tables of pieces are frozen, which keeps the words that a course never uses."""

    def __init__(
        self,
        model: Any,
        vocabulary: Sequence[str],
        earlier: Mapping[str, Float32Array],
        new: Sequence[str],
        pace: float,
    ) -> None:
        """It gets the pieces that were added `earlier`, with their rows, and some `new` ones.

        For a step of 1, an added row moves by `pace` times the size of its table's values.
        """
        super().__init__()
        self.model, self._added = model, [*earlier, *new]
        stacks = model.get_encoder(), model.get_decoder()
        tables = [*(stack.embed_tokens.weight for stack in stacks), model.lm_head.weight]
        for module in model.modules():
            if isinstance(module, nn.Embedding) or module is model.lm_head:
                module.requires_grad_(False)
        self._own = dict(model.named_parameters())
        own = {piece: n for n, piece in enumerate(vocabulary) if piece not in earlier}
        self._numbers = own | dict(zip(self._added, count(len(tables[0]))))
        if hasattr(model, "final_logits_bias"):
            bias = self._own["final_logits_bias"] = model.final_logits_bias
            model.final_logits_bias = nn.functional.pad(bias, (0, len(self._added)))
        self.new_rows = {"changes": slice(None)} if self._added else {}
        """By the name of the weights that hold them."""
        if not self._added:
            return
        rows = [torch.from_numpy(each).to(model.device) for each in earlier.values()]
        self._start = torch.stack([*rows, *_first_rows(new, tables, own)], dim=1)
        self.changes = nn.Parameter(torch.zeros_like(self._start))
        self._paces = [pace * float(table.std()) for table in tables]
        self._tied_to = [[other is table for other in tables].index(True) for table in tables]
        for n, stack in enumerate(stacks):
            stack.embed_tokens = _Reading(stack.embed_tokens, partial(self._rows, n))
        model.lm_head = _Writing(model.lm_head, partial(self._rows, 2))

    def id_of(self, piece: str) -> int:
        return self._numbers.get(piece, self._numbers["<unk>"])

    def save(self, folder: Path) -> None:
        own = {name: each.detach().cpu().clone() for name, each in self._own.items()}
        (folder / "model.safetensors").write_bytes(save(own, {"format": "pt"}))
        if self._added:
            rows = torch.stack([self._rows(n) for n in range(3)], dim=1).detach().cpu()
            added = dict(zip(self._added, map(torch.clone, rows), strict=True))
            (folder / ADDED).write_bytes(save(added))

    def _rows(self, table: int) -> Tensor:
        first = self._tied_to[table]
        return self._start[first] + self._paces[first] * self.changes[first]


def _first_rows(
    characters: Sequence[str], tables: Sequence[Tensor], numbers: Mapping[str, int]
) -> Iterator[Tensor]:
    """The mean row has next to no probability. An `ñ` starts halfway between it and `n`."""
    means = torch.stack([table.mean(0) for table in tables])
    for character in characters:
        plain = numbers.get(unicodedata.normalize("NFKD", character)[0])
        yield means if plain is None else (means + torch.stack([t[plain] for t in tables])) / 2


class _Reading(nn.Module):
    def __init__(self, table: nn.Embedding, rows: Callable[[], Tensor]) -> None:
        super().__init__()
        self.table, self._rows = table, rows

    def forward(self, pieces: Tensor) -> Tensor:
        known = len(self.table.weight)
        added = self._rows()[(pieces - known).clamp(min=0)] * getattr(self.table, "embed_scale", 1)
        own = self.table(pieces.clamp(max=known - 1))
        return torch.where((pieces < known)[..., None], own, added)


class _Writing(nn.Module):
    def __init__(self, layer: nn.Linear, rows: Callable[[], Tensor]) -> None:
        super().__init__()
        self.layer, self._rows = layer, rows

    def forward(self, states: Tensor) -> Tensor:
        return torch.cat([self.layer(states), states @ self._rows().T], dim=-1)
