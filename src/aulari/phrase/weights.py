"""The features of the log-linear model, by name, and their weights."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float32Array, starts_of

UNKNOWN_WORD = -100.0
"""The score of passing a word through. It is not tuned, so a known translation always wins."""

_NAMES = {
    "table": "TranslationModel",
    "language_models": "LM",
    "reordering": "LexicalReordering",
    "distortion": "Distortion",
    "words": "WordPenalty",
    "phrases": "PhrasePenalty",
    "reranking": "Reranking",
}


class Weights(NamedTuple):
    """A feature vector has these groups end to end, in this order, and with Moses' signs."""

    table: Float32Array
    language_models: Float32Array
    reordering: Float32Array
    distortion: Float32Array  # Minus the source words jumped over.
    words: Float32Array  # Minus the number of target words.
    phrases: Float32Array

    @classmethod
    def from_lists(cls, lists: Mapping[str, Sequence[float]]) -> "Weights":
        return cls._make(np.array(lists[name], np.float32) for name in cls._fields)

    def to_lists(self) -> dict[str, list[float]]:
        return {name: group.tolist() for name, group in zip(self._fields, self, strict=True)}

    def vector(self) -> Float32Array:
        return np.concatenate(self)

    def like(self, vector: np.ndarray) -> "Weights":
        """The last axis of `vector`, in the same groups."""
        cuts = starts_of([len(group) for group in self])[1:-1]
        return Weights._make(np.split(np.asarray(vector, np.float32), cuts, axis=-1))


def named_scores(groups: dict[str, list[float]]) -> dict[str, list[float]]:
    """Weights or feature values under the names that Moses gives them."""
    named: dict[str, list[float]] = {}
    for group, values in groups.items():
        parts = [[value] for value in values] if group == "language_models" else [values]
        named |= {f"{_NAMES[group]}{n}": part for n, part in enumerate(parts)}
    return named
