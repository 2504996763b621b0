"""The paired bootstrap (Koehn 2004): all systems are scored again on the same random test sets."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aulari.compare.ranking import DECIMALS
from aulari.evaluate import METRICS
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray, Float64Array
from aulari.runtime.threads import blocks

ALPHA = 0.05
"""Intervals hold 1 - ALPHA of the resamples, and a difference is real if its p is below this."""

_DRAWS_AT_ONCE = 1 << 26
_CELLS_IN_A_PRODUCT = 1 << 19
# Past this many differing sentences, the bound on p in `p_values` is below any that is reported.
_PLENTY = 64


def resampled_scores(
    counts: Mapping[str, NDArray[Any]], resamples: int, seed: int
) -> dict[str, Float64Array]:
    """For each measure's counts (systems, sentences, columns), scores (resamples, systems)."""
    chance = np.random.default_rng(seed)
    size = next(iter(counts.values())).shape[1]
    scores: dict[str, list[Float64Array]] = {name: [] for name in counts}
    with progress.task("Resampling", resamples) as advance:
        for some in blocks(resamples, min(max(_DRAWS_AT_ONCE // size, 1), 1000)):
            # How often each sentence is drawn. More than 255 times has odds below 1e-500.
            draws = np.empty((len(some), size), np.uint8)
            for row in draws:
                row[:] = np.bincount(chance.integers(size, size=size), minlength=size)
            sums = dict.fromkeys(counts, np.array(0.0))
            for part in blocks(size, _CELLS_IN_A_PRODUCT // len(some)):
                weights = draws[:, part.start : part.stop].astype(np.float64)
                for name, each in counts.items():
                    sums[name] = sums[name] + np.tensordot(
                        weights, each[:, part.start : part.stop], (1, 1)
                    )
            for name in counts:
                scores[name].append(METRICS[name].from_counts(sums[name]))
            advance(len(some))
    return {name: np.concatenate(parts) for name, parts in scores.items()}


def intervals(resampled: Float64Array) -> Float64Array:
    """Shape (systems, 2): the lower and the upper end."""
    return np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=0).T


def p_values(resampled: Float64Array, counts: Sequence[NDArray[Any]]) -> Float64Array:
    """Shape (systems, systems): twice the share of resamples in which the rarer outcome or a tie
    comes up, for a score that is made of `counts`.

    Resamples of a few sentences agree too easily. Systems that differ in k sentences are as likely
    as 2 in 2^k to have all k go one way by chance, so p is never less than that.
    """
    systems = resampled.shape[1]
    p = np.ones((systems, systems))
    for one in range(systems):
        leads = (resampled[:, one, None] - resampled).round(DECIMALS)
        rarer = np.minimum((leads <= 0).sum(axis=0), (leads >= 0).sum(axis=0))
        chance = 2.0 ** (1 - _sentences_that_differ(counts, one))
        p[one] = np.maximum(2 * (rarer + 1) / (len(resampled) + 1), chance)
    return np.minimum(p, 1)


def _sentences_that_differ(counts: Sequence[NDArray[Any]], one: int) -> Float64Array:
    """Between `one` and each system, counted until there are plenty."""
    found = np.zeros(len(counts[0]))
    for part in blocks(counts[0].shape[1], 4 * _PLENTY):
        pieces = [each[:, part.start : part.stop] for each in counts]
        found += np.any([(abs(x - x[one]) > 1e-9).any(axis=2) for x in pieces], axis=0).sum(axis=1)
        if np.delete(found, one).min(initial=_PLENTY) >= _PLENTY:
            break
    return np.minimum(found, _PLENTY)


def groups(alike: BoolArray, order: list[int]) -> list[list[str]]:
    """Each system's letters. Two systems share a letter exactly if they are `alike`."""
    letters: list[list[str]] = [[] for _ in order]
    count = 0
    for one, other in combinations_with_replacement(order, 2):
        if alike[one, other] and not set(letters[one]) & set(letters[other]):
            members = {one, other}
            for system in order:
                if alike[system, list(members)].all():
                    members.add(system)
            lap, letter = divmod(count, 26)
            count += 1
            for system in members:
                letters[system].append(chr(ord("A") + letter) + str(lap + 1 if lap else ""))
    return letters
