"""From the clues of a translation to its expected TER: a ridge regression, and how it is stored.

One of its terms is the risk of the translation's words: how often references lacked such words.
"""

import base64
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from aulari.runtime.arrays import BoolArray, Float64Array
from aulari.translate.clues import BUCKETS, Clues

VERSION = 1
WORST = 100.0
"""No expected TER is higher, and a higher real one counts as this in the fit."""

_RISK = "risk of words"
_PENALTY = 60.0
"""On the weights of standardised clues, in sentences."""
_RISK_PENALTY = 6.0
"""In words."""
_FOLDS = 10
_FARTHEST = 3.0
"""Deviations from its mean that a clue counts for."""
_RISK_STEP = 1 / 127


class Example(NamedTuple):
    clues: Clues
    is_wrong: BoolArray
    """For each word of the translation."""
    ter: float
    length: int
    """The reference's words."""


class Calibration(NamedTuple):
    names: list[str]
    terms: Float64Array
    """[(mean, deviation, weight), clue]"""
    base: float
    risks: Float64Array
    """[bucket]"""

    def expected_ter(self, clues: Clues) -> float:
        """A clue that is missing counts as its mean."""
        figures = clues.figures | {_RISK: self.risks[clues.buckets].mean()}
        means, deviations, weights = self.terms
        row = np.array([figures.get(name, np.nan) for name in self.names])
        return float(np.clip(self.base + _standard(row, means, deviations) @ weights, 0, WORST))

    def describe(self) -> dict[str, Any]:
        risks = np.round(self.risks / _RISK_STEP).astype(np.int8)
        terms = [[float(f"{value:.6g}") for value in term] for term in self.terms.T]
        return {
            "version": VERSION,
            "base": round(self.base, 3),
            "terms": dict(zip(self.names, terms, strict=True)),
            "risks": base64.b64encode(risks.tobytes()).decode(),
        }

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Calibration":
        """Raises a `LookupError`, `TypeError` or `ValueError` if it is not as `describe` gives."""
        if stored["version"] != VERSION:
            raise ValueError(stored["version"])
        names, base = list(stored["terms"]), float(stored["base"])
        terms = np.array([stored["terms"][name] for name in names], float).reshape(len(names), 3).T
        risks = np.frombuffer(base64.b64decode(stored["risks"]), np.int8).reshape(BUCKETS)
        if not (np.isfinite(terms.sum() + base) and (terms[1] > 0).all()):
            raise ValueError(terms)
        return cls(names, terms, base, risks.astype(float) * _RISK_STEP)


def fit(examples: Sequence[Example]) -> Calibration:
    """Neighbours should be of one document, so that no text's risks rest on its own document."""
    risks, held_out = _fit_risks(examples)
    rows = [one.clues.figures | {_RISK: risk} for one, risk in zip(examples, held_out, strict=True)]
    seen = Counter(name for row in rows for name in row)
    names = [name for name, count in seen.items() if 2 * count > len(rows)]
    table = np.array([[row.get(name, np.nan) for name in names] for row in rows])
    table[~np.isfinite(table)] = np.nan
    means, deviations = np.nanmean(table, axis=0), np.maximum(np.nanstd(table, axis=0), 1e-6)
    table = _standard(table, means, deviations)

    ters, lengths = np.array([(one.ter, one.length) for one in examples]).T
    shares = np.sqrt(lengths) / np.sqrt(lengths).mean()  # A short sentence's TER is mostly chance.
    centred = table - np.average(table, axis=0, weights=shares)
    weighted = centred.T * shares
    penalty = _PENALTY * np.eye(len(names))
    weights = np.linalg.solve(weighted @ centred + penalty, weighted @ np.minimum(ters, WORST))
    # So that the whole text's expected TER is its real one.
    base = np.average(ters - table @ weights, weights=lengths)
    return Calibration(names, np.array([means, deviations, weights]), float(base), risks)


def _fit_risks(examples: Sequence[Example]) -> tuple[Float64Array, list[float]]:
    """By bucket; and of each example, as if its fold had not been seen."""
    sums, counts = np.zeros((2, _FOLDS, BUCKETS))
    folds = np.arange(len(examples)) * _FOLDS // len(examples)
    for fold in range(_FOLDS):
        own = [examples[n] for n in np.flatnonzero(folds == fold).tolist()]
        buckets = np.concatenate([one.clues.buckets for one in own])
        wrong = np.concatenate([one.is_wrong for one in own])
        np.add.at(sums[fold], buckets, (wrong - wrong.mean())[:, None])
        np.add.at(counts[fold], buckets, 1)
    total, count = sums.sum(axis=0), counts.sum(axis=0) + _RISK_PENALTY
    without = (total - sums) / (count - counts)
    held_out = [
        without[n, one.clues.buckets].mean() for n, one in zip(folds, examples, strict=True)
    ]
    return total / count, held_out


def _standard(values: Float64Array, means: Float64Array, deviations: Float64Array) -> Float64Array:
    return np.clip(np.nan_to_num((values - means) / deviations), -_FARTHEST, _FARTHEST)
