"""A glossary's file as tables of terms: finding its separator, its header and its columns."""

import re
from collections import defaultdict
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.delimited import (
    LINES_ABOVE_A_HEADER,
    Row,
    Sheet,
    filled_rows,
    one_line,
    read_each,
    read_sheets,
    split_line,
    with_a_header,
)
from aulari.corpus.labels import Label, candidates, label_of_heading
from aulari.corpus.term_headings import (
    heads_names,
    heads_one_column,
    is_header,
    label_of,
    languages_in_name,
)
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.text.files import display_name, plain_suffix

MAX_LINES = 500_000
MAX_TERM = 500
"""In characters."""

_LINES_IN_A_SAMPLE = 1000
_OTHER_FORMATS = re.compile(r"\.(docx?|html?|json|ods|pdf|po|tbx|xli?f+|xls|xml|ya?ml)")
_TYPED_SEPARATORS = ["|", "="]
_IS_COMMENT = re.compile(r"#+(\s|$)").match
_IS_TITLE = re.compile(r"\b(gloss?ar|terminolog)", re.IGNORECASE).search
_IS_NUMBERING = re.compile(r"[\W\d]*|\w{1,4}[-_]?\d+").fullmatch
_ADD_A_HEADER = "Put a header row on top that names the language of each column, as in `es,en`."


class Entry(NamedTuple):
    line: int
    cells: list[str]
    name: str
    """The one cell that is filled, if it is to stay as it is."""


class TermTable(NamedTuple):
    labels: tuple[Label, ...]
    rows: list[Entry]

    def column(self, language: str, role: str) -> int | None:
        return next(iter(candidates(self.labels, language, role)), None)

    def sides(self, source: str, target: str) -> tuple[int, int] | None:
        first, second = self.column(source, "source"), self.column(target, "target")
        return None if first is None or second is None or first == second else (first, second)

    @property
    def has_unnamed_translations(self) -> bool:
        return Label(role="target") in self.labels and any(
            len(set(row.cells) - {""}) > 1 for row in self.rows
        )


def read_term_tables(path: str | Path) -> list[TermTable]:
    if _OTHER_FORMATS.fullmatch(plain_suffix(path)):
        raise InputError(f"{path} is not CSV, TSV, XLSX or TMX, as a glossary is. Save it as one.")
    if plain_suffix(path) == ".tmx":
        return _read_memory(path)
    sheets = read_sheets(path)
    _check_length(path, sum(len(sheet.lines) for sheet in sheets), "lines")
    read = partial(_read_sheet, path)
    headed = with_a_header(sheets, lambda sheet: _find_header(sheet.lines, sheet.separators))
    found = map(read, headed) if headed else read_each(sheets, read)
    return [table for tables in found for table in tables]


def _check_length(path: str | Path, length: int, of: str) -> None:
    if length > MAX_LINES:
        raise InputError(
            f"{display_name(path)} has over {MAX_LINES:,} {of}. Keep only the terms that you need."
        )


def _check_terms(name: str, line: int, terms: list[str]) -> None:
    if max(map(len, terms)) > MAX_TERM:
        raise InputError(
            f"{name}, line {line:,}: a term has over {MAX_TERM} characters. "
            "Shorten it, or move its explanation to a further column."
        )


def _read_memory(path: str | Path) -> list[TermTable]:
    """A table for each set of languages that the units of a TMX file have."""
    from aulari.corpus.tmx import read_terms
    from aulari.corpus.units import language_of

    tables: dict[tuple[Label, ...], list[Entry]] = defaultdict(list)
    for count, (line, codes, terms) in enumerate(read_terms(path), 1):
        _check_length(path, count, "units")
        _check_terms(str(path), line, terms)
        if terms[1:]:
            tables[tuple(Label(language_of(code)) for code in codes)].append(Entry(line, terms, ""))
    if not tables:
        progress.warn(f"{path} holds no terms.")
    return [TermTable(*table) for table in tables.items()]


def _read_sheet(path: str | Path, sheet: Sheet) -> list[TermTable]:
    name, lines, separators = sheet
    if separators[1:]:
        separators = separators + _TYPED_SEPARATORS
    header = _find_header(lines, separators)
    first = header[0] + 1 if header else 0
    lines[first:] = ["" if _IS_COMMENT(line) else line for line in lines[first:]]
    start, separator = header or (0, _find_separator(path, lines, separators))
    rows = [
        Row(line, list(map(one_line, cells)))
        for line, cells in filled_rows(lines, start, separator, name)
    ]
    if header:
        headings = rows[0].cells
        rows = [row for row in rows if row.cells != headings]  # Joined exports repeat it.
        columns = _columns_by_heading(headings, rows)
    else:
        rows = _without_heading(name, rows)
        columns = _columns_by_order(rows)
    if not rows:
        progress.warn(f"{name} holds no terms.")
    return _tables(path, name, rows, columns)


