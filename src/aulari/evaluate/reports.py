"""Scores as tables and as JSON objects."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from aulari.evaluate.measures import METRICS
from aulari.evaluate.scoring import Evaluation, Scores
from aulari.text.tables import Table


def figure(metric: str, value: float) -> str:
    return f"{value:.{METRICS[metric].decimals}f}"


def score_table(results: list[Scores]) -> Table:
    headings = ["system", *(METRICS[name].title for name in results[0].metrics)]
    rows = [[s.system, *map(figure, s.figures, s.figures.values())] for s in results]
    return Table(headings, rows)


def sentence_table(results: list[Scores]) -> Table:
    """A row for each system and sentence. Lines are numbered within their article."""
    evaluation, metrics = results[0].evaluation, results[0].metrics
    places = ["system", "article"] if evaluation.campaign.articles else ["system"]
    headings = [*places, "line", *(METRICS[name].title for name in metrics)]
    return Table(headings, _SentenceRows(evaluation, metrics), tuple(range(len(places))))


class _SentenceRows:
    """They may be millions, so each is made when it is printed."""

    def __init__(self, evaluation: Evaluation, metrics: list[str]) -> None:
        self._campaign, self._metrics = evaluation.campaign, metrics
        self._scores = np.stack(list(map(evaluation.sentence_scores, metrics)), axis=2)

    def __iter__(self) -> Iterator[list[str]]:
        campaign = self._campaign
        for name, scores in zip(campaign.names, self._scores, strict=True):
            for article, span in (campaign.articles or {"": range(campaign.size)}).items():
                place = [name, article] if article else [name]
                for line, sentence in enumerate(span, 1):
                    figures = map(figure, self._metrics, scores[sentence].tolist())
                    yield [*place, str(line), *figures]


def score_objects(results: list[Scores], *, sentences: bool) -> list[dict[str, Any]]:
    evaluation, metrics = results[0].evaluation, results[0].metrics
    by_sentence = {name: evaluation.sentence_scores(name) for name in metrics if sentences}
    objects: list[dict[str, Any]] = [
        {"system": scores.system, **scores.figures, "signature": scores.signature}
        for scores in results
    ]
    for system, each in enumerate(objects if sentences else []):
        each["sentences"] = {name: rows[system].tolist() for name, rows in by_sentence.items()}
        each["sentence_signature"] = evaluation.signature(metrics, one_sentence=True)
    return objects
