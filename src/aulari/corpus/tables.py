"""Sentence pairs from TSV, CSV or XLSX: finding a table's header, separator and two columns."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.delimited import (
    LINES_ABOVE_A_HEADER,
    Row,
    Sheet,
    filled_rows,
    name_separators,
    one_line,
    read_each,
    read_sheets,
    split_line,
    with_a_header,
)
from aulari.corpus.errors import LanguageLacking
from aulari.corpus.labels import Label, candidates, label_of_code, label_of_heading
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.text.files import plain_name, plain_suffix

_LINES_IN_A_SAMPLE = 1000


class _Table(NamedTuple):
    """A file or a sheet of it, and the languages that are wanted from it."""

    path: str | Path
    name: str
    source: str
    target: str

    def error(self, line: int, problem: str, kind: type[InputError] = InputError) -> InputError:
        return kind(f"{self.name}, line {line:,}: {problem}")

    def sides(self, labels: list[Label]) -> tuple[list[int], list[int]]:
        return candidates(labels, self.source, "source"), candidates(labels, self.target, "target")

    @property
    def add_a_header(self) -> str:
        return (
            f"Put a header row on top that names the two columns {self.source} and {self.target}."
        )


def read_table(path: str | Path, source: str, target: str) -> tuple[list[str], list[str]]:
    """The source and the target column of a table, without its title, header and empty rows."""

    def table(sheet: Sheet) -> _Table:
        return _Table(path, sheet.name, source, target)

    def read(sheet: Sheet) -> tuple[list[str], list[str]]:
        return _read_sheet(table(sheet), sheet.lines, sheet.separators)

    sheets = read_sheets(path)
    headed = with_a_header(sheets, lambda one: _find_header(table(one), one.lines, one.separators))
    (sources, targets), *others = map(read, headed) if headed else read_each(sheets, read)
    for more_sources, more_targets in others:
        sources += more_sources
        targets += more_targets
    return sources, targets


def _read_sheet(
    table: _Table, lines: list[str], separators: list[str]
) -> tuple[list[str], list[str]]:
    if not any(map(str.strip, lines)):
        return [], []

    header = _find_header(table, lines, separators)
    start, separator = header or _find_bare_table(table, lines, separators)
    rows = filled_rows(lines, start, separator, table.name)
    if header:
        headings = rows[0]
        rows = [row for row in rows if row.cells != headings.cells]  # Joined exports repeat it.
        columns = _columns_by_heading(table, headings, rows)
        _check_widths(table, rows, len(headings.cells), needed=max(columns) + 1)
        if rows and all(rows[0].cells[column] == headings.cells[column] for column in columns):
            raise table.error(
                headings.line,
                "the languages are named in every row, but not the columns that hold the text. "
                + table.add_a_header,
            )
    else:
        columns = _columns_by_order(table, rows)
    sources, targets = ([one_line(row.cells[column]) for row in rows] for column in columns)
    return sources, targets


def _find_header(table: _Table, lines: list[str], separators: list[str]) -> tuple[int, str] | None:
    """The index and the separator of the line near the top that names both sides."""
    for index, line in enumerate(lines[:LINES_ABOVE_A_HEADER]):
        for separator in separators:
            if _names_both_sides(table, line, separator):
                # Under `source,target` may come `es,eu`; in a column of codes, it would go on.
                below = [
                    _names_both_sides(table, x, separator) for x in lines[index + 1 : index + 3]
                ]
                return index + (below == [True, False]), separator
    return None


def _names_both_sides(table: _Table, line: str, separator: str) -> bool:
    labels = list(map(label_of_heading, split_line(line, separator)))
    sources, targets = table.sides(labels)
    return bool(sources and targets) and len({labels[column] for column in sources + targets}) > 1


def _find_bare_table(table: _Table, lines: list[str], separators: list[str]) -> tuple[int, str]:
    """The index of the first line, and the separator, of a table that has no header."""
    sample = [line for line in lines[:_LINES_IN_A_SAMPLE] if line.strip()]
    suffix, has_tabs = plain_suffix(table.path), any("\t" in line for line in sample)
    # Only a name that promises a table allows commas, or else prose would pass for one.
    if len(separators) > 1 and suffix != ".csv" and (has_tabs or suffix != ".tsv"):
        separators = ["\t"]

    def fit(separator: str) -> tuple[int, int]:
        rows = [split_line(line, separator) for line in sample]
        several = [cells for cells in rows if len(cells) > 1]
        return len(several), sum(not "".join(cells[2:]).strip() for cells in several)

    fits = {separator: fit(separator) for separator in separators}
    best = [separator for separator in separators if fits[separator] == max(fits.values())]
    start = _length_of_title(lines, best[0])
    if not fits[best[0]][0]:
        marks = name_separators(separators)
        raise table.error(
            start + 1,
            f"there is only one column, as no {marks} divide the lines. A corpus needs a column "
            "for each language, or a file for each.",
        )
    if best == [";", ","]:
        raise table.error(
            start + 1, f"either semicolons or commas may divide the columns. {table.add_a_header}"
        )
    return start, best[0]


def _length_of_title(lines: list[str], separator: str) -> int:
    """With no header to go by, a title is lines of one cell each with an empty row below."""
    length = 0
    for index, line in enumerate(lines[:LINES_ABOVE_A_HEADER]):
        filled = [bool(cell.strip()) for cell in split_line(line, separator)]
        if any(filled[1:]) or line.count('"') % 2:  # An open quotation mark: the row goes on.
            return length
        if not any(filled):
            length = index + 1
    return 0


def _columns_by_heading(table: _Table, headings: Row, rows: list[Row]) -> tuple[int, int]:
    labels = list(map(label_of_heading, headings.cells))
    # Columns such as `sourceLang` say which way the `source` and `target` columns run.
    languages = {
        label.role: _language_in_column(table, rows, column)
        for column, label in enumerate(labels)
        if label.holds_codes and label.role
    }
    for column, label in enumerate(labels):
        if label.role in languages and not label.holds_codes:
            labels[column] = label._replace(language=label.language or languages[label.role])

    sides = table.sides(labels)
    for language, columns in zip((table.source, table.target), sides, strict=True):
        if not columns:
            held = " and ".join(filter(None, languages.values()))
            raise table.error(
                headings.line,
                f"the table holds {held}, not {language}. Check --from and --to.",
                LanguageLacking,
            )
        if len(columns) > 1:
            names = " and ".join(repr(headings.cells[column]) for column in columns)
            raise table.error(
                headings.line,
                f"the columns {names} could each hold {language}. Rename all but one.",
            )
    return sides[0][0], sides[1][0]


def _language_in_column(table: _Table, rows: list[Row], column: int) -> str | None:
    first_lines: dict[str, int] = {}
    for row in rows:
        if column < len(row.cells):
            first_lines.setdefault(row.cells[column], row.line)
    found = None
    for cell, line in first_lines.items():
        language = label_of_heading(cell).language
        if found and language and base_language(language) != base_language(found):
            raise table.error(
                line, f"the language changes from {found} to {language}. Keep one pair in a file."
            )
        found = found or language
    return found


def _columns_by_order(table: _Table, rows: list[Row]) -> tuple[int, int]:
    """The source comes first, unless the file's name (`news.eu-es.tsv`) says the opposite."""
    if rows:
        _refuse_other_header(table, rows[0])
    _check_widths(table, rows, width=2, needed=2)
    words = re.split(r"[\W_]", plain_name(table.path))[:-1]
    named = [label.language for label in map(label_of_code, words)]
    backwards = [base_language(table.target), base_language(table.source)]
    is_reversed = len(set(backwards)) == 2 and any(
        named[i : i + 2] == backwards for i in range(len(named))
    )
    first, second = (table.target, table.source) if is_reversed else (table.source, table.target)
    progress.remark(f"{table.name} has no header: its columns are taken as {first}, then {second}.")
    return (1, 0) if is_reversed else (0, 1)