def _find_header(lines: list[str], separators: list[str]) -> tuple[int, str] | None:
    """Its index and its separator. Below other rows of several cells, an empty row comes first."""
    may_follow = dict.fromkeys(separators, True)
    filled = 0
    for index, line in enumerate(lines[:LINES_ABOVE_A_HEADER]):
        for separator in separators:
            cells = [cell for cell in split_line(line, separator) if cell.strip()]
            if (may_follow[separator] or filled < 4) and cells[1:] and is_header(cells):
                # Under `source,target` may come `es,eu`.
                below = [split_line(x, separator) for x in lines[index + 1 : index + 3]]
                is_named = [all(label_of(c).language for c in x) and is_header(x) for x in below]
                return index + (is_named == [True, False]), separator
            may_follow[separator] = not cells or (may_follow[separator] and not cells[1:])
        filled += bool(line.strip())
    return None


def _find_separator(path: str | Path, lines: list[str], separators: list[str]) -> str:
    """The one that divides the most lines. In a list of names, a comma here and there is text."""
    sample = [line for line in lines if line.strip()][:_LINES_IN_A_SAMPLE]
    promised = "\t;," if plain_suffix(path) == ".csv" else "\t"

    def fit(separator: str) -> tuple[int, int]:
        rows = [split_line(line, separator) for line in sample]
        several = [cells for cells in rows if cells[1:]]
        if separator not in promised and 2 * len(several) < len(sample):
            return 0, 0
        # Prose has a space after its commas and semicolons, and a spreadsheet has none.
        return len(several), -sum(f"{separator} " in line for line in sample if separator in ";,")

    fits = {separator: fit(separator) for separator in separators}
    best = [separator for separator in separators if fits[separator] == max(fits.values())]
    if best == [";", ","]:
        raise InputError(
            f"{display_name(path)}, line {lines.index(sample[0]) + 1:,}: either semicolons or "
            f"commas may divide the columns. {_ADD_A_HEADER}"
        )
    return best[0]


def _without_heading(name: str, rows: list[Row]) -> list[Row]:
    """Any other first row of one cell is a name."""
    if rows and _IS_TITLE(rows[0].cells[0]) and not any(rows[0].cells[1:]):
        rows = rows[1:]
    if not rows or not heads_one_column(rows[0].cells):
        return rows
    line, headings = rows[0]
    if not any(headings[1:]):
        return rows[1:]
    if not heads_names(headings[0]):
        raise InputError(
            f"{name}, line {line:,}: no column holds translations. Add one, or head the first "
            "column `name` to keep its terms as they are."
        )
    return [Row(line, cells[:1]) for line, cells in rows[1:]]


def _columns_by_heading(headings: list[str], rows: list[Row]) -> dict[int, Label]:
    columns = {
        column: label
        for column, label in enumerate(map(label_of, headings))
        # `id` and `no` are Indonesian and Norwegian too.
        if any(label) and not (label.language in ("id", "no") and _numbers_rows(rows, column))
    }
    named = [column for column, label in columns.items() if label.language]
    if len(named) > 1:  # After `es,en`, a `source` is where the term was found.
        return {c: label for c, label in columns.items() if c in named or c < named[0]}
    if named and not any(label.role == "target" for label in columns.values()):
        first = min(columns)
        columns[first] = columns[first]._replace(role="source")
    return columns


def _columns_by_order(rows: list[Row]) -> dict[int, Label]:
    """The term and its translation, after any numbering. The rest are comments."""
    wide = [row for row in rows if any(row.cells[2:])]
    first = int(2 * len(wide) > len(rows) and _numbers_rows(wide, 0))
    columns = {first: Label(role="source"), first + 1: Label(role="target")}
    is_list = not any(_cell(row, first + 1) for row in rows)
    return {first: columns[first]} if is_list else columns


def _numbers_rows(rows: list[Row], column: int) -> bool:
    return all(_IS_NUMBERING(_cell(row, column)) for row in rows if row.cells[1:])


def _tables(
    path: str | Path, name: str, rows: list[Row], columns: dict[int, Label]
) -> list[TermTable]:
    coded = {label.role: column for column, label in columns.items() if label.holds_codes}
    texts = {column: label for column, label in columns.items() if not label.holds_codes}
    is_unnamed = len(texts) == 2 and not any(label.language for label in texts.values())
    by_name = languages_in_name(path) if is_unnamed else [None, None]

    @cache
    def labels(*codes: str) -> tuple[Label, ...]:
        languages: dict[str | None, str | None] = {
            role: label_of_heading(code).language or named
            for role, code, named in zip(("source", "target"), codes, by_name, strict=True)
        }
        return tuple(
            label._replace(language=label.language or languages.get(label.role))
            for label in texts.values()
        )

    tables: dict[tuple[Label, ...], list[Entry]] = defaultdict(list)
    for row in rows:
        cells = [_cell(row, column) for column in texts]
        if len(row.cells) == 1:
            cells[0] = row.cells[0]
        _check_terms(name, row.line, cells)
        codes = (_cell(row, coded[role]) if role in coded else "" for role in ("source", "target"))
        tables[labels(*codes)].append(Entry(row.line, cells, _name(cells, len(row.cells) == 1)))
    return [TermTable(*table) for table in tables.items()]


def _name(cells: list[str], is_alone: bool) -> str:
    """Among many languages, a word in lower case with nothing beside it is just not translated."""
    filled = list(filter(None, cells))
    if len(filled) != 1:
        return ""
    return filled[0] if is_alone or len(cells) <= 2 or not filled[0].islower() else ""


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""
