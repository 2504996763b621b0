"""Measures of translation quality: each is counts for a sentence, then a score from their sum."""

from aulari.evaluate.campaign import Campaign
from aulari.evaluate.measures import METRICS, Settings
from aulari.evaluate.reading import read_campaign
from aulari.evaluate.scoring import Evaluation, Scores, score, score_files

__all__ = [
    "METRICS",
    "Campaign",
    "Evaluation",
    "Scores",
    "Settings",
    "read_campaign",
    "score",
    "score_files",
]
