"""What tuning maximises."""

from collections.abc import Callable

import numpy as np

from aulari.evaluate.bleu import MATCHES, REFERENCE_LENGTH, bleu_from_counts

Measure = Callable[[np.ndarray], np.ndarray | float]
"""From summed BLEU counts, of shape (..., COLUMNS), to a percentage."""


def with_recall(weight: float) -> Measure:
    """BLEU hardly minds a translation that leaves its doubtful words out. Recall does."""

    def measure(counts: np.ndarray) -> np.ndarray | float:
        recall = 100 * counts[..., MATCHES.start] / np.maximum(counts[..., REFERENCE_LENGTH], 1)
        return np.asarray((bleu_from_counts(counts) + weight * recall) / (1 + weight))

    return measure if weight else bleu_from_counts
