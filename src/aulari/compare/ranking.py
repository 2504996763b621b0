"""The ranking of the 2008 Spanish to Basque campaign: each measure scaled, and their sum."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aulari.evaluate import METRICS
from aulari.runtime.arrays import Float64Array, Int64Array

SUMMED = ("bleu", "nist", "wer", "per")
TOTAL = "total"

DECIMALS = 9
"""Figures that agree this far are equal: the rest is the order in which they were added."""


def scaled(metric: str, scores: Float64Array) -> Float64Array:
    """Along the last axis, the best system is 1 and the worst 0. If all are equal, all are best."""
    merits = -scores if METRICS[metric].lower_is_better else scores
    behind = merits.max(axis=-1, keepdims=True) - merits
    spread = behind.max(axis=-1, keepdims=True)
    shares: Float64Array = 1 - behind / np.where(spread.round(DECIMALS) > 0, spread, np.inf)
    return shares


def total(scores: Mapping[str, Float64Array]) -> Float64Array:
    return np.sum([scaled(*each) for each in scores.items()], axis=0).round(DECIMALS)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Ranking:
    """Every array has an item for each system, in the order of `names`."""

    names: list[str]
    scores: dict[str, Float64Array]
    """The measures to report."""
    summed: dict[str, Float64Array]
    """The measures that make the total."""
    signature: str
    are_files: bool = True
    """Whether the names may be paths."""

    @cached_property
    def totals(self) -> Float64Array:
        return total(self.summed)

    @cached_property
    def ranks(self) -> Int64Array:
        """Equal totals share the better rank: 1, 1, 3."""
        return 1 + np.searchsorted(np.sort(-self.totals), -self.totals)

    @cached_property
    def order(self) -> list[int]:
        """The systems, best first. Tied ones stay in the order in which they were given."""
        return sorted(range(len(self.names)), key=self.ranks.tolist().__getitem__)

    @cached_property
    def labels(self) -> list[str]:
        """The names without the folders and the extension that all of them have."""
        if not self.are_files:
            return self.names
        parts = [os.path.normpath(name).split(os.sep) for name in self.names]  # noqa: PTH206
        while all(len(each) > 1 and each[0] == parts[0][0] for each in parts):
            parts = [each[1:] for each in parts]
        labels = list(map(os.sep.join, parts))
        stems, extensions = zip(*map(os.path.splitext, labels), strict=True)
        is_shared = len(set(stems)) > 1 and len(set(extensions)) == 1
        return list(stems) if is_shared else labels
