"""The outer loop of tuning: decode, add the n-best lists to the pool, optimise, and again."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from aulari.evaluate.bleu import bleu_from_counts
from aulari.runtime import progress
from aulari.runtime.arrays import Float32Array
from aulari.runtime.hashing import Numbering
from aulari.runtime.settings import bounded
from aulari.tune.measure import weighted
from aulari.tune.mert import mert
from aulari.tune.mira import mira
from aulari.tune.pool import Candidates, build_pool


@dataclass(frozen=True)
class Tuning:
    method: Literal["mira", "mert"] = "mira"
    rounds: int = bounded(6, 0, 1000)
    nbest: int = bounded(100, 2, 10_000)
    recall: float = bounded(0, 0, 100)
    """The weight, beside BLEU's, of the share of the reference's words that are matched."""
    ter: float = bounded(0, 0, 100)
    """The weight, beside BLEU's, of a low TER, which is what saves a reviewer's time."""


def tune(
    decode: Callable[[Float32Array, int], Candidates],
    weights: Float32Array,
    settings: Tuning,
    seed: int,
    deadline: float = math.inf,
) -> Float32Array:
    """The weights, of those tried before `deadline` (by `time.monotonic`), that score best."""
    optimise = mira if settings.method == "mira" else mert
    random, measure = np.random.default_rng(seed), weighted(settings.recall, settings.ter)
    lists: list[Candidates] = []
    known = Numbering()
    best, best_score, longest_round = weights, -1.0, 0.0
    with progress.task("Tuning", settings.rounds + 1) as advance:
        for finished in range(settings.rounds + 1):
            started = time.monotonic()
            if started + longest_round > deadline:
                progress.remark("Time is up: keeping the best weights so far.")
                break
            last = finished == settings.rounds
            candidates = decode(weights, 1 if last else settings.nbest)
            counts = candidates.counts[candidates.firsts()].sum(axis=0)
            progress.remark(f"  round {finished}: BLEU {bleu_from_counts(counts):.2f}")
            if (score := float(measure(counts))) > best_score:
                best, best_score = weights, score
            if last:
                break
            lists.append(_unseen(candidates, known))
            weights = optimise(build_pool(lists), weights, random, measure)
            advance(1)
            longest_round = max(longest_round, time.monotonic() - started)
    return best


def tune_on_lists(
    lists: Candidates, weights: Float32Array, settings: Tuning, seed: int
) -> Float32Array:
    """The weights that choose best from fixed lists, as a reranker does."""
    optimise = mira if settings.method == "mira" else mert
    pool, random = build_pool([lists]), np.random.default_rng(seed)
    weights = optimise(pool, weights, random, weighted(settings.recall, settings.ter))
    totals = lists.counts[lists.firsts()].sum(axis=0), pool.total_counts(pool.scores(weights))
    progress.remark("  BLEU {:.2f}, and reranked {:.2f}".format(*map(bleu_from_counts, totals)))
    return weights


def _unseen(candidates: Candidates, known: Numbering) -> Candidates:
    odd = np.random.default_rng(0).integers(2**62, size=candidates.features.shape[1]) * 2 + 1
    before = known.size
    new = known.add(candidates.features.view(np.int32) @ odd + candidates.sentence) >= before
    return Candidates._make(column.compress(new, axis=0) for column in candidates)
