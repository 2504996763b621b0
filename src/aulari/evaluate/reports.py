"""Scores as tables and as JSON objects."""

from typing import Any

from aulari.evaluate.measures import METRICS
from aulari.evaluate.scoring import Scores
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
    campaign = evaluation.campaign
    scores = list(map(evaluation.sentence_scores, metrics))
    articles = [[name] for name in campaign.articles] or [[]]
    spans = campaign.articles.values() or [range(campaign.size)]
    rows = [
        (name, *article, str(line), *map(figure, metrics, (each[system, i] for each in scores)))
        for system, name in enumerate(campaign.names)
        for article, span in zip(articles, spans, strict=True)
        for line, i in enumerate(span, 1)
    ]
    places = ["system", "article"] if campaign.articles else ["system"]
    headings = [*places, "line", *(METRICS[name].title for name in metrics)]
    return Table(headings, rows, text_columns=tuple(range(len(places))))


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
