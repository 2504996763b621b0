"""K-best batch MIRA (Cherry and Foster 2012)."""

import numpy as np

from aulari.evaluate.bleu import REFERENCE_LENGTH, bleu_from_counts
from aulari.runtime.arrays import Float32Array, Float64Array, Int64Array
from aulari.runtime.kernels import kernel
from aulari.tune.measure import Measure
from aulari.tune.pool import Pool, score_sentence

EPOCHS = 20
LARGEST_STEP = 0.01
_NUDGE = 0.005


def mira(
    pool: Pool,
    weights: Float32Array,
    random: np.random.Generator,
    measure: Measure = bleu_from_counts,
) -> Float32Array:
    """The running average of the weights, at the epoch where that gives the best BLEU."""
    current, summed = weights.copy(), np.zeros(len(weights))
    scores = pool.scores(weights)
    background = pool.total_counts(scores)
    best, best_bleu = weights, -1.0
    for epoch in range(1, EPOCHS + 1):
        gains = np.einsum("nc,c->n", pool.counts, _gain_per_count(background, measure))
        _epoch(pool, gains, random.permutation(len(pool.starts) - 1), current, summed, scores)
        average = (summed / (epoch * (len(pool.starts) - 1))).astype(np.float32)
        background = pool.total_counts(pool.scores(average))
        if (bleu := float(measure(background))) > best_bleu:
            best, best_bleu = average, bleu
    return best


def _gain_per_count(background: Float64Array, measure: Measure) -> Float32Array:
    """How corpus BLEU, scaled to words, moves with each count.

    One sentence moves it so little that it is linear. The slope is taken over a stretch, which
    rounds off the corner of the brevity penalty.
    """
    background = background + 1
    nudges = np.diag(_NUDGE * background)
    rise = np.subtract(measure(background + nudges), measure(background - nudges))
    slope = rise / 100 / (2 * _NUDGE * background)
    return np.asarray(slope * background[REFERENCE_LENGTH], np.float32)


@kernel
def _epoch(
    pool: Pool,
    gains: Float32Array,
    order: Int64Array,
    weights: Float32Array,
    summed: Float64Array,
    scores: Float32Array,
) -> None:
    """For each sentence, steps from the *fear*, likely and bad, to the *hope*, likely and good."""
    for sentence in order:
        score_sentence(pool, sentence, weights, scores)
        hope = fear = pool.starts[sentence]
        hoped = feared = -np.inf
        for i in range(pool.starts[sentence], pool.starts[sentence + 1]):
            if scores[i] + gains[i] > hoped:
                hope, hoped = i, scores[i] + gains[i]
            if scores[i] - gains[i] > feared:
                fear, feared = i, scores[i] - gains[i]
        loss = gains[hope] - gains[fear] - (scores[hope] - scores[fear])
        norm = 1e-9
        for feature in range(len(weights)):
            norm += (pool.features[feature, hope] - pool.features[feature, fear]) ** 2
        step = min(LARGEST_STEP, max(loss, 0) / norm)
        for feature in range(len(weights)):
            weights[feature] += step * (pool.features[feature, hope] - pool.features[feature, fear])
            summed[feature] += weights[feature]
