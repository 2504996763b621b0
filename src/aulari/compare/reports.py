"""A ranking or a comparison as tables and as JSON objects, the best system first."""

from typing import Any, NamedTuple

from aulari.compare.bootstrap import ALPHA
from aulari.compare.comparison import SPOKEN_WORDS_A_MINUTE, Comparison
from aulari.compare.ranking import TOTAL, Ranking, scaled
from aulari.evaluate import METRICS
from aulari.evaluate.reports import figure
from aulari.text.tables import Table


class Exhibit(NamedTuple):
    """A table with its title and notes. Its first column of text names the systems."""

    name: str
    title: str
    table: Table
    notes: list[str]
    """Each is a term, a colon and what it means."""


def ranking_objects(ranking: Ranking) -> list[dict[str, Any]]:
    shares = {f"scaled_{name}": scaled(name, scores) for name, scores in ranking.summed.items()}
    columns = ranking.scores | shares | {TOTAL: ranking.totals}
    return [
        {
            "system": ranking.names[system],
            **{key: float(values[system]) for key, values in columns.items()},
            "rank": int(ranking.ranks[system]),
            "signature": ranking.signature,
        }
        for system in ranking.order
    ]


def comparison_objects(comparison: Comparison) -> list[dict[str, Any]]:
    ranking, groups, hours = comparison.ranking, comparison.groups(), comparison.review_hours
    return [
        ranked
        | ({"review_hours": hours[system]} if hours else {})
        | {
            "groups": groups[system],
            "intervals": {key: ends[system].tolist() for key, ends in comparison.intervals.items()},
            "p": {
                key: {ranking.names[o]: float(p[system, o]) for o in ranking.order if o != system}
                for key, p in comparison.p.items()
            },
        }
        for system, ranked in zip(ranking.order, ranking_objects(ranking), strict=True)
    ]


def ranking_table(ranking: Ranking) -> Table:
    """The scores, their scaled values and the total."""
    columns = {METRICS[m].title: [figure(m, x) for x in xs] for m, xs in ranking.scores.items()}
    for name, scores in ranking.summed.items():
        columns[f"scaled {METRICS[name].title}"] = [f"{x:.3f}" for x in scaled(name, scores)]
    return ranked_table(ranking, columns, text_columns=(1,))


def comparison_table(comparison: Comparison, *, apart: bool = False) -> Table:
    """Each score ± half its interval or, for a spreadsheet, with the interval's ends `apart`."""
    ranking = comparison.ranking
    columns = {"group": list(map(" ".join, comparison.groups()))}
    for name, scores in ranking.scores.items():
        title, (lows, highs) = METRICS[name].title, comparison.intervals[name].T
        if apart:
            parts = {title: scores, f"{title} low": lows, f"{title} high": highs}
            columns |= {key: [figure(name, x) for x in xs] for key, xs in parts.items()}
        else:
            halves = zip(scores, (highs - lows) / 2, strict=True)
            columns[title] = [f"{figure(name, x)} ± {half:.2f}" for x, half in halves]
    if comparison.review_hours:
        columns["review h"] = [f"{hours:.2f}" for hours in comparison.review_hours]
    return ranked_table(ranking, columns, text_columns=(1, 3))


def notes(comparison: Comparison) -> list[str]:
    """How to read `comparison_table`."""
    lines = [
        "total: BLEU, NIST, WER and PER, each scaled from the worst system (0) to the best (1).",
        f"group: totals that share a letter cannot be told apart (paired bootstrap, p ≥ {ALPHA}).",
        f"±: half the {1 - ALPHA:.0%} interval, from {comparison.resamples:,} resamples.",
    ]
    if comparison.review_hours:
        lines.append(
            f"review h: predicted from {comparison.review_measure.upper()}, for this text as "
            f"{duration(comparison.spoken_hours)} of speech at {SPOKEN_WORDS_A_MINUTE} "
            "words a minute."
        )
    return lines


def duration(hours: float) -> str:
    if hours >= 1.5:
        return f"{hours:,.{0 if hours >= 100 else 1}f} hours"
    count, unit = (60 * hours, "minute") if 60 * hours >= 1.5 else (3600 * hours, "second")
    return f"{round(count)} {unit}{'' if round(count) == 1 else 's'}"


def ranked_table(
    ranking: Ranking, columns: dict[str, list[str]], text_columns: tuple[int, ...]
) -> Table:
    first = {
        "rank": list(map(str, ranking.ranks)),
        "system": ranking.labels,
        TOTAL: [f"{total:.3f}" for total in ranking.totals],
    }
    columns = first | columns
    rows = [[cells[system] for cells in columns.values()] for system in ranking.order]
    return Table(list(columns), rows, text_columns)
