"""What tuning maximises."""

from collections.abc import Callable, Sequence

import numpy as np

from aulari.evaluate.bleu import COLUMNS, MATCHES, REFERENCE_LENGTH, bleu_from_counts
from aulari.evaluate.shifts import count_edits
from aulari.runtime.arrays import Int64Array, Integers
from aulari.text.rows import Sentences
from aulari.text.vocabulary import Vocabulary, number

Measure = Callable[[np.ndarray], np.ndarray | float]
"""From summed counts, of shape (..., columns), to a percentage. TER's may follow BLEU's."""

_EDITS, _WORDS = COLUMNS, COLUMNS + 1


class EditCounter:
    """TER's counts, without case, for any number of translations of each sentence."""

    def __init__(self, references: Sequence[str]) -> None:
        self._words = Vocabulary()
        self._references = number([line.lower().split() for line in references], self._words.add)

    def counts(self, text: Sentences, spellings: Sequence[str], sentence: Integers) -> Int64Array:
        ids = np.array([self._words.id_of(word.lower()) for word in spellings], np.int32)
        references = self._references.take(sentence)
        return np.column_stack([count_edits(text.mapped(ids), references), references.lengths])


def weighted(recall: float, ter: float) -> Measure:
    """The mean of BLEU and, with these weights, of recall and of 100 less TER.

    BLEU hardly minds a translation that leaves its doubtful words out. Recall does.
    """

    def measure(counts: np.ndarray) -> np.ndarray | float:
        found = 100 * counts[..., MATCHES.start] / np.maximum(counts[..., REFERENCE_LENGTH], 1)
        total = bleu_from_counts(counts) + recall * found
        if ter:
            total += ter * 100 * (1 - counts[..., _EDITS] / np.maximum(counts[..., _WORDS], 1))
        return np.asarray(total / (1 + recall + ter))

    return measure if recall or ter else bleu_from_counts
