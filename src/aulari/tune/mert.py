"""Minimum error rate training (Och 2003): exact line searches along axes and random directions."""

from typing import NamedTuple

import numpy as np

from aulari.evaluate.bleu import bleu_from_counts
from aulari.runtime.arrays import Float32Array, Float64Array, Int64Array
from aulari.runtime.kernels import kernel
from aulari.tune.measure import Measure
from aulari.tune.pool import Pool

SWEEPS = 2
REACH = 0.1
"""The longest step, as a share of the weights' sum. Far off, the pool says little."""


class Changes(NamedTuple):
    """At step `at[k]` some sentence's best candidate changes from `old[k]` to `new[k]`."""

    at: Float64Array
    old: Int64Array
    new: Int64Array


def mert(
    pool: Pool,
    weights: Float32Array,
    random: np.random.Generator,
    measure: Measure = bleu_from_counts,
) -> Float32Array:
    size = np.abs(weights).sum()
    for _ in range(SWEEPS):
        oblique = random.normal(size=(len(weights), len(weights)))
        oblique /= np.abs(oblique).sum(axis=1, keepdims=True)
        scores = pool.scores(weights)
        for direction in random.permutation(np.vstack([np.eye(len(weights)), oblique])):
            slopes = pool.scores(direction)
            step = np.float32(best_step(pool, scores, slopes, REACH * size, measure))
            weights = (weights + step * direction).astype(np.float32)
            scores += step * slopes
    return weights * (size / np.abs(weights).sum())  # type: ignore[no-any-return]


def best_step(
    pool: Pool,
    scores: Float32Array,
    slopes: Float32Array,
    reach: float,
    measure: Measure = bleu_from_counts,
) -> float:
    """The step within `reach` at which `scores + step * slopes` chooses the highest BLEU."""
    first = np.empty(len(pool.starts) - 1, np.int64)
    old, new = np.empty((2, len(scores)), np.int64)
    changes = Changes(np.empty(len(scores)), old, new)
    found = _envelopes(pool.starts, scores, slopes, float(reach), first, changes)
    order = np.argsort(changes.at[:found], kind="stable")
    differences = pool.counts[new[order]] - pool.counts[old[order]]
    counts = np.cumsum(
        np.vstack([pool.counts[first].sum(axis=0, dtype=float), differences]), axis=0
    )
    bounds = np.concatenate([[-reach], changes.at[order], [reach]])
    bleu = np.where(np.diff(bounds) > 1e-5 * reach, measure(counts), -1)
    best = np.argmax(bleu)
    if bleu[best] <= bleu[np.searchsorted(bounds, 0) - 1]:
        return 0.0
    return float(bounds[best : best + 2].mean())


@kernel
def _envelopes(
    starts: Int64Array,
    scores: Float32Array,
    slopes: Float32Array,
    reach: float,
    first: Int64Array,
    changes: Changes,
) -> int:
    """Follows the top line of each sentence from -reach to reach. Returns how often it changes."""
    found = 0
    for sentence in range(len(first)):
        lines = range(starts[sentence], starts[sentence + 1])
        top, highest = starts[sentence], -np.inf
        for i in lines:
            if scores[i] - reach * slopes[i] > highest:
                top, highest = i, scores[i] - reach * slopes[i]
        first[sentence] = top
        while True:
            overtaker, at = top, reach
            for i in lines:
                steeper, behind = (
                    np.float64(slopes[i]) - slopes[top],
                    np.float64(scores[top]) - scores[i],
                )
                if behind < at * steeper and steeper > 0:
                    overtaker, at = i, behind / steeper
            if overtaker == top:
                break
            changes.at[found], changes.old[found], changes.new[found] = at, top, overtaker
            top, found = overtaker, found + 1
    return found
