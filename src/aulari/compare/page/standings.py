"""The answer in a few words, and the standings by each measure with their uncertainty."""

from typing import NamedTuple

import numpy as np

from aulari.compare.bootstrap import ALPHA
from aulari.compare.comparison import Comparison
from aulari.compare.page.plots import Axis, axis_for
from aulari.compare.ranking import TOTAL
from aulari.effort import FROM_SCRATCH
from aulari.evaluate import METRICS
from aulari.evaluate.reports import figure
from aulari.text.tables import Table


class Verdict(NamedTuple):
    best: list[str]
    """More than one only if their totals are equal."""
    alike: list[str]
    """The others that cannot be told apart from the first."""
    behind: int
    review_hours: list[float] | None
    """The best system first."""
    from_scratch_hours: float


class Standing(NamedTuple):
    """By one measure. Systems are in the order of the ranking."""

    title: str
    lower_is_better: bool
    table: Table
    """The system, its groups, its score, and the two ends of its interval."""
    axis: Axis
    places: list[list[float]]
    """Of the score and the two ends, on the axis."""
    near_best: list[bool]
    """Whether it is the best by this measure, or cannot be told apart from that."""
    p_table: Table
    leads: list[list[int]]
    """1 where the row's system is really better than the column's, -1 where worse, else 0."""


def verdict(comparison: Comparison) -> Verdict:
    ranking, hours = comparison.ranking, comparison.review_hours
    is_alike = comparison.p[TOTAL][ranking.order[0]] >= ALPHA
    best = [ranking.labels[s] for s in ranking.order if ranking.ranks[s] == 1]
    alike = [ranking.labels[s] for s in ranking.order[len(best) :] if is_alike[s]]
    return Verdict(
        best,
        alike,
        behind=len(ranking.order) - len(best) - len(alike),
        review_hours=[hours[system] for system in ranking.order] if hours else None,
        from_scratch_hours=comparison.spoken_hours * FROM_SCRATCH[comparison.review_measure],
    )


def standing(comparison: Comparison, measure: str) -> Standing:
    ranking, order = comparison.ranking, comparison.ranking.order
    is_total = measure == TOTAL
    title = "Total" if is_total else METRICS[measure].title
    lower_is_better = not is_total and METRICS[measure].lower_is_better
    scores = ranking.totals if is_total else ranking.scores[measure]
    figures = np.column_stack([scores, comparison.intervals[measure]])[order]
    merits = -scores[order] if lower_is_better else scores[order]
    p = comparison.p[measure][np.ix_(order, order)]
    labels, groups = [ranking.labels[s] for s in order], comparison.groups(measure)

    rows = [
        [label, " ".join(groups[s]), *(f"{x:.3f}" if is_total else figure(measure, x) for x in xs)]
        for label, s, xs in zip(labels, order, figures, strict=True)
    ]
    p_rows = [
        [label, *("" if i == j else _p(value) for j, value in enumerate(p[i].tolist()))]
        for i, label in enumerate(labels)
    ]
    axis = axis_for(figures)
    return Standing(
        title,
        lower_is_better,
        Table(["system", "group", title, "low", "high"], rows, text_columns=(0, 1)),
        axis,
        places=axis.places(figures).tolist(),
        near_best=(p[merits.argmax()] >= ALPHA).tolist(),
        p_table=Table(["system", *labels], p_rows),
        leads=(np.sign(merits[:, None] - merits) * (p < ALPHA)).astype(int).tolist(),
    )


def _p(value: float) -> str:
    """A value below ALPHA is never rounded up to it."""
    if value < 0.001:
        return "<0.001"
    return f"{min(value, ALPHA - 0.001) if value < ALPHA else value:.3f}"
