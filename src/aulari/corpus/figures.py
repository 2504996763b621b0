"""A small TSV, CSV or XLSX table of figures, such as scores or timings, as people really save it.

It may have up to `MAX_LINES` lines. A number may have a decimal point or a decimal comma, marks
between its thousands, and a trailing `%`. What could be read in two ways is an error.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path

import numpy as np

from aulari.corpus.delimited import (
    CELL_BORDER,
    LINES_ABOVE_A_HEADER,
    Row,
    Sheet,
    filled_rows,
    name_separators,
    one_line,
    read_sheets,
    split_line,
)
from aulari.runtime import progress
from aulari.runtime.arrays import Float64Array
from aulari.runtime.errors import InputError

MAX_LINES = 200_000

_PERCENT = {"percent", "percentage", "pct"}
_UNITS = {
    **dict.fromkeys(["s", "sec", "secs"], "seconds"),
    **dict.fromkeys(["min", "mins"], "minutes"),
}
_TOTALS = {"total", "totals", "grand total", "sum"}
_MEANS = {"mean", "average", "avg"}
_NO_MARKS = {"\t", CELL_BORDER}
"""Separators that say nothing of the decimal mark."""
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)"
        rf"([{mark}]\d*)?(e[+-]?\d+)?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, other in _OTHER_MARK.items()
}


@dataclass(frozen=True)
class Figures:
    """The rows of a table. Only the columns that are asked for are checked."""

    name: str
    """What a message calls the file."""
    headings: list[str]
    """Every column, in order, in lower case and with `_` between words. An unnamed one is `""`."""
    header: Row
    """The headings as they are written."""
    rows: list[Row]
    separator: str

    def __contains__(self, name: str) -> bool:
        return name in self.headings

    @property
    def lines(self) -> list[int]:
        """The line of the file on which each row starts."""
        return [row.line for row in self.rows]

    def error(self, row_index: int, problem: str) -> InputError:
        return _error(self.name, self.rows[row_index].line, problem)

    def header_error(self, problem: str) -> InputError:
        """An error that lists the headings, and goes on with `problem`."""
        written = ", ".join(_quoted(cell) for cell in self.header.cells[:12] if cell)
        return _error(self.name, self.header.line, f"the header ({written}) {problem}")

    def texts(self, name: str) -> list[str]:
        """The cells of a column, none of them empty. `""` is the first unnamed column."""
        column = self._column(name)
        cells = [row.cells[column] for row in self.rows]
        if not all(cells):
            raise self.error(
                cells.index(""),
                f"the cell in {self._title(name)} is empty. Fill it in, or remove the row.",
            )
        return cells

    def numbers(self, name: str) -> Float64Array:
        """The finite numbers of a column. `23%` is 23."""
        cells = self.texts(name)
        readings = list(map(_readings, cells))
        if not all(readings):
            index = readings.index({})
            raise self.error(
                index,
                f"{_quoted(cells[index])} in {self._title(name)} is not a finite number. "
                "Write one such as 12.5, with no unit, or remove the row.",
            )
        numbers = [next(iter(reading.values())) for reading in readings]
        if doubtful := [i for i, reading in enumerate(readings) if len({*reading.values()}) > 1]:
            mark = self._decimal_mark(name, doubtful)
            for index in doubtful:
                numbers[index] = readings[index][mark]
        if any(cell.endswith("%") for cell in cells):
            self._refuse_fractions(name, numbers)
        return np.array(numbers, np.float64)

    def is_percent(self, name: str) -> bool:
        """Whether the heading or a cell of a column says that it holds percentages."""
        heading = self.header.cells[self._column(name)]
        in_cells = any(cell.endswith("%") for cell in self.texts(name))
        return in_cells or "%" in heading or not _PERCENT.isdisjoint(_words(heading))

    def _column(self, name: str) -> int:
        if name not in self:
            raise self.header_error(f"has no column {name}. Add it, or rename one.")
        if name and self.headings.count(name) > 1:
            raise self.header_error(f"has several columns for {name}. Rename all but one.")
        return self.headings.index(name)

    def _title(self, name: str) -> str:
        column = self._column(name)
        return f"column {_quoted(self.header.cells[column]) if name else column + 1}"

    @cached_property
    def _marks_in_table(self) -> set[str]:
        return _proven_marks(cell for row in self.rows for cell in row.cells)

    def _decimal_mark(self, name: str, doubtful: list[int]) -> str:
        """The decimal mark of a column that has cells such as `1,234`, from the cells around."""
        cells = self.texts(name)
        written = "," if "," in cells[doubtful[0]] else "."
        other = _OTHER_MARK[written]
        marks = _proven_marks(cells) or self._marks_in_table
        # Beside `850` or `1,234.5`, the cell `1,234` may well be in the thousands.
        has_hundreds = any(re.fullmatch(r"\d{3}|.*[.,].*[.,].*", cell) for cell in cells)
        if all(written in cells[index] for index in doubtful):
            if marks == {written}:
                return written
            if marks == {other} and has_hundreds:
                return other
            is_usual = self.separator == "," or (self.separator in _NO_MARKS and not has_hundreds)
            if not marks and written == "." and is_usual:
                return written
        cell = cells[doubtful[0]]
        whole, decimal = _bare(cell).replace(written, ""), _bare(cell) + "0"
        raise self.error(
            doubtful[0],
            f"in {_quoted(cell)} in {self._title(name)}, the mark may set off thousands or "
            f"decimals. Write {whole} or {decimal}, and use one decimal mark in the whole table.",
        )

    def _refuse_fractions(self, name: str, numbers: list[float]) -> None:
        for index, cell in enumerate(self.texts(name)):
            if 0 < numbers[index] <= 1 and not cell.endswith("%"):
                raise self.error(
                    index,
                    f"{_quoted(cell)} in {self._title(name)} may be a fraction or, like other "
                    "cells there, a percentage. Write it as a percentage, with its % sign.",
                )


def read_figures(path: str | Path, known: Collection[str]) -> Figures:
    """The table in `path`, whose header is the row near the top that names the most of `known`.

    The names in `known` are in lower case, with `_` between words. There is at least one row.
    """
    sheets = read_sheets(path, as_figures=True)
    sheet = sheets[0]
    if sheets[1:]:
        sheet = max(sheets, key=lambda one: max(_merit(one, known, at)[0] for at in _top(one)))
        progress.warn(f"Only {sheet.name} is read. For another sheet, save it by itself.")
    name, lines, _ = sheet
    if len(lines) > MAX_LINES:
        raise InputError(f"{name} has over {MAX_LINES:,} lines. Give a smaller table.")
    lines = ["" if line.startswith("```") else line for line in lines]  # Pasted from Markdown.
    start, separator = _find_header(sheet._replace(lines=lines), known)
    header, *rows = (
        Row(line, [unicodedata.normalize("NFC", one_line(cell)) for cell in cells])
        for line, cells in filled_rows(lines, start, separator, name)
    )
    headings = _headings(header.cells, known)
    # Joined exports repeat the header.
    folded = "".join(header.cells).casefold()
    rows = [row for row in rows if "".join(row.cells).casefold() != folded]
    rows = _without_footer(name, rows)
    if not rows:
        raise _error(name, header.line, "there are no rows below the header. Add the figures.")
    needed = max((i + 1 for i, heading in enumerate(headings) if heading in known), default=0)
    return Figures(name, headings, header, _even(name, rows, len(headings), needed), separator)


def _find_header(sheet: Sheet, known: Collection[str]) -> tuple[int, str]:
    """The index and the separator of the header."""
    name, lines, separators = sheet
    if not any(map(str.strip, lines)):
        raise InputError(f"{name} is empty. Give a table with a header row and figures below it.")
    best = max(_top(sheet), key=partial(_merit, sheet, known))
    if not _merit(sheet, known, best)[0]:
        raise InputError(
            f"{name} has no header in its first {LINES_ABOVE_A_HEADER} lines. Put a row on top "
            f"that names the columns ({', '.join(sorted(filter(None, known)))}), "
            f"with {name_separators(separators)} between them."
        )
    return best


def _top(sheet: Sheet) -> Iterable[tuple[int, str]]:
    return product(range(min(len(sheet.lines), LINES_ABOVE_A_HEADER)), sheet.separators)


def _merit(sheet: Sheet, known: Collection[str], place: tuple[int, str]) -> tuple[int, int, int]:
    headings = _headings(split_line(sheet.lines[place[0]], place[1]), known)
    return len(set(headings).intersection(known)), sum(map(bool, headings)), len(headings)


def _headings(cells: list[str], known: Collection[str]) -> list[str]:
    """`Review (s)` is `review_seconds`, and `WER (test set)` is `wer` if no other column is."""
    by_letters = {name.replace("_", ""): name for name in known}

    def normalised(cell: str) -> str:
        words = [word for word in _words(cell) if word not in _PERCENT]
        words[1:] = [_UNITS.get(word, word) for word in words[1:]]
        return by_letters.get("".join(words), "_".join(words))

    whole = list(map(normalised, cells))
    short = [normalised(re.split(r"[(\[]", cell)[0]) for cell in cells]
    spare = set(known).difference(whole, [""])
    return [b if a not in known and b in spare else a for a, b in zip(whole, short, strict=True)]


def _words(heading: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|\+)+", unicodedata.normalize("NFKC", heading).lower())


def _without_footer(name: str, rows: list[Row]) -> list[Row]:
    """Leaves out, and says so, the totals at the end and the notes set apart from the table."""
    end = len(rows)
    while end > 1 and _is_note(rows[end - 1]):
        end -= 1
    # A lone cell straight below the figures is more likely an unfinished row.
    while end < len(rows) and rows[end].line == rows[end - 1].line + 1:
        end += 1
    while end > 1 and _sums_up(rows[end - 1], rows[: end - 1]):
        end -= 1
    for row in rows[end:]:
        label = _quoted(_label(row))
        progress.warn(f"{name}, line {row.line:,}: {label} looks like a total or a note; left out.")
    return rows[:end]


def _label(row: Row) -> str:
    return next(filter(None, row.cells))


def _sums_up(row: Row, above: list[Row]) -> bool:
    """Whether a row is a total or a mean. A system may be called `average`, so that is checked."""

    def word(row: Row) -> str:
        return _label(row).lower().rstrip(":")

    if word(row) not in _TOTALS | _MEANS or word(row) in map(word, above):
        return False
    if word(row) in _TOTALS:
        return True
    figures = [other.cells for other in above if word(other) not in _TOTALS | _MEANS]
    for *cells, own in zip(*figures, row.cells, strict=False):
        for mark, number in _readings(own).items():
            column = [_readings(cell).get(mark, math.nan) for cell in cells]
            rounding = 10.0 ** -len(_bare(own).partition(mark)[2])
            if column and abs(sum(column) / len(column) - number) < rounding:
                return True
    return False


def _is_note(row: Row) -> bool:
    return not any(row.cells[1:]) and not _readings(row.cells[0])


def _even(name: str, rows: list[Row], width: int, needed: int) -> list[Row]:
    """Rows of `width` cells. Stops at one whose cells may have slipped into other columns."""
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    # Only a last column of remarks may be left off: a missing figure could be any of them.
    least = needed
    for row in rows:
        for column in range(least, min(len(row.cells), width)):
            if _readings(row.cells[column]):
                least = column + 1
    for line, cells in rows:
        if len(cells) < least:
            raise _error(
                name,
                line,
                f"the row ends after {len(cells)} of {width} columns. "
                "Add the missing cell or separator, or remove the row.",
            )
        # An empty cell too many is a slip as well, if it has pushed something into the remarks.
        is_pushed = len(cells) > max(width, usual) and any(cells[needed:])
        if any(cells[width:]) or is_pushed:
            raise _error(
                name,
                line,
                f"the row has {len(cells)} cells, but the header has {width}. Name every column, "
                "and put a cell that holds the separator, such as a decimal comma, in quotation "
                "marks.",
            )
    return [Row(line, (cells + [""] * width)[:width]) for line, cells in rows]


def _readings(cell: str) -> dict[str, float]:
    """The number in a cell, for each decimal mark with which it is a finite number."""
    text = _bare(cell)
    numbers = {
        mark: float(re.sub(f"[{_OTHER_MARK[mark]} '’]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER_BY_DECIMAL_MARK.items()
        if pattern.fullmatch(text)
    }
    return {mark: number for mark, number in numbers.items() if math.isfinite(number)}


def _bare(cell: str) -> str:
    """Without its `%`, and with a plain minus sign and plain spaces."""
    return " ".join(cell.removesuffix("%").replace("−", "-").split())


def _proven_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks without which some cell would be no number."""
    return {mark for found in map(_readings, cells) if len(found) == 1 for mark in found}


def _quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")


def _error(name: str, line: int, problem: str) -> InputError:
    return InputError(f"{name}, line {line:,}: {problem}")
