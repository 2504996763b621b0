"""Tables of results, as aligned text, Markdown, CSV or LaTeX. Names in them stay text."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: tuple[int, ...] = (0,)
    """The others hold figures, and are set to the right."""

    def render(self, format: str = "text") -> str:
        """The table in one of `FORMATS`, with a line end after its last row."""
        return FORMATS[format](self)


def _aligned(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    """The headings and the rows, with each column's cells padded to one width."""
    rows = [[escape(_printable(cell)) for cell in row] for row in [table.headings, *table.rows]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if i in table.text_columns else str.rjust for i in range(len(widths))]
    return [[pads[i](cell, widths[i]) for i, cell in enumerate(row)] for row in rows]


def _printable(cell: str) -> str:
    return cell if cell.isprintable() else "".join(c if c.isprintable() else " " for c in cell)


def _lines(lines: Iterable[str]) -> str:
    return "".join(line.rstrip() + "\n" for line in lines)


def _text(table: Table) -> str:
    return _lines(map("  ".join, _aligned(table, str)))


def _markdown(table: Table) -> str:
    headings, *rows = _aligned(table, lambda cell: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell))
    rule = [
        "-" * max(len(heading) - 1, 2) + ("-" if column in table.text_columns else ":")
        for column, heading in enumerate(headings)
    ]
    return _lines(f"| {' | '.join(row)} |" for row in [headings, rule, *rows])


def _csv(table: Table) -> str:
    import csv

    def inert(cell: str) -> str:
        """A spreadsheet would run a cell that starts like a formula."""
        return "'" + cell if re.match(r"\s*[=+@-](?![\d.]+$)", cell) else cell

    text = io.StringIO()
    rows = (map(inert, map(_printable, row)) for row in [table.headings, *table.rows])
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


_LATEX_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # After `\\`, they would be its arguments.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
    | {"±": r"$\pm$", "β": r"$\beta$", "²": "$^2$"}
)


def _latex(table: Table) -> str:
    cells = _aligned(table, lambda cell: cell.translate(_LATEX_ESCAPES))
    headings, *rows = (" & ".join(row) + r" \\" for row in cells)
    columns = "".join("l" if i in table.text_columns else "r" for i in range(len(table.headings)))
    start = rf"\begin{{tabular}}{{{columns}}}"
    return _lines([start, r"\hline", headings, r"\hline", *rows, r"\hline", r"\end{tabular}"])


FORMATS: dict[str, Callable[[Table], str]] = {
    "text": _text,
    "markdown": _markdown,
    "csv": _csv,
    "latex": _latex,
}
