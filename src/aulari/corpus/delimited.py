"""The lines of a TSV or CSV file, or of a workbook's sheets, as rows of cells.

A CSV file follows RFC 4180. A TSV file is of one of two kinds, and only its content tells which:
corpus tools write quotation marks as plain text, and spreadsheets quote as they do in CSV.
"""

import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.text.files import display_name, plain_suffix, read_lines

WORKBOOKS = (".xlsx", ".xlsm")
CELL_BORDER = "\x1f"
"""The separator in the lines of a workbook, which no cell holds."""
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}
LINES_ABOVE_A_HEADER = 30
_ROWS_THAT_SHOW_A_HABIT = 3

Read = TypeVar("Read")


class Row(NamedTuple):
    line: int
    """The number, in its file, of the line on which the row starts."""
    cells: list[str]


class Sheet(NamedTuple):
    """A text file, or one sheet of a workbook."""

    name: str
    """What a message calls it."""
    lines: list[str]
    separators: list[str]
    """Those that may divide its cells."""


def read_sheets(path: str | Path, *, as_figures: bool = False) -> list[Sheet]:
    """At least one, perhaps empty. With `as_figures`, a workbook's 1.234 is written 1.2340."""
    if plain_suffix(path) in WORKBOOKS:
        from aulari.corpus.workbooks import read_workbook

        return read_workbook(path, as_figures=as_figures) or [Sheet(str(path), [], [CELL_BORDER])]
    lines = read_lines(path)
    return [Sheet(display_name(path), lines, _possible_separators(lines))]


def _possible_separators(lines: list[str]) -> list[str]:
    """The separator that a first line `sep=;` declares, else all. That line is made empty."""
    if lines and (declared := re.fullmatch(r'"?sep=([^\w"])"?[,;\s]*', lines[0], re.IGNORECASE)):
        lines[0] = ""
        return [declared[1]]
    return list(_SEPARATORS)


def read_each(sheets: list[Sheet], read: Callable[[Sheet], Read]) -> list[Read]:
    """What `read` makes of the sheets that it takes. It must take one at least."""
    results, refusals = [], []
    for sheet in sheets:
        try:
            results.append(read(sheet))
        except InputError as error:
            refusals.append(error)
    if not results:
        raise refusals[0]
    for refusal in refusals:
        progress.warn(f"A sheet is left out. {refusal}")
    return results


def with_a_header(sheets: list[Sheet], has_header: Callable[[Sheet], object]) -> list[Sheet]:
    """The sheets that have a header. Beside those, the others are notes or figures."""
    headed = [sheet for sheet in sheets if has_header(sheet)] if sheets[1:] else []
    for sheet in sheets:
        if headed and sheet not in headed:
            progress.warn(f"{sheet.name} is left out, as no header names its columns.")
    return headed


def name_separators(separators: list[str]) -> str:
    """`tabs or commas`, for a message."""
    names = {**_SEPARATORS, CELL_BORDER: "cell borders"}
    return " or ".join(names.get(mark, repr(mark)) for mark in separators)


def filled_rows(lines: Sequence[str], start: int, separator: str, name: str) -> list[Row]:
    """The rows that are not empty, from `lines[start]` on. A title above gets a remark."""
    if any(map(str.strip, lines[:start])):
        progress.remark(f"{name}: the table starts on line {start + 1}.")
    rows = split_rows(lines[start:], separator, name, first_line=start + 1)
    return [row for row in rows if any(map(str.strip, row.cells))]


def one_line(cell: str) -> str:
    """A cell without outer spaces, and with spaces for its line breaks."""
    if "\n" in cell:
        return " ".join(filter(None, map(str.strip, cell.split("\n"))))
    return cell.strip()


def split_line(line: str, separator: str) -> list[str]:
    """A first look at the cells of one line, which forgives any fault in its quoting."""
    start = line[: csv.field_size_limit()]
    return next(csv.reader([start], delimiter=separator, skipinitialspace=True))


def split_rows(lines: Sequence[str], separator: str, name: str, first_line: int) -> list[Row]:
    """Every row of `lines`, which start at line `first_line` of the file `name`."""
    if separator != "\t":
        return _quoted_rows(lines, separator, name, first_line)
    plain = [Row(number, line.split("\t")) for number, line in enumerate(lines, first_line)]
    if not any(line.startswith('"') or '\t"' in line for line in lines):
        return plain
    try:
        quoted = _quoted_rows(lines, separator, name, first_line)
    except InputError:
        return plain
    if any("\n" in cell or "\t" in cell for row in quoted for cell in row.cells):
        return quoted if _quotes_join_cells(plain, quoted, name) else plain
    return quoted if _quotes_wrap_cells(plain, quoted, name) else plain


def _quoted_rows(lines: Sequence[str], separator: str, name: str, first_line: int) -> list[Row]:
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=separator,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    rows = []
    line = first_line
    try:
        for cells in reader:
            rows.append(Row(line, cells or [""]))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line:,}: a quotation mark opens a cell but does not close it, or the "
            f"cell is too long ({error}). Put the whole cell in quotation marks, and double those "
            "inside it."
        ) from None
    return rows


def _quotes_join_cells(plain: list[Row], quoted: list[Row], name: str) -> bool:
    """Whether quotation marks around tabs or line breaks make one cell, or are only text."""
    is_even = len({len(row.cells) for row in plain if "".join(row.cells).strip()}) == 1
    if is_even and not any('""' in cell for row in plain for cell in row.cells):
        return False
    for row in quoted:
        if any("\n" in cell and "\t" in cell for cell in row.cells):
            raise InputError(
                f"{name}, line {row.line:,}: a quotation mark here may be text, or may open a cell "
                "that takes in the next lines. Save the table as CSV, or remove the mark."
            )
    return True


def _quotes_wrap_cells(plain: list[Row], quoted: list[Row], name: str) -> bool:
    """Whether the cells in quotation marks are just those that a spreadsheet would quote."""
    # A program that quotes all text may leave its header bare.
    skipped = 1 if len(plain) > _ROWS_THAT_SHOW_A_HABIT and '"' not in plain[0].cells[0] else 0
    wrapped: list[str] = []
    bare: list[str] = []
    for written, read in zip(plain[skipped:], quoted[skipped:], strict=True):
        for written_cell, cell in zip(written.cells, read.cells, strict=True):
            (bare if written_cell == cell else wrapped).append(cell)
    bare_text = "".join(bare)
    if '"' in bare_text:
        return False
    if any('"' in cell for cell in wrapped) or not any(map(str.isalpha, bare_text)):
        return True
    # Excel quotes the cells that hold its list separator, even between tabs.
    if any(mark not in bare_text and all(mark in cell for cell in wrapped) for mark in ",;"):
        progress.warn(
            f"{name}: the quotation marks around whole cells look like a spreadsheet's, and are "
            "left out. If they are text, save the table as CSV."
        )
        return True
    return False
