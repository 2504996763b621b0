"""TER, WER and PER: the errors against the closest reference, over the references' mean length."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aulari.evaluate.metric import Formula, Metric, Texts
from aulari.evaluate.ngrams import ReferenceNgrams
from aulari.evaluate.tokens import Tokenizer, spaced_words
from aulari.evaluate.words import WordIds
from aulari.runtime.arrays import Float64Array, Int64Array
from aulari.text.rows import Sentences

# The columns of a row of counts.
ERRORS = 0
REFERENCE_LENGTH = 1

CountErrors = Callable[[Sentences, Sentences], Int64Array]
"""The errors of each hypothesis against its reference."""


class _References:
    def __init__(self, tokenize: Tokenizer, errors: CountErrors, references: Texts) -> None:
        self._ids, self._errors = WordIds(tokenize), errors
        self._references = list(map(self._ids.of_references, references))
        self._lengths = np.mean([reference.lengths for reference in self._references], axis=0)

    def counts(self, hypotheses: Sequence[str]) -> Float64Array:
        words = self._ids.of_hypotheses(hypotheses)
        errors = np.min([self._errors(words, reference) for reference in self._references], axis=0)
        return np.column_stack([errors, self._lengths])


def _edits_with_shifts(hypotheses: Sentences, references: Sentences) -> Int64Array:
    from aulari.evaluate.shifts import count_edits  # It starts Numba, which no other measure needs.

    return count_edits(hypotheses, references)


def _edits(hypotheses: Sentences, references: Sentences) -> Int64Array:
    from rapidfuzz.distance import Levenshtein

    return np.fromiter(map(Levenshtein.distance, hypotheses.rows(), references.rows()), np.int64)


def _errors_in_any_order(hypotheses: Sentences, references: Sentences) -> Int64Array:
    shared = ReferenceNgrams([references], 1).matches(hypotheses, np.arange(hypotheses.size))
    errors: Int64Array = np.maximum(hypotheses.lengths, references.lengths) - shared[:, 0]
    return errors


def rate_from_counts(counts: NDArray[Any]) -> Float64Array:
    """Errors for every 100 words. As in jiwer, a reference of no words counts as one word."""
    length = counts[..., REFERENCE_LENGTH]
    rates: Float64Array = 100 * counts[..., ERRORS] / np.where(length > 0, length, 1)
    return rates


def ter_from_counts(counts: NDArray[Any]) -> Float64Array:
    """As in sacreBLEU, any number of words against a reference of none is 100."""
    rates = rate_from_counts(counts)
    return np.where(counts[..., REFERENCE_LENGTH] > 0, rates, np.minimum(rates, 100))


def _rate(
    title: str, tokenize: Tokenizer, errors: CountErrors, formula: Formula, signature: str
) -> Metric:
    prepare = partial(_References, tokenize, errors)
    return Metric(title, lambda *_: prepare, formula, signature, lower_is_better=True)


TER = _rate(
    "TER", str.split, _edits_with_shifts, ter_from_counts, "tok:tercom|norm:no|punct:yes|asian:no"
)._replace(ignores_case=True)
WER = _rate("WER", spaced_words, _edits, rate_from_counts, "tok:space")
PER = _rate("PER", spaced_words, _errors_in_any_order, rate_from_counts, "tok:space")
