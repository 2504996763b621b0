"""Interpolating two language models, from their log probabilities for the same words."""

import numpy as np

from aulari.runtime.arrays import Float32Array

_MOST_ROUNDS = 1000
_SETTLED = 1e-6


def mixing_weight(one: Float32Array, other: Float32Array) -> float:
    """The weight of `one` under which the words are likeliest, by EM (Jelinek and Mercer 1980)."""
    possible = np.isfinite(one) | np.isfinite(other)
    odds = np.exp(np.clip(one[possible] - other[possible], -50, 50), dtype=np.float64)
    weight = 0.5
    for _ in range(_MOST_ROUNDS if len(odds) else 0):
        before, weight = weight, float(np.mean(weight * odds / (weight * odds + (1 - weight))))
        if abs(weight - before) < _SETTLED:
            break
    return weight


def mix(one: Float32Array, other: Float32Array, weight: float) -> Float32Array:
    """log(weight · exp(one) + (1 - weight) · exp(other))"""
    with np.errstate(divide="ignore"):
        first, second = np.log([weight, 1 - weight]).astype(np.float32)
    mixed: Float32Array = np.logaddexp(one + first, other + second)
    return mixed
