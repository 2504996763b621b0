"""Timed reviews, and reading a table of them."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aulari.corpus.figures import Figures, read_figures
from aulari.effort.curves import LARGEST
from aulari.effort.published import FROM_SCRATCH, POOLED, check_measure
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray, Float64Array
from aulari.runtime.errors import InputError

_SECONDS = {"seconds": 1, "minutes": 60}
_COLUMNS = {
    "group",
    "rtf",
    *FROM_SCRATCH,
    *(f"{what}_{unit}" for what in ("review", "media") for unit in _SECONDS),
}
_LARGEST_FRACTION = 1.5  # An error rate may pass 100%.


class Timings(NamedTuple):
    """Review i, of a text with `errors[i]` percent of errors, took `rtfs[i]` times real time."""

    measure: str
    """`wer` or `ter`."""
    errors: Float64Array
    rtfs: Float64Array
    groups: list[str] | None = None
    """Each review's group. None may be called `all`."""

    def by_group(self) -> dict[str, "Timings"]:
        """Each group's reviews, in order of appearance, and last the pooled ones."""
        members: dict[str, list[int]] = {}
        for index, group in enumerate(self.groups or []):
            members.setdefault(group, []).append(index)
        parts = {
            group: Timings(self.measure, self.errors[rows], self.rtfs[rows])
            for group, rows in members.items()
        }
        return parts | {POOLED: self._replace(groups=None)}


def read_timings(
    path: str | Path, measure: str | None = None, *, fractions: bool = False
) -> Timings:
    """The reviews in a table. `measure` picks a column; with `fractions`, 0.23 there is 23%."""
    table = read_figures(path, _COLUMNS)
    measure = measure or _only_measure(table)
    check_measure(measure)
    return Timings(measure, _errors(table, measure, fractions), _rtfs(table), _groups(table))


def group_key(name: str) -> str:
    """Names that differ only in letter case, spaces or invisible characters are one group."""
    letters = unicodedata.normalize("NFKC", name).casefold().replace(" ", "")
    return "".join(filter(str.isprintable, letters))


def _only_measure(table: Figures) -> str:
    measures = [measure for measure in FROM_SCRATCH if measure in table]
    if not measures:
        raise table.header_error("has no column wer or ter. Add one, with error rates in percent.")
    if len(measures) > 1:
        raise table.header_error("has both wer and ter. Choose one with --measure.")
    return measures[0]


def _errors(table: Figures, measure: str, fractions: bool) -> Float64Array:
    errors = _amounts(table, measure)
    if table.is_percent(measure):
        if fractions:
            raise InputError(f"{table.name} marks {measure} as percent. Leave out --fractions.")
    elif fractions:
        _refuse(
            table, errors > 10, f"{measure} is too large for a fraction. Leave out --fractions."
        )
        return errors * 100
    elif 0 < errors.max() <= _LARGEST_FRACTION:
        raise table.error(
            int(errors.argmax()),
            f"the largest {measure} is {errors.max():g}, so the rates may be fractions. If they "
            f"are, add --fractions; if they are percentages, call the column '{measure} (%)'.",
        )
    return errors


def _rtfs(table: Figures) -> Float64Array:
    if "rtf" in table:
        if table.is_percent("rtf"):
            raise table.header_error("gives rtf in percent. Give it as a factor: 4.5, not 450%.")
        rtfs = _amounts(table, "rtf")
    else:
        review, media = _seconds(table, "review"), _seconds(table, "media")
        _refuse(
            table,
            review >= media * LARGEST,
            "the recording has no length, or next to none. Correct it, or remove the row.",
        )
        rtfs = review / media
    if not rtfs.all():
        progress.warn(
            f"{table.name}, line {table.lines[rtfs.argmin()]:,}: a review that took no time is "
            "counted as it stands. If 0 means that it was not timed, remove such rows."
        )
    return rtfs


def _seconds(table: Figures, what: str) -> Float64Array:
    for unit, seconds in _SECONDS.items():
        if f"{what}_{unit}" in table:
            return _amounts(table, f"{what}_{unit}") * seconds
    raise table.header_error(
        f"has no column rtf, and no {what}_seconds to work it out from. "
        "Add rtf, or both review_seconds and media_seconds."
    )


def _amounts(table: Figures, name: str) -> Float64Array:
    values = table.numbers(name)
    _refuse(table, values < 0, f"{name} is negative. Correct it, or remove the row.")
    _refuse(table, values > LARGEST, f"{name} is over {LARGEST:,.0f}. Check its unit.")
    return values


def _refuse(table: Figures, is_wrong: BoolArray, problem: str) -> None:
    if is_wrong.any():
        raise table.error(int(np.argmax(is_wrong)), problem)


def _groups(table: Figures) -> list[str] | None:
    """Each row's group, under the spelling that comes first."""
    if "group" not in table:
        return None
    written = table.texts("group")
    names: dict[str, str] = {}
    for name in dict.fromkeys(written):
        first = names.setdefault(group_key(name), name)
        if first != name:
            progress.remark(f"{table.name}: the group {name!r} is counted with {first!r}.")
    if list(names) == [POOLED]:
        return None
    if POOLED in names:
        own = renamed = names[POOLED]
        while group_key(renamed) in names:
            renamed += " (group)"
        names[POOLED] = renamed
        progress.warn(
            f"{table.name}: the group {own!r} is shown as {renamed!r}, as {POOLED!r} is the "
            "pooled fit."
        )
    return [names[group_key(name)] for name in written]
