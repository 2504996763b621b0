"""A course's glossary: terms in its languages, and names that stay as they are."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from sqlalchemy import Connection, select

from aulari.corpus.glossary import Glossary
from aulari.corpus.labels import Label
from aulari.corpus.term_tables import Entry, TermTable
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.server.errors import Conflict, TooLarge
from aulari.server.records.courses import note_new_knowledge
from aulari.server.storage.database import put
from aulari.server.storage.tables import glossaries
from aulari.subtitles.markup import one_line

MAX_ENTRIES = 50_000


class Terms(NamedTuple):
    revision: int
    terms: list[dict[str, str]]
    """Each holds one term by language."""
    names: list[str]

    def as_glossary(self, languages: Sequence[str]) -> Glossary:
        rows = [
            Entry(n, [term.get(code, "") for code in languages], "")
            for n, term in enumerate(self.terms, 1)
        ]
        rows += [
            Entry(n, [""] * len(languages), name)
            for n, name in enumerate(self.names, len(rows) + 1)
        ]
        table = TermTable(tuple(map(Label, languages)), rows)
        return Glossary("The course's glossary", [table])


def load_glossary(connection: Connection, course_id: int) -> Terms:
    wanted = select(*glossaries.c["revision", "terms", "names"]).where(
        glossaries.c.course_id == course_id
    )
    return Terms(*connection.execute(wanted).first() or (0, [], []))


def store_glossary(connection: Connection, course_id: int, new: Terms) -> Terms:
    """`new` has the revision that it was made from."""
    note_new_knowledge(connection, course_id)  # First, since it also makes other writers wait.
    if new.revision != load_glossary(connection, course_id).revision:
        raise Conflict("changed", "Someone else has changed the glossary. Load it again.")
    filled = (
        {base_language(code): one_line(text) for code, text in term.items() if text}
        for term in new.terms
    )
    terms = list({frozenset(term.items()): term for term in filled if term}.values())
    stored = Terms(
        new.revision + 1, terms, list(dict.fromkeys(filter(None, map(one_line, new.names))))
    )
    if len(stored.terms) + len(stored.names) > MAX_ENTRIES:
        raise TooLarge("too_large", f"A glossary holds up to {MAX_ENTRIES:,} terms and names.")
    put(connection, glossaries, [{"course_id": course_id, **stored._asdict()}])
    return stored


def with_file(known: Terms, file: Glossary) -> Terms:
    """The file's terms go first, so they prevail."""
    terms, names = [], []
    for table in file.tables:
        named = [(at, label.language) for at, label in enumerate(table.labels) if label.language]
        has_pairs = any(
            base_language(a) != base_language(b) for (_, a), (_, b) in combinations(named, 2)
        )
        if not has_pairs and not all(row.name for row in table.rows):
            raise InputError(
                f"{file.name} does not say which languages it is in. Put a header row on top that "
                "names the language of each column, as in `es,en`."
            )
        names += [row.name for row in table.rows if row.name]
        rows = (row.cells for row in table.rows if not row.name)
        terms += [{code: cells[at] for at, code in named[::-1] if cells[at]} for cells in rows]
    if not (terms or names):
        raise InputError(f"{file.name} holds no terms. Check the file.")
    return Terms(known.revision, terms + known.terms, known.names + names)
