"""Word classes from text alone, by the exchange algorithm (Kneser and Ney 1993), as in mkcls.

Each word in turn moves to the class that makes the text likeliest under a bigram model of classes.
With f(n) = n log n, that likelihood is Σ f(N(c, d)) − 2 Σ f(N(c)), and a constant.
"""

import math
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float64Array, Int32Array, Int64Array, starts_of
from aulari.runtime.kernels import inner, kernel
from aulari.text.rows import Sentences
from aulari.text.vocabulary import END, RESERVED, START, Vocabulary

_FIRST = len(RESERVED)
_MAX_SWEEPS = 8
_SETTLED = 0.01  # The share of the text that moves in a last sweep.
_TABULATED = 1 << 16
_RARE = 3
_ENDING = 3


class _Neighbours(NamedTuple):
    """What stands on one side of each word, the word itself aside, and the same for classes."""

    starts: Int64Array
    words: Int32Array
    counts: Int64Array
    of_classes: Int64Array  # [the neighbour's class, class]
    gathered: Int64Array  # [the neighbour's class], for the word that is being moved.


class _Classes(NamedTuple):
    of_word: Int32Array
    sizes: Int64Array  # [class]: its tokens
    frequencies: Int64Array  # [word]
    repeats: Int64Array  # [word]: how often it follows itself
    gains: Float64Array  # [class]
    n_log_n: Float64Array


def induce_classes(text: Sentences, vocabulary_size: int, count: int, seed: int) -> Int32Array:
    """Each word's class, from 3 to `count + 2`. A reserved id is its own class."""
    frequencies = np.bincount(text.words, minlength=vocabulary_size)
    order = _FIRST + np.argsort(-frequencies[_FIRST:], kind="stable")
    size = _FIRST + count
    of_word = np.random.default_rng(abs(seed)).integers(_FIRST, size, vocabulary_size, np.int32)
    of_word[:_FIRST] = range(_FIRST)
    of_word[order[:count]] = np.arange(_FIRST, size)[: len(order)]

    first, second, counts = _bigrams(text, vocabulary_size)
    pairs = np.zeros((size, size), np.int64)
    np.add.at(pairs, (of_word[first], of_word[second]), counts)
    repeats = np.zeros(vocabulary_size, np.int64)
    repeats[first[first == second]] = counts[first == second]

    def neighbours(words: Int64Array, others: Int64Array, of_classes: Int64Array) -> _Neighbours:
        kept = np.flatnonzero(words != others)
        kept = kept[np.argsort(words[kept], kind="stable")]
        starts = starts_of(np.bincount(words[kept], minlength=vocabulary_size))
        gathered = np.zeros(size, np.int64)
        return _Neighbours(
            starts, others[kept].astype(np.int32), counts[kept], of_classes, gathered
        )

    before, after = neighbours(second, first, pairs), neighbours(first, second, pairs.T.copy())
    sizes = np.bincount(of_word[text.words], minlength=size)
    n = np.arange(_TABULATED, dtype=np.float64)
    n_log_n = n * np.log(np.maximum(n, 1))
    classes = _Classes(of_word, sizes, frequencies, repeats, np.zeros(size), n_log_n)
    for _ in range(_MAX_SWEEPS):
        if _sweep(order[frequencies[order] > 0], classes, before, after) <= _SETTLED * sizes.sum():
            break
    return of_word


def classes_of_words(text: Sentences, vocabulary: Vocabulary, count: int, seed: int) -> Int32Array:
    """As `induce_classes`, but rare words, whose contexts say little, move with their endings."""
    counts = np.bincount(text.words, minlength=len(vocabulary))

    def stand_in(word: str) -> str:
        if counts[vocabulary.id_of(word)] >= _RARE:
            return word
        return " number" if word[-1].isdigit() else f" {word[-_ENDING:]}"

    groups, group_of = vocabulary.folded(stand_in)
    return induce_classes(text.mapped(group_of), len(groups), count, seed)[group_of]


def _bigrams(text: Sentences, vocabulary_size: int) -> tuple[Int64Array, Int64Array, Int64Array]:
    """The distinct pairs of neighbours, with the sentences' bounds, and the count of each."""
    first = np.insert(text.words, text.starts[:-1], START).astype(np.int64)
    second = np.insert(text.words, text.starts[1:], END)
    pairs, counts = np.unique(first * vocabulary_size + second, return_counts=True)
    return pairs // vocabulary_size, pairs % vocabulary_size, counts


@kernel
def _sweep(order: Int64Array, classes: _Classes, before: _Neighbours, after: _Neighbours) -> int:
    """Moves each word to its best class, and returns how many tokens have moved."""
    moved = 0
    for word in order:
        _gather(word, classes, before)
        _gather(word, classes, after)
        old = best = classes.of_word[word]
        _count(word, old, -1, classes, before, after)
        _weigh(word, classes, before, after)
        for c in range(_FIRST, len(classes.sizes)):
            if classes.gains[c] > classes.gains[best] + 1e-6:
                best = c
        _count(word, best, 1, classes, before, after)
        classes.of_word[word] = best
        if best != old:
            moved += classes.frequencies[word]
    return moved


@inner
def _gather(word: int, classes: _Classes, side: _Neighbours) -> None:
    for c in range(len(side.gathered)):
        side.gathered[c] = 0
    for i in range(side.starts[word], side.starts[word + 1]):
        side.gathered[classes.of_word[side.words[i]]] += side.counts[i]


@inner
def _count(
    word: int, c: int, sign: int, classes: _Classes, before: _Neighbours, after: _Neighbours
) -> None:
    """Adds the word's counts to those of class `c`, or takes them away."""
    for other in range(len(classes.sizes)):
        if before.gathered[other] or after.gathered[other]:
            before.of_classes[other, c] += sign * before.gathered[other]
            after.of_classes[c, other] += sign * before.gathered[other]
            before.of_classes[c, other] += sign * after.gathered[other]
            after.of_classes[other, c] += sign * after.gathered[other]
    before.of_classes[c, c] += sign * classes.repeats[word]
    after.of_classes[c, c] += sign * classes.repeats[word]
    classes.sizes[c] += sign * classes.frequencies[word]


@inner
def _weigh(word: int, classes: _Classes, before: _Neighbours, after: _Neighbours) -> None:
    """What the likelihood gains if the word, now in no class, joins each one."""
    table, gains = classes.n_log_n, classes.gains
    for c in range(_FIRST, len(gains)):
        gains[c] = -2 * _rise(table, classes.sizes[c], classes.frequencies[word])
        left, right, repeats = before.gathered[c], after.gathered[c], classes.repeats[word]
        if repeats or (left and right):  # All three add to N(c, c), so they are not independent.
            n = before.of_classes[c, c]
            gains[c] += _rise(table, n + left, right + repeats) - _rise(table, n, right)
    for side in (before, after):
        for other in range(len(gains)):
            added = side.gathered[other]
            if added:
                for c in range(_FIRST, len(gains)):
                    gains[c] += _rise(table, side.of_classes[other, c], added)


@inner
def _rise(n_log_n: Float64Array, n: int, added: int) -> float:
    """f(n + added) − f(n)"""
    if n + added < _TABULATED:
        return n_log_n[np.uint64(n + added)] - n_log_n[np.uint64(n)]  # type: ignore[no-any-return]
    return (n + added) * math.log(n + added) - n * math.log(max(n, 1))
