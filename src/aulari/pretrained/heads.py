"""Finding the attention of a pretrained network that follows the words best.

No layer is the right one for every model. But translators copy names and numbers, whatever their
languages, so a list of those and its copy are a pair whose links are known.
"""

import random
from typing import Any, NamedTuple

import numpy as np

from aulari.pretrained.card import Direction
from aulari.pretrained.pieces import Cutter
from aulari.runtime.arrays import Float32Array

_COPIED = "Maria Berlin 17 Toyota 42 Peter Madrid 1990 Google 8 Anna Oslo 350 Linux David 64"
_LISTS, _WORDS = 8, 8
_LEAST_SHARE = 0.5
ALL = 0
"""CTranslate2's number for all the heads of a layer."""


class Heads(NamedTuple):
    """The mean of the `first` so many heads of a layer, which is what CTranslate2 can return."""

    layer: int
    first: int


def best_heads(
    model: Any, numbers: dict[str, int], cutters: tuple[Cutter, Cutter], direction: Direction
) -> Heads | None:
    """A layer's first head, where guided alignment is trained, or all its heads; or None."""
    choice = random.Random(1)
    lists = [choice.sample(_COPIED.split(), _WORDS) for _ in range(_LISTS)]
    shares = np.concatenate([_shares(model, numbers, cutters, direction, one) for one in lists])
    mean = shares.mean(axis=0)
    layer, is_whole = np.unravel_index(mean.argmax(), mean.shape)
    if mean.max() < _LEAST_SHARE:
        return None
    return Heads(int(layer), ALL if is_whole else 1)


def _shares(
    model: Any,
    numbers: dict[str, int],
    cutters: tuple[Cutter, Cutter],
    direction: Direction,
    words: list[str],
) -> Float32Array:
    """How much of its attention on the text each target piece gives to its own word.

    Shape (target pieces, layers, 2): for the first head, and for all heads together.
    """
    import torch

    def tensor(pieces: list[str]) -> Any:
        return torch.tensor([[numbers.get(piece, numbers["<unk>"]) for piece in pieces]])

    (source, source_words), (target, target_words) = (cutter.tokens(words) for cutter in cutters)
    before = direction.opening(cutters[0])
    layers = model(
        input_ids=tensor([*before, *source, *direction.ending]),
        labels=tensor([*direction.prefix, *target]),
        output_attentions=True,
        use_cache=False,
    ).cross_attentions
    every = torch.cat(layers).numpy()[:, :, len(direction.prefix) :, len(before) :]
    both = np.stack([every[:, 0], every.mean(axis=1)], axis=1)[..., : len(source)]
    is_own = np.equal.outer(target_words, source_words)
    shares: Float32Array = (both * is_own).sum(axis=-1) / np.maximum(both.sum(axis=-1), 1e-9)
    return shares.transpose(2, 0, 1)
