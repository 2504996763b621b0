"""How like a domain each pair is, and how well the likest pairs predict that domain."""

import math

import numpy as np

from aulari.corpus.arrays import Bitext
from aulari.curation.numbered import take
from aulari.lm import KneserNey, build_automaton, estimate
from aulari.lm.automaton import score_words
from aulari.runtime.arrays import BoolArray, Float32Array, Float64Array
from aulari.runtime.threads import in_order
from aulari.text.rows import Sentences, concatenate
from aulari.text.vocabulary import RESERVED, UNKNOWN

_RANKING = KneserNey(order=2)
_MEASURING = KneserNey(
    order=3, prune_above=10**12
)  # Pruning only the larger sizes would be unfair.
_SAMPLES = 4
_LEAST_COUNT = 2
_GROWTH, _BEST_SHARE = (
    3,
    0.025,
)  # The most pairs that join a sample: times its size, and of the pool.


def relevance(pool: Bitext, domain: Bitext, size: int, seed: int, threads: int) -> Float64Array:
    """The mean of two cross-entropy differences. Lower is liker. Ids are below `size`.

    A sample knows few of its domain's words, so the second time it is joined by the best pairs of
    the first. Each half of the pool is judged by the other's, since a pair would vouch for itself.
    """
    scores = cross_entropy_difference(pool, domain, size, seed, threads)
    best = np.argsort(scores, kind="stable")[
        : min(_GROWTH * domain.size, int(_BEST_SHARE * pool.size))
    ]
    for half in range(2 if len(best) else 0):
        added = take(pool, best[best % 2 != half])
        grown = Bitext(*map(concatenate, zip(domain, added, strict=True)))
        rows = np.arange(half, pool.size, 2)
        again = cross_entropy_difference(take(pool, rows), grown, size, seed, threads)
        scores[rows] = (scores[rows] + again) / 2
    return scores


def cross_entropy_difference(
    pool: Bitext, domain: Bitext, size: int, seed: int, threads: int
) -> Float64Array:
    """For each pair, in-domain less general cross-entropy, in nats a token, summed over the sides
    (Axelrod et al. 2011).

    As in Moore and Lewis (2010), both models have the domain's vocabulary and as much text. The
    general one is the mean over a few samples of the pool, and none scores its own pairs.
    """
    order = np.random.default_rng(seed).permutation(pool.size)
    wanted = len(domain.source.words) * pool.size / max(len(pool.source.words), 1)
    samples = np.array_split(order[: _SAMPLES * math.ceil(wanted)], min(_SAMPLES, pool.size))

    def difference(way: int) -> Float64Array:
        # The rare words are unknown in both models, so that both have seen an unknown word.
        is_known = np.bincount(domain[way].words, minlength=size) >= _LEAST_COUNT
        ids = np.where(is_known, np.cumsum(is_known) + len(RESERVED) - 1, UNKNOWN).astype(np.int32)
        side, known = pool[way].mapped(ids), len(RESERVED) + int(is_known.sum())
        general, models = np.zeros(pool.size), np.zeros(pool.size)
        for sample in samples:
            counts = np.ones(pool.size)
            counts[sample] = len(samples) == 1
            general += counts * _cross_entropies(side.take(sample), side, known)
            models += counts
        return _cross_entropies(domain[way].mapped(ids), side, known) - general / models

    source, target = in_order(difference, range(2), threads)
    return source + target


def perplexity(selected: Bitext, dev: Bitext, in_pool: list[np.ndarray], threads: int) -> float:
    """Of both sides of `dev`, under models of `selected`, on the vocabulary of the whole pool.

    With a vocabulary of its own, a model would gain by knowing fewer words.
    """

    def scores(way: int) -> Float32Array:
        size, side = len(in_pool[way]), dev[way]
        found = _scores(selected[way], side, size, _MEASURING, int(in_pool[way].sum()))
        is_counted: BoolArray = np.insert(in_pool[way][side.words], side.starts[1:], True)
        return found[is_counted]

    return math.exp(-np.concatenate(list(in_order(scores, range(2), threads))).mean(dtype=float))


def _cross_entropies(training: Sentences, text: Sentences, size: int) -> Float64Array:
    scores = _scores(training, text, size, _RANKING, size - len(RESERVED))
    totals: Float64Array = np.add.reduceat(scores, text.starts[:-1] + np.arange(text.size))
    return -totals / (text.lengths + 1)


def _scores(
    training: Sentences, text: Sentences, size: int, settings: KneserNey, words: int
) -> Float32Array:
    """What smoothing spreads evenly is spread over the vocabulary's `words`, seen or not."""
    model = estimate(training, size, settings)
    is_unseen = np.bincount(training.words, minlength=size) == 0
    is_unseen[: len(RESERVED)] = False
    if is_unseen.any():
        unigrams = model.all.log_prob[:size]
        floor, seen = np.exp(unigrams[is_unseen][0]), size - is_unseen.sum() - len(RESERVED)
        unigrams[:] = np.log(np.exp(unigrams) - floor * (1 - (seen + 2) / (words + 2)))
    return score_words(build_automaton([model]), text)