def _refuse_other_header(table: _Table, row: Row) -> None:
    """Stops at a first row that names other languages, or only one side."""
    labels = list(map(label_of_heading, row.cells))
    languages = [base_language(label.language) for label in labels if label.language]
    if len(languages) == 2 and languages[0] == languages[1]:
        return  # The name of a language beside its translation is a pair like any other.
    # Very many short words are also the three-letter code of some language.
    well_known = [language for language in languages if len(language) == 2]
    by_language = [Label(label.language) for label in labels]
    if len(well_known) > 1 or any(table.sides(by_language)):
        names = ", ".join(repr(cell) for cell in row.cells[:8] if cell)
        raise table.error(
            row.line,
            f"this looks like a header ({names}), but it does not name both {table.source} and "
            f"{table.target}. Check --from and --to, or give the table a header that names them.",
            LanguageLacking,
        )


def _check_widths(table: _Table, rows: list[Row], width: int, needed: int) -> None:
    """Stops at a row whose cells may have slipped into other columns."""
    lengths = Counter(len(row.cells) for row in rows)
    usual = max(lengths, key=lengths.__getitem__, default=width)
    for line, cells in rows:
        if len(cells) < needed:
            raise table.error(
                line,
                f"the row ends after {len(cells)} of {width} columns. Add the missing separator, "
                "or put a cell that has a line break in quotation marks.",
            )
        # Past a column that is often empty, even an empty cell too many may be a slip.
        if len(cells) > width and (
            "".join(cells[width:]).strip() or 2 < width <= usual < len(cells)
        ):
            raise table.error(
                line,
                f"the row has {len(cells)} cells, not {width}. Put a cell that holds the separator "
                "in quotation marks, or give the table a header row that names every column, "
                f"{table.source} and {table.target} among them.",
            )
