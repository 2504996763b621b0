"""Weights for a log-linear model that maximise BLEU on n-best lists, by MIRA or MERT."""

from aulari.tune.pool import Candidates
from aulari.tune.rounds import Tuning, tune, tune_on_lists

__all__ = ["Candidates", "Tuning", "tune", "tune_on_lists"]
