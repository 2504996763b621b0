"""Glossaries: terms with their translations, and names that stay as they are."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language

if TYPE_CHECKING:
    from aulari.corpus.term_tables import TermTable


@dataclass(frozen=True)
class Glossary:
    name: str
    tables: "list[TermTable]"
    """One, unless the file's rows each say which languages they are in."""

    def terms(self, language: str) -> list[str]:
        """The terms and names that a text in `language` may hold."""
        found: dict[str, None] = {}
        for table in self.tables:
            column = table.column(language, "source")
            for row in table.rows:
                found[(column is not None and row.cells[column]) or row.name] = None
        return list(filter(None, found))

    def pairs(self, source: str, target: str) -> dict[str, str]:
        """Each term's translation. A name is its own, and of two for one term the first holds."""
        pairs: dict[str, str] = {}
        conflicts = []
        for line, written, translation in sorted(self._entries(source, target)):
            term = " ".join(unicodedata.normalize("NFC", written).split())
            if pairs.setdefault(term, translation) != translation:
                conflicts.append((line, term))
        if conflicts:
            line, term = conflicts[0]
            others = f" (and so for {len(conflicts) - 1:,} more rows)" if conflicts[1:] else ""
            progress.remark(
                f"{self.name}, line {line:,}: {term!r} has a translation further up, "
                f"{pairs[term]!r}, which is the one used{others}."
            )
        return pairs

    def serves(self, source: str, target: str) -> bool:
        """Whether it has a column for each language, or is only a list of names."""
        return not self.tables or any(
            len(table.labels) == 1 or table.sides(source, target) for table in self.tables
        )

    def lacking(self, source: str, target: str) -> str:
        """What to tell the user where it does not serve."""
        held = {label.language: None for table in self.tables for label in table.labels}
        languages = ", ".join(filter(None, held))
        return f"{self.name} has terms in {languages}, and none from {source} to {target}."

    def check_targets(self, targets: Iterable[str]) -> None:
        """Stops where translations in an unnamed language would go into several languages."""
        languages = list(dict.fromkeys(map(base_language, targets)))
        if languages[1:] and any(table.has_unnamed_translations for table in self.tables):
            raise InputError(
                f"{self.name} does not say which of {' and '.join(languages)} its translations are "
                "in. Put a header row on top that names the language of each column, as in `es,en`."
            )

    def _entries(self, source: str, target: str) -> Iterator[tuple[int, str, str]]:
        for table in self.tables:
            sides = table.sides(source, target)
            for line, cells, name in table.rows:
                if sides and cells[sides[0]] and cells[sides[1]]:
                    yield line, cells[sides[0]], cells[sides[1]]
                elif name:
                    yield line, name, name


def read_glossary(path: str | Path) -> Glossary:
    """Reads a CSV, TSV or XLSX table, with or without a header, or a TMX file."""
    from aulari.corpus.term_tables import read_term_tables
    from aulari.text.files import display_name

    return Glossary(display_name(path), read_term_tables(path))
