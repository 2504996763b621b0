"""BLEU (Papineni et al. 2002), with the smoothing of NIST's mteval, as sacreBLEU computes it."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aulari.evaluate.metric import Metric, Texts
from aulari.evaluate.ngrams import ReferenceNgrams, ngram_totals
from aulari.evaluate.tokens import tokenizer
from aulari.evaluate.words import WordIds
from aulari.runtime.arrays import Float64Array, Int32Array, Int64Array
from aulari.text.rows import Sentences

MAX_ORDER = 4

# The columns of a row of counts.
HYPOTHESIS_LENGTH = 0
REFERENCE_LENGTH = 1
MATCHES = slice(2, 2 + MAX_ORDER)
TOTALS = slice(2 + MAX_ORDER, 2 + 2 * MAX_ORDER)
COLUMNS = TOTALS.stop


class BleuReferences:
    """References prepared once, to count any number of hypotheses against.

    `references` holds one sequence of sentences for each reference file.
    """

    def __init__(self, references: Texts, *, tokenize: str = "13a", lowercase: bool = False):
        if len({len(reference) for reference in references}) != 1:
            raise ValueError("There must be one or more references, all of the same length.")
        self._lowercase = lowercase
        self._ids = WordIds(tokenizer(tokenize, lowercase))
        symbols = list(map(self._ids.of_references, references))
        self._ngrams = ReferenceNgrams(symbols, MAX_ORDER)
        # Shape (sentences, references); shortest first, which is how a tie in closeness is broken.
        self._lengths = np.sort(np.stack([each.lengths for each in symbols], axis=1), axis=1)

    def ids_of(self, tokens: Iterable[str]) -> Int32Array:
        """The ids of `tokens`. Those in no reference share one id, which never matches."""
        return self._ids.of_tokens(map(str.lower, tokens) if self._lowercase else tokens)

    def counts(
        self, hypotheses: Sequence[str], sentence_ids: NDArray[np.integer] | None = None
    ) -> Int64Array:
        """A row of counts for each hypothesis: shape (hypotheses, COLUMNS).

        Hypothesis i translates sentence `sentence_ids[i]`, or by default sentence i.
        """
        if sentence_ids is None:
            sentence_ids = np.arange(len(self._lengths))
        words, starts = self._ids.of_hypotheses(hypotheses)
        return self.counts_from_ids(words, starts, sentence_ids)

    def counts_from_ids(
        self, words: Int32Array, starts: Int64Array, sentence_ids: NDArray[np.integer]
    ) -> Int64Array:
        """As `counts`, where hypothesis i is `words[starts[i]:starts[i + 1]]`, from `ids_of`."""
        hypotheses = Sentences(words, starts)
        lengths = hypotheses.lengths
        if len(lengths) != len(sentence_ids):
            raise ValueError(f"{len(lengths)} hypotheses for {len(sentence_ids)} sentences.")
        sentences = np.asarray(sentence_ids, np.int64)
        choices = self._lengths[sentences]
        closest = np.abs(choices - lengths[:, None]).argmin(axis=1)

        counts = np.empty((len(lengths), COLUMNS), np.int64)
        counts[:, HYPOTHESIS_LENGTH] = lengths
        counts[:, REFERENCE_LENGTH] = choices[np.arange(len(lengths)), closest]
        counts[:, MATCHES] = self._ngrams.matches(hypotheses, sentences)
        counts[:, TOTALS] = ngram_totals(lengths, MAX_ORDER)
        return counts


def bleu_from_counts(counts: NDArray[Any], *, any_length: bool = False) -> Float64Array | float:
    """BLEU in percent, from summed counts of shape (..., COLUMNS).

    It is the geometric mean of the n-gram precisions, times exp(1 - reference length / length) if
    the hypothesis is the shorter. The k-th order that has no match counts 1 / 2^k of a match.
    With `any_length`, for single sentences, orders longer than the hypothesis are left out.
    """
    counts = np.asarray(counts, np.float64)
    matches, totals = counts[..., MATCHES], counts[..., TOTALS]
    unmatched = matches == 0
    if unmatched.any():
        matches = np.where(unmatched, 0.5 ** np.cumsum(unmatched, axis=-1), matches)
    with np.errstate(divide="ignore", invalid="ignore"):
        log_precisions = np.log(matches / totals)
        if any_length:
            log_precision = log_precisions.sum(-1, where=totals > 0) / (totals > 0).sum(-1)
        else:
            log_precision = log_precisions.mean(axis=-1)
        shortfall = 1 - counts[..., REFERENCE_LENGTH] / counts[..., HYPOTHESIS_LENGTH]
        bleu = 100 * np.exp(log_precision + np.minimum(shortfall, 0))
    # Without a single matching word, or a single n-gram of an order that counts, BLEU is 0.
    scores = np.where(unmatched[..., 0] | ~np.isfinite(bleu), 0.0, bleu)
    return scores if scores.ndim else float(scores)


BLEU = Metric(
    title="BLEU",
    preparer=lambda tokenize, _: partial(BleuReferences, tokenize=tokenize),
    from_counts=bleu_from_counts,
    from_sentence_counts=partial(bleu_from_counts, any_length=True),
    signature="eff:{one_sentence}|tok:{tokenize}|smooth:exp",
)
