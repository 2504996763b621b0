"""The tables that say where systems go wrong: by length, by article, by frequency, by word."""

from typing import NamedTuple

import numpy as np

from aulari.compare.breakdown import Parts, bucket_labels, by_article, by_length
from aulari.compare.comparison import Comparison
from aulari.compare.errors import FREQUENCIES, Analysis, words_by_frequency
from aulari.compare.page.plots import Axis, axis_for, shades
from aulari.compare.wording import Wording
from aulari.evaluate import METRICS
from aulari.runtime.arrays import Float64Array, Int64Array
from aulari.text.tables import Table

MAX_ARTICLES = 1000
MAX_ARTICLE_SCORES = 20_000
"""For one measure. With many systems, fewer articles have a row of their own."""


class Grid(NamedTuple):
    """A figure for each system, best first, and each part of the test set."""

    title: str
    lower_is_better: bool
    systems: list[str]
    parts: list[str]
    unit: str
    sizes: Int64Array
    """Of each part, in the `unit`."""
    values: Float64Array
    """Shape (systems, parts). NaN where there is nothing to score."""
    decimals: int = 2

    @property
    def axis(self) -> Axis:
        return axis_for(self.values)

    @property
    def heights(self) -> list[list[float | None]]:
        rows = self.axis.places(self.values).tolist()
        return [[None if np.isnan(place) else place for place in row] for row in rows]

    def looks(self, *, turned: bool = False) -> list[list[str]]:
        """The CSS classes of each figure: its shade, and whether it is the best of its part."""
        merits = (-self.values if self.lower_is_better else self.values).round(self.decimals)
        best = np.nanmax(merits, axis=0)
        is_best = (merits == best) & (best > np.nanmin(merits, axis=0))
        looks = np.char.mod("shade%d", shades(merits)) + np.where(is_best, " best", "")
        rows: list[list[str]] = (looks.T if turned else looks).tolist()
        return rows

    def table(self) -> Table:
        """A row for the sizes, then one for each system."""
        rows = [[name, *row] for name, row in zip(self.systems, self._figures(), strict=True)]
        return Table(["system", *self.parts], [[self.unit, *map(str, self.sizes)], *rows])

    def turned_table(self, heading: str) -> Table:
        """A row for each part."""
        rows = zip(self.parts, map(str, self.sizes), *self._figures(), strict=True)
        return Table([heading, self.unit, *self.systems], list(rows))

    def _figures(self) -> list[list[str]]:
        figures = np.char.mod(f"%.{self.decimals}f", self.values)
        rows: list[list[str]] = np.where(np.isnan(self.values), "–", figures).tolist()
        return rows


def length_grids(comparison: Comparison, wording: Wording) -> list[Grid]:
    return _score_grids(comparison, by_length(wording.lengths))


def article_grids(comparison: Comparison) -> list[Grid]:
    campaign = comparison.evaluation.campaign
    most = min(MAX_ARTICLES, MAX_ARTICLE_SCORES // len(campaign.systems))
    return (
        _score_grids(comparison, by_article(campaign.articles, most)) if campaign.articles else []
    )


def frequency_grid(
    comparison: Comparison, wording: Wording, analyses: list[Analysis]
) -> Grid | None:
    """None if there is no word to get right."""
    values = np.stack([analyses[system].f_measures for system in comparison.ranking.order])
    used = np.flatnonzero(~np.isnan(values).all(axis=0))
    if not len(used):
        return None
    labels, sizes = bucket_labels(FREQUENCIES), words_by_frequency(wording)[used]
    parts = [labels[bucket] for bucket in used]
    return Grid("F-measure", False, _ranked(comparison), parts, "words", sizes, values[:, used], 1)


def error_table(analysis: Analysis) -> Table:
    rows = [[each.kind, each.wrong, each.right, str(each.times)] for each in analysis.frequent]
    return Table(["error", "system", "reference", "times"], rows, text_columns=(0, 1, 2))


def _score_grids(comparison: Comparison, parts: Parts) -> list[Grid]:
    return [
        Grid(
            METRICS[name].title,
            METRICS[name].lower_is_better,
            _ranked(comparison),
            parts.labels,
            "sentences",
            parts.sizes,
            parts.scores(comparison.evaluation, name)[comparison.ranking.order],
            METRICS[name].decimals,
        )
        for name in comparison.ranking.scores
    ]


def _ranked(comparison: Comparison) -> list[str]:
    return [comparison.ranking.labels[system] for system in comparison.ranking.order]
