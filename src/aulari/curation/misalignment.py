"""The probability that a pair's sides do not translate each other.

A corpus is taken as a mixture of good pairs (close or free), unrelated pairs, and pairs of which
one side is cut short. Each kind explains the sides' lengths, and which words have a translation
on the other side. EM fits the mixture to the corpus, so the fewer bad pairs there are, and the
less the corpus says of its words, the more it takes to drop one.
"""

import numpy as np

from aulari.corpus.arrays import Bitext
from aulari.curation.coverage import Coverage, coverage, stem
from aulari.curation.numbered import Numbered, sums, take
from aulari.runtime import progress
from aulari.runtime.arrays import Float64Array, spread

_PAIRS_IN_A_SHARD = 200_000
_ROUNDS = 3
_WEIGHT = 0.5  # Each link is seen from both of its ends.
_SAME_TOPIC = 0.1  # A sentence of the same text covers this share of words, beyond chance.
_FREE_SHARE, _FREE_FIDELITY = 0.1, 0.5  # So many good pairs cover their words half as often.
_MOST_FIDELITY = 0.95
_SMOOTHING = 3.0  # A word needs so many uses to outweigh the words that are as frequent.
_NEIGHBOURS = 4
_LEAST_PRIOR = 0.002
_DEGREES = 4
_SPREADS = 0.3, 1.0  # The least and the most that the lengths of good pairs are taken to vary.
# A term may be translated by any words, of any length. From terms to sentences, evidence grows.
_TERM_LETTERS, _TERM_TOKENS = (25, 55), (4, 10)
_KEPT_SHARES = 0.2, 0.3, 0.4, 0.5, 0.6  # Of a sentence that is cut short.


def misalignment(text: Numbered, threads: int) -> Float64Array:
    stems, stem_of = text.vocabulary.folded(stem)
    tokens = Bitext(*(side.mapped(stem_of) for side in text.tokens))
    widths = np.fromiter(map(len, text.spellings), np.int32) + 1
    lengths = np.stack([sums(side, widths[side.words]) for side in text.words])
    odds = np.empty((2, tokens.size))
    shards = -(-tokens.size // _PAIRS_IN_A_SHARD)
    with progress.task("Looking for misaligned pairs", tokens.size) as advance:
        for shard in range(shards):
            rows = np.arange(shard, tokens.size, shards)  # Each is a sample of the whole.
            with progress.counted_in(advance, len(rows)):
                odds[:, rows] = fit(coverage(take(tokens, rows), stems, threads), lengths[:, rows])
    return posterior(odds)


def fit(sides: list[Coverage], lengths: Float64Array) -> Float64Array:
    """[kind, pair]: the log likelihood of being unrelated, and cut, against that of being good."""
    is_good = np.ones(lengths.shape[1])
    weight = np.interp(sides[0].stems.lengths + sides[1].stems.lengths, _TERM_TOKENS, (0, 1))
    for _ in range(_ROUNDS):
        ratio = np.log(lengths[1] / lengths[0])
        centre = _median(ratio, is_good)
        close = free = np.zeros_like(ratio)
        tails = []
        for side, excess in zip(sides, (centre - ratio, ratio - centre), strict=True):
            fidelity = _fidelity(side, is_good)
            evidence = _evidence(side, fidelity)
            close = close + sums(side.stems, evidence)
            free = free + sums(side.stems, _evidence(side, _FREE_FIDELITY * fidelity))
            size = side.stems.lengths
            is_beyond = spread(0 * size, size) >= np.repeat(size * np.exp(-excess), size)
            tails.append(sums(side.stems, evidence * is_beyond))
        good = np.logaddexp(close + np.log1p(-_FREE_SHARE), free + np.log(_FREE_SHARE))
        cut = close - tails[0] - tails[1]
        as_unrelated, as_cut = _of_lengths(ratio - centre, lengths, is_good)
        odds: Float64Array = np.stack([as_unrelated, cut + as_cut]) - good
        odds = np.minimum(odds, weight * odds)
        is_good = 1 - posterior(odds)
    return odds


def posterior(odds: Float64Array) -> Float64Array:
    """Lines that have slipped come in runs, so a pair's prior is partly that of its neighbours."""
    ratios = np.exp(np.clip(odds, -30, 30))
    priors = np.full_like(ratios, 0.05)
    window = np.ones(2 * _NEIGHBOURS + 1)
    window[_NEIGHBOURS] = 0
    for _ in range(10):
        joint = priors * ratios
        bad = joint / (joint.sum(axis=0) + 1 - priors.sum(axis=0))
        priors[:] = np.maximum(bad.sum(axis=1, keepdims=True) / (bad.shape[1] + 20), _LEAST_PRIOR)
        near = np.convolve(bad[0], window)[_NEIGHBOURS:-_NEIGHBOURS] / window.sum()
        priors[0] = np.maximum(priors[0], near)
        priors /= np.maximum(priors.sum(axis=0) / 0.95, 1)
    total: Float64Array = bad.sum(axis=0)
    return total


def _fidelity(side: Coverage, is_good: Float64Array) -> Float64Array:
    """For each word, how often other good pairs cover it, beyond chance."""
    words = side.stems.words
    weight = np.repeat(is_good, side.stems.lengths)
    gained, possible = weight * (side.is_covered - side.chance), weight * (1 - side.chance)
    band = 2 * np.log2(np.bincount(words)[words]).astype(np.int32) + side.is_literal
    usual = (np.bincount(band, gained) / (np.bincount(band, possible) + _SMOOTHING))[band]
    fidelity: Float64Array = np.bincount(words, gained)[words] - gained + _SMOOTHING * usual
    fidelity /= np.bincount(words, possible)[words] - possible + _SMOOTHING
    return np.clip(fidelity, 0, _MOST_FIDELITY)


def _evidence(side: Coverage, fidelity: Float64Array) -> Float64Array:
    """For each word, log p(what is seen | translated) - log p(what is seen | unrelated)."""
    chance = side.chance + _SAME_TOPIC * (1 - side.chance)
    return _WEIGHT * np.log1p(fidelity * np.where(side.is_covered, 1 / chance - 1, -1))


def _of_lengths(
    excess: Float64Array, lengths: Float64Array, is_good: Float64Array
) -> tuple[Float64Array, Float64Array]:
    """How much likelier the ratio of lengths is in an unrelated and in a cut pair, as logs."""
    longer = lengths.max(axis=0)
    shape = longer**-0.35
    scale = shape * np.clip(1.35 * _median(np.abs(excess) / shape, is_good), *_SPREADS)
    unrelated = np.maximum(np.sqrt(np.log(lengths).var(axis=1).sum()) * 0.8, scale)
    cuts = [_student(np.abs(excess) + np.log(share), scale) for share in _KEPT_SHARES]
    as_cut = np.logaddexp.reduce(cuts) - np.log(2 * len(cuts))
    as_good, weight = _student(excess, scale), np.interp(longer, _TERM_LETTERS, (1e-9, 1))
    return weight * (_student(excess, unrelated) - as_good), as_cut - as_good + np.log(weight)


def _student(value: Float64Array, scale: Float64Array) -> Float64Array:
    return -(_DEGREES + 1) / 2 * np.log1p((value / scale) ** 2 / _DEGREES) - np.log(scale)


def _median(values: Float64Array, weights: Float64Array) -> float:
    return float(np.quantile(values, 0.5, weights=weights + 1e-9, method="inverted_cdf"))
