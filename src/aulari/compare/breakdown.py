"""Scores on parts of a test set: sentences of about one length, or articles."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aulari.evaluate import METRICS, Evaluation
from aulari.runtime.arrays import Float64Array, Int64Array, Integers

LENGTHS = (0, 5, 10, 15, 20, 30, 40, 60)
"""The fewest words of each bucket."""


class Parts(NamedTuple):
    """A test set divided. No part is empty."""

    labels: list[str]
    of_sentence: Int64Array

    @property
    def sizes(self) -> Int64Array:
        return np.bincount(self.of_sentence)

    def scores(self, evaluation: Evaluation, metric: str) -> Float64Array:
        """Shape (systems, parts): the measure's own formula on each part's summed counts."""
        sums = [
            np.column_stack([np.bincount(self.of_sentence, column) for column in counts.T])
            for counts in evaluation.counts(metric)
        ]
        return np.asarray(METRICS[metric].from_counts(np.stack(sums)))


def by_length(lengths: Integers) -> Parts:
    return _without_empty(bucket_labels(LENGTHS), buckets(lengths, LENGTHS))


def by_article(articles: Mapping[str, range], most: int) -> Parts:
    """Of more than `most` articles, the shortest together make one last part."""
    names, sizes = list(articles), np.array(list(map(len, articles.values())))
    own = np.sort(np.argsort(-sizes, kind="stable")[:most])
    parts = np.full(len(names), len(own))
    parts[own] = np.arange(len(own))
    labels = [*(names[article] for article in own), f"({len(names) - len(own):,} more, together)"]
    return _without_empty(labels, np.repeat(parts, sizes))


def buckets(values: Integers, lowest: Sequence[int]) -> Int64Array:
    """The bucket of each value, given the `lowest` value of each bucket."""
    return np.searchsorted(lowest, values, side="right") - 1


def bucket_labels(lowest: Sequence[int]) -> list[str]:
    closed = [f"{a}–{b - 1}" if b - a > 1 else str(a) for a, b in pairwise(lowest)]
    return [*closed, f"{lowest[-1]}+"]


def _without_empty(labels: list[str], parts: Int64Array) -> Parts:
    used, of_sentence = np.unique(parts, return_inverse=True)
    return Parts([labels[part] for part in used], of_sentence)
