"""Putting the page together: its figures, its templates, and the styles and scripts it inlines."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from aulari.compare import errors, reports
from aulari.compare.bootstrap import ALPHA
from aulari.compare.comparison import SPOKEN_WORDS_A_MINUTE, Comparison
from aulari.compare.page import grids, sentences, standings
from aulari.compare.reports import Exhibit, duration
from aulari.compare.wording import Wording
from aulari.text.files import open_output
from aulari.text.tables import Table

_FOLDER = Path(__file__).parent
_STYLES = ("base", "tables", "plots", "sentences")
# Each module comes after those that it imports.
_SCRIPTS = ("elements", "pickers", "exports", "sorting", "search", "marking", "sentences", "main")
_EXPORT_FORMATS = ("markdown", "csv", "latex")


def write_page(
    comparison: Comparison, path: str | Path, exhibits: Sequence[Exhibit] = (), title: str = ""
) -> None:
    """Writes the report to `path`, or to standard output for `-`. Exhibits follow the ranking."""
    with open_output(path) as file:
        file.write(render_page(comparison, exhibits, title))


def render_page(comparison: Comparison, exhibits: Sequence[Exhibit] = (), title: str = "") -> str:
    campaign, order = comparison.evaluation.campaign, comparison.ranking.order
    wording = Wording(campaign, comparison.evaluation.settings)
    shown = sentences.choose(wording)
    analyses = list(errors.analyse(wording, shown))
    exports: list[dict[str, str]] = []

    def export(table: Table) -> int:
        """Notes a table for the script to offer, under the number that is returned."""
        exports.append({name: table.render(name) for name in _EXPORT_FORMATS})
        return len(exports) - 1

    style, script = _inlined("styles", _STYLES, ".css"), _inlined("scripts", _SCRIPTS, ".js")
    template = _templates(export=export).get_template("page.html")
    page = template.render(
        comparison=comparison,
        campaign=campaign,
        settings=comparison.evaluation.settings,
        labels=[comparison.ranking.labels[system] for system in order],
        verdict=standings.verdict(comparison),
        ranking=reports.comparison_table(comparison, apart=True),
        readable_ranking=reports.comparison_table(comparison),
        notes=reports.notes(comparison),
        exhibits=exhibits,
        subject=title,
        standings=[standings.standing(comparison, measure) for measure in comparison.p],
        lengths=grids.length_grids(comparison, wording),
        articles=grids.article_grids(comparison),
        frequencies=grids.frequency_grid(comparison, wording, analyses),
        analyses=[(analyses[system], grids.error_table(analyses[system])) for system in order],
        view=sentences.view(comparison, wording, shown, analyses),
        exports=exports,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )
    # UTF-8 has no lone surrogates. One character stands for one, so the edits keep their places.
    return re.sub("[\ud800-\udfff]", "\ufffd", page)


def _templates(**functions: Any) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals |= functions | {
        "ALPHA": ALPHA,
        "SPOKEN_WORDS_A_MINUTE": SPOKEN_WORDS_A_MINUTE,
        "MAX_CHARACTERS": sentences.MAX_CHARACTERS,
    }
    templates.filters |= {"json": _json, "number": "{:,}".format, "duration": duration}
    return templates


def _json(value: object) -> str:
    """Without a `<`, nothing in it can end its script element or start a comment."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def _inlined(folder: str, names: tuple[str, ...], suffix: str) -> str:
    """Files as one. Modules then share a scope, and need not import from each other."""
    text = "\n".join((_FOLDER / folder / (name + suffix)).read_text("utf-8") for name in names)
    return re.sub(r"(?m)^import .*\n|^export ", "", text)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
