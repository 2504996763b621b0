"""chrF (Popović 2015), the F-score of character n-grams, as sacreBLEU computes it.

chrF++ (Popović 2017) adds the n-grams of one and two words.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aulari.evaluate.metric import Metric, Texts
from aulari.evaluate.ngrams import UNKNOWN, ReferenceNgrams, ngram_totals
from aulari.evaluate.tokens import chrf_words
from aulari.evaluate.words import WordIds
from aulari.runtime.arrays import Float64Array, Int64Array, starts_of
from aulari.text.rows import Sentences

LETTER_ORDER = 6
BETA = 2
"""How many times more recall matters than precision."""


class ChrfReferences:
    """A row of counts has three parts, each with a column for each order: the n-grams that the
    hypothesis proposes, those that the reference makes available, and the matches."""

    def __init__(self, references: Texts, word_order: int = 0):
        self._letters = [_Ngrams(_letters(reference), LETTER_ORDER) for reference in references]
        self._ids = WordIds(chrf_words)
        words = map(self._ids.of_references, references if word_order else [])
        self._words = [_Ngrams(each, word_order) for each in words]

    def counts(self, hypotheses: Sequence[str]) -> Int64Array:
        """A row of counts for each hypothesis, against the reference that it scores best with."""
        letters = _letters(hypotheses)
        counts = np.stack([reference.counts(letters) for reference in self._letters])
        if self._words:
            words = self._ids.of_hypotheses(hypotheses)
            of_words = np.stack([reference.counts(words) for reference in self._words])
            counts = np.concatenate([counts, of_words], axis=-1)
        rows = counts.reshape(len(self._letters), len(hypotheses), -1)
        best: Int64Array = rows[np.argmax(chrf_from_counts(rows), axis=0), np.arange(letters.size)]
        return best


class _Ngrams:
    """Those of one reference, in letters or in words."""

    def __init__(self, reference: Sentences, max_order: int) -> None:
        self._ngrams = ReferenceNgrams([reference], max_order)
        self._available = ngram_totals(reference.lengths, max_order)

    def counts(self, hypotheses: Sentences) -> Int64Array:
        """Shape (sentences, 3, orders). An order that the reference is too short for is free."""
        available = self._available
        proposed = ngram_totals(hypotheses.lengths, available.shape[1]) * (available > 0)
        matches = self._ngrams.matches(hypotheses, np.arange(hypotheses.size))
        return np.stack([proposed, available, matches], axis=1)


def _letters(sentences: Sequence[str]) -> Sentences:
    unspaced = ["".join(line.split()) for line in sentences]
    code_points = np.frombuffer("".join(unspaced).encode("utf-32-le", "surrogatepass"), "<i4")
    return Sentences(code_points + np.int32(UNKNOWN + 1), starts_of(list(map(len, unspaced))))


def chrf_from_counts(counts: NDArray[Any]) -> Float64Array:
    """chrF in percent, from summed counts of shape (..., columns).

    It is (1 + β²)PR / (β²P + R), with P and R averaged over the orders that both sides have.
    """
    proposed, available, matches = np.split(counts, 3, axis=-1)
    orders = np.maximum(((proposed > 0) & (available > 0)).sum(axis=-1), 1)
    # Added from left to right, as sacreBLEU does: the last bit decides between equal references.
    precision = (matches / np.maximum(proposed, 1)).cumsum(axis=-1)[..., -1] / orders
    recall = (matches / np.maximum(available, 1)).cumsum(axis=-1)[..., -1] / orders
    with np.errstate(invalid="ignore"):
        f_score = (1 + BETA**2) * precision * recall / (BETA**2 * precision + recall)
    return np.where(recall > 0, 100 * f_score, 0.0)


def _chrf(word_order: int) -> Metric:
    return Metric(
        title=f"chrF{BETA}" + "+" * word_order,
        preparer=lambda *_: partial(ChrfReferences, word_order=word_order),
        from_counts=chrf_from_counts,
        signature=f"eff:yes|nc:{LETTER_ORDER}|nw:{word_order}|space:no",
    )


CHRF = _chrf(word_order=0)
CHRF_PLUS_PLUS = _chrf(word_order=2)
