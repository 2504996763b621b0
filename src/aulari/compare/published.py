"""Ranking systems of which only a table of scores is at hand."""

from pathlib import Path

from aulari.compare.ranking import SUMMED, Ranking
from aulari.corpus.figures import Figures, read_figures
from aulari.evaluate.measures import ALIASES, METRICS
from aulari.runtime import progress
from aulari.runtime.arrays import Float64Array

_NAMES = ("system", "systems", "name", "model", "sistema", "sistemas", "sistemes")
_MEASURES = {name: name for name in METRICS} | ALIASES


def rank_table(path: str | Path) -> Ranking:
    """The table has a row for each system, and a column for each measure."""
    table = read_figures(path, [*_NAMES, *_MEASURES])
    columns = [heading for heading in table.headings if heading in _MEASURES]
    if not columns:
        raise table.header_error(f"names no measure. Name some of {', '.join(METRICS)}.")
    columns.sort(key=lambda column: list(METRICS).index(_MEASURES[column]))
    scores = {_MEASURES[column]: _in_percent(table, column) for column in columns}
    if len(scores) < len(columns):
        raise table.header_error("has several columns for one measure. Rename all but one.")
    summed = SUMMED if set(SUMMED) <= set(scores) else tuple(scores)
    if summed != SUMMED:
        progress.warn(
            f"{table.name} does not have all of {_titles(SUMMED)}, "
            f"so the total is that of {_titles(summed)}."
        )
    signature = f"table|total:{','.join(summed)}"
    return Ranking(_names(table), scores, {name: scores[name] for name in summed}, signature)


def _names(table: Figures) -> list[str]:
    others = [heading for heading in table.headings if heading not in _MEASURES]
    columns = [heading for heading in _NAMES if heading in table] or others[:1]
    if not columns:
        raise table.header_error("has no column for the systems' names. Add one, named system.")
    return table.texts(columns[0])


def _in_percent(table: Figures, column: str) -> Float64Array:
    scores, title = table.numbers(column), METRICS[_MEASURES[column]].title
    if scores.min() < 0:
        raise table.error(int(scores.argmin()), f"{title} cannot be negative. Correct the figure.")
    if column == "nist" or not 0 < scores.max() <= 1 or table.is_percent(column):
        return scores
    progress.remark(f"{table.name}: no {title} is above 1, so they are taken as fractions.")
    return (100 * scores).round(12)


def _titles(metrics: tuple[str, ...]) -> str:
    return ", ".join(METRICS[name].title for name in metrics)
