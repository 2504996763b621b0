"""Scoring a translator before and after adapting, and telling a gain from chance."""

from typing import NamedTuple

import numpy as np

from aulari.adaptation.outcome import Outcome
from aulari.corpus.files import ParallelText
from aulari.evaluate import score
from aulari.runtime.arrays import Float64Array
from aulari.translate import Translator

_METRICS = "ter", "bleu", "chrf"
_DEVIATIONS = 1.645
"""A normal error passes this once in twenty times."""


class Measured(NamedTuple):
    scores: dict[str, float]
    shares: Float64Array  # [sentence]: what it adds to the TER of the whole.


def measure(translator: Translator, pairs: ParallelText) -> Measured:
    tokenize = "none" if translator.engine.tokenized else "13a"
    scores = score(
        translator.translate(pairs.source), pairs.target, metrics=_METRICS, tokenize=tokenize
    )
    words = np.array([len(line.split()) for line in pairs.target])
    shares = np.array(scores.sentences("ter")) * words / words.sum()
    return Measured({name: round(scores[name], 2) for name in _METRICS}, shares)


def outcome(held_out: str, before: Measured, after: Measured) -> Outcome:
    differences = after.shares - before.shares
    error = float(differences.std() * len(differences) ** 0.5)
    return Outcome(held_out, before.scores, after.scores, round(_DEVIATIONS * error, 2))
