"""NIST (Doddington 2002), as NIST's mteval-v13a computes it: matches weighed by their rarity."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aulari.evaluate.metric import Metric, Texts
from aulari.evaluate.ngrams import ReferenceNgrams, ngram_totals
from aulari.evaluate.tokens import tokenizer
from aulari.evaluate.words import WordIds
from aulari.runtime.arrays import Float64Array, Int64Array, spread
from aulari.text.rows import Sentences, concatenate

MAX_ORDER = 5
BREVITY = math.log(2) / math.log(1.5) ** 2
"""So that a hypothesis of two thirds of the reference's length gets half the score."""

# The columns of a row of counts.
INFORMATION = slice(0, MAX_ORDER)
TOTALS = slice(MAX_ORDER, 2 * MAX_ORDER)
HYPOTHESIS_LENGTH = TOTALS.start
REFERENCE_LENGTH = TOTALS.stop

_NGRAMS_SORTED_AT_ONCE = 8_000_000

Hashes = NDArray[np.uint64]
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Information:
    """How much each n-gram of the references tells: log2 of its prefix's count over its own."""

    def __init__(self, tokenize: str, blocks: Iterable[Texts]) -> None:
        self.ids = WordIds(tokenizer(tokenize))
        texts = [self.ids.of_references(reference) for block in blocks for reference in block]
        self._words = sum(len(text.words) for text in texts)
        self._orders = [_Repeats(texts, order) for order in range(1, MAX_ORDER + 1)]

    def of(self, text: Sentences) -> Float64Array:
        """That of the n-gram that ends at each word of a reference: shape (MAX_ORDER, words)."""
        information = np.zeros((MAX_ORDER, len(text.words)))
        prefixes = np.full(len(text.words), self._words)
        for order, (repeats, hashes) in enumerate(zip(self._orders, _hashes(text), strict=False)):
            ends = _ends(text, order + 1)
            counts = repeats.counts(hashes[ends])
            information[order, ends] = np.log2(prefixes[ends - 1] / counts)
            prefixes[ends] = counts
        return information


class _Repeats:
    """The counts of the n-grams of one order. Most occur once, and those take no room."""

    def __init__(self, texts: list[Sentences], order: int) -> None:
        # To bound the memory, a large text is counted one range of hashes at a time.
        ranges = 1 + sum(len(text.words) for text in texts) // _NGRAMS_SORTED_AT_ONCE
        hashes, counts = [], []
        for wanted in range(ranges):
            every = (_hashes(text, order)[-1][_ends(text, order)] for text in texts)
            found = np.concatenate([x[(x >> 32) * ranges >> 32 == wanted] for x in every])
            found.sort()
            is_repeat = np.concatenate([[False], found[1:] == found[:-1], [False]])
            firsts, lasts = np.flatnonzero(is_repeat[1:] != is_repeat[:-1]).reshape(-1, 2).T
            hashes.append(found[firsts])
            counts.append((lasts - firsts + 1).astype(np.int32))
        self._hashes = np.concatenate([*hashes, np.array([2**64 - 1], np.uint64)])
        self._counts = np.concatenate([*counts, np.ones(1, np.int32)])

    def counts(self, hashes: Hashes) -> Int64Array:
        order = np.argsort(hashes)  # Searching in order keeps to the processor's cache.
        places = np.empty_like(order)
        places[order] = np.searchsorted(self._hashes, hashes[order])
        return np.where(self._hashes[places] == hashes, self._counts[places], 1)


def _hashes(text: Sentences, max_order: int = MAX_ORDER) -> list[Hashes]:
    """For each order, 64 bits that stand for the n-gram that ends at each word."""
    words = text.words.astype(np.uint64)
    orders = [words * _ODD_MULTIPLIER]
    for _ in range(1, max_order):
        before = np.roll(orders[-1], 1)
        orders.append(((before ^ (before >> 32)) * _ODD_MULTIPLIER + words) * _ODD_MULTIPLIER)
    return orders


def _ends(text: Sentences, order: int) -> Int64Array:
    """The words at which an n-gram of `order` ends within its sentence."""
    return spread(text.starts[:-1] + order - 1, np.maximum(text.lengths - order + 1, 0))


class NistReferences:
    def __init__(self, information: Information, references: Texts) -> None:
        self._ids = information.ids
        words = list(map(self._ids.of_hypotheses, references))
        self._ngrams = ReferenceNgrams(words, MAX_ORDER, information.of(concatenate(words)))
        self._lengths = np.mean([each.lengths for each in words], axis=0)

    def counts(self, hypotheses: Sequence[str]) -> Float64Array:
        words = self._ids.of_hypotheses(hypotheses)
        matched = self._ngrams.matches(words, np.arange(words.size))
        return np.column_stack([matched, ngram_totals(words.lengths, MAX_ORDER), self._lengths])


def nist_from_counts(counts: NDArray[Any]) -> Float64Array:
    """The sum over the orders of the information matched for each n-gram proposed.

    A hypothesis of r < 1 times the references' mean length gets exp(-BREVITY · ln² r) of that.
    """
    information = (counts[..., INFORMATION] / np.maximum(counts[..., TOTALS], 1)).sum(axis=-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.fmin(counts[..., HYPOTHESIS_LENGTH] / counts[..., REFERENCE_LENGTH], 1)
        scores: Float64Array = information * np.exp(-BREVITY * np.log(ratio) ** 2)
    return scores


NIST = Metric(
    title="NIST",
    preparer=lambda tokenize, blocks: partial(NistReferences, Information(tokenize, blocks)),
    from_counts=nist_from_counts,
    signature=f"tok:{{tokenize}}|n:{MAX_ORDER}",
    decimals=4,
)
