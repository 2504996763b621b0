"""The sheets of an XLSX workbook, as lines of cells like those of a CSV file."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape

from aulari.corpus.delimited import CELL_BORDER, Sheet, one_line
from aulari.documents.package import MAX_XML_BYTES, Kind, damaged, open_archive, unpacking
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.text.files import BYTES_IN_A_PIECE, MAX_BYTES, read_bytes
from aulari.text.xml import stream_units

MAX_ROWS = 1_048_576
MAX_CHARACTERS_IN_A_CELL = 32_767
"""Both are Excel's own limits."""
MAX_CELLS = 30_000_000
"""Empty ones to the left of others count."""
MAX_CHARACTERS = MAX_BYTES // 4

_EXCEL = Kind("an Excel", "XLSX")
# openpyxl has no exception of its own for a part that is wrong.
_WRONG = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, SyntaxError, OSError)
_IS_PERCENT = re.compile(r'(?:"[^"]*"|[\\_*].|[^"\\_*%])*+%').match
"""Of a cell's format. A sign in quotation marks is only text."""


def read_workbook(path: str | Path, *, as_figures: bool) -> list[Sheet]:
    """The sheets that are shown and not empty."""
    file = io.BytesIO(read_bytes(path))
    open_archive(file, path, _EXCEL)
    with unpacking(path, _EXCEL), warnings.catch_warnings(action="ignore"):
        try:
            return list(_Reader(path, as_figures).sheets(_worksheets(file, path)))
        except _WRONG as error:
            cause = error.__cause__ or error
            raise damaged(path, _EXCEL, str(cause).partition("\n")[0][:100]) from None


def _worksheets(file: IO[bytes], path: str | Path) -> list[Any]:
    """As `openpyxl.load_workbook`, through an archive that checks what it hands out."""
    book = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    book.archive = _CheckedArchive(file, path)
    book.read_chartsheet = book.read_properties = book.read_custom = lambda *_: None
    book.read()
    if any(part.target not in book.valid_files for _, part in book.parser.find_sheets()):
        raise damaged(path, _EXCEL, "a sheet is missing")
    if not book.wb.worksheets:
        raise damaged(path, _EXCEL, "it has no sheet, or is saved as Strict Open XML")
    return list(book.wb.worksheets)


class _CheckedArchive(zipfile.ZipFile):
    """openpyxl would expand entities, and would take a formula with no value for an empty cell."""

    def __init__(self, file: IO[bytes], path: str | Path) -> None:
        super().__init__(file)
        self.path = path
        self.checked: set[str] = set()

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """Only the sheets and their strings are streamed."""
        if self.getinfo(name).file_size > MAX_XML_BYTES:
            raise damaged(self.path, _EXCEL, f"{name} has over {MAX_XML_BYTES >> 20} MiB")
        return super().read(name, pwd)

    def open(self, name: Any, *more: Any, **options: Any) -> IO[bytes]:
        if name not in self.checked:
            with super().open(name) as part:
                self.check(part, f"{self.path}, {name}")
            self.checked.add(name)
        return super().open(name, *more, **options)

    @staticmethod
    def check(part: IO[bytes], name: str) -> None:
        uncomputed = 0
        for row in stream_units(iter(partial(part.read, BYTES_IN_A_PIECE), b""), name, ["row"]):
            for formula in row.iter(row.tag.removesuffix("row") + "f"):
                value, cell = formula.getnext(), next(formula.iterancestors())
                uncomputed += value is None or not (value.text or cell.get("t") == "str")
        if uncomputed:
            progress.warn(
                f"{name}: {uncomputed:,} formulas were never computed, so their cells are empty. "
                "Open the workbook in a spreadsheet program and save it again."
            )


class _Reader:
    def __init__(self, path: str | Path, as_figures: bool) -> None:
        self.path, self.as_figures = path, as_figures
        self.cells = self.characters = 0

    def sheets(self, worksheets: list[Any]) -> Iterator[Sheet]:
        for sheet in worksheets:
            name = f"{self.path}, sheet {sheet.title!r}" if worksheets[1:] else str(self.path)
            if sheet.sheet_state != "visible":
                progress.remark(f"{name} is hidden, and is left out.")
            elif any(rows := list(self.rows(sheet, name))):
                yield Sheet(name, self.lines(rows), [CELL_BORDER])

    def rows(self, sheet: Any, name: str) -> Iterator[dict[int, str]]:
        """The filled cells of each row, by column."""
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for line, row in enumerate(sheet.iter_rows(), 1):
            cells = {
                column: text
                for column, cell in enumerate(row)
                if cell.value is not None and (text := self.text(cell))
            }
            length = sum(map(len, cells.values()))
            if length and max(map(len, cells.values())) > MAX_CHARACTERS_IN_A_CELL:
                raise InputError(
                    f"{name}, line {line:,}: a cell has over {MAX_CHARACTERS_IN_A_CELL:,} "
                    "characters. Split it."
                )
            self.cells += len(row)
            self.characters += length
            self.check_size(line, self.cells)
            yield cells

    def check_size(self, rows: int, cells: int) -> None:
        if rows > MAX_ROWS or cells > MAX_CELLS or self.characters > MAX_CHARACTERS:
            raise InputError(
                f"{self.path} has over {MAX_ROWS:,} rows in a sheet, {MAX_CELLS:,} cells or "
                f"{MAX_CHARACTERS:,} characters. Delete what is unused, or split it."
            )

    def text(self, cell: Any) -> str:
        value = cell.value
        if isinstance(value, str):
            if cell.data_type == "e":  # An error such as #N/A.
                return ""
            value = unescape(value) if "_x" in value else value
            return one_line(value.replace("\r", "\n").replace(CELL_BORDER, ""))
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, int | float):
            return self.number(value, bool(_IS_PERCENT(cell.number_format)))
        is_a_day = isinstance(value, datetime) and value.time() == time()
        return str(value.date() if is_a_day else value)

    def number(self, value: float, is_percent: bool) -> str:
        """With the 15 digits that a spreadsheet keeps."""
        digits = f"{value * 100 if is_percent else value:.15g}"
        if self.as_figures and re.search(r"\.\d{3}$", digits):
            digits += "0"  # So that nobody takes the point for a mark between thousands.
        return digits + "%" * is_percent

    def lines(self, rows: list[dict[int, str]]) -> list[str]:
        """One for each row, without the columns that are empty throughout."""
        columns = sorted({column for row in rows for column in row})
        self.check_size(len(rows), len(columns) * sum(map(bool, rows)))
        text = io.StringIO()
        writer = csv.writer(text, delimiter=CELL_BORDER, lineterminator="\n")
        writer.writerows([row.get(column, "") for column in columns] if row else [] for row in rows)
        return text.getvalue().split("\n")[:-1]
