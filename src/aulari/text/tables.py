"""Tables of results, as aligned text, Markdown, CSV or LaTeX. Names in them stay text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from types import SimpleNamespace
from typing import NamedTuple


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Iterable[Sequence[str]]
    """Gone through twice, so not an iterator."""
    text_columns: tuple[int, ...] = (0,)
    """The others hold figures, and are set to the right."""

    def lines(self, format: str = "text") -> Iterator[str]:
        """The table in one of `FORMATS`. Each line has its end."""
        return (line.rstrip() + "\n" for line in FORMATS[format](self))

    def render(self, format: str = "text") -> str:
        return "".join(self.lines(format))


def _escaped(table: Table, escape: Callable[[str], str]) -> Iterator[list[str]]:
    """The headings, and then the rows."""
    for row in chain([table.headings], table.rows):
        yield [escape(cell if cell.isprintable() else _printable(cell)) for cell in row]


def _printable(cell: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in cell)


def _aligned(table: Table, escape: Callable[[str], str]) -> Iterator[list[str]]:
    widths = [0] * len(table.headings)
    for row in _escaped(table, escape):
        widths = list(map(max, widths, map(len, row)))
    pads = [str.ljust if i in table.text_columns else str.rjust for i in range(len(widths))]
    for row in _escaped(table, escape):
        yield [pads[i](cell, widths[i]) for i, cell in enumerate(row)]


def _text(table: Table) -> Iterable[str]:
    return map("  ".join, _aligned(table, str))


def _markdown(table: Table) -> Iterable[str]:
    rows = _aligned(table, lambda cell: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell))
    headings = next(rows)
    rule = [
        "-" * max(len(heading) - 1, 2) + ("-" if column in table.text_columns else ":")
        for column, heading in enumerate(headings)
    ]
    return (f"| {' | '.join(row)} |" for row in chain([headings, rule], rows))


def _csv(table: Table) -> Iterable[str]:
    import csv

    def inert(cell: str) -> str:
        """A spreadsheet would run a cell that starts like a formula."""
        return "'" + cell if re.match(r"\s*[=+@-](?![\d.]+$)", cell) else cell

    # `writerow` returns whatever `write` does: here, the line.
    return map(csv.writer(SimpleNamespace(write=str)).writerow, _escaped(table, inert))


_LATEX_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # After `\\`, they would be its arguments.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
    | {"±": r"$\pm$", "β": r"$\beta$", "²": "$^2$"}
)


def _latex(table: Table) -> Iterable[str]:
    cells = _aligned(table, lambda cell: cell.translate(_LATEX_ESCAPES))
    rows = (" & ".join(row) + r" \\" for row in cells)
    columns = "".join("l" if i in table.text_columns else "r" for i in range(len(table.headings)))
    top = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", next(rows), r"\hline"]
    return chain(top, rows, [r"\hline", r"\end{tabular}"])


FORMATS: dict[str, Callable[[Table], Iterable[str]]] = {
    "text": _text,
    "markdown": _markdown,
    "csv": _csv,
    "latex": _latex,
}
