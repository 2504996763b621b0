"""Finding the lectures that have all the words of a query, and the moments in them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Select,
    and_,
    bindparam,
    column,
    func,
    literal_column,
    or_,
    select,
    table,
)

from aulari.server.records.folding import WORD, folded, folded_words
from aulari.server.records.indexing import BETWEEN_CUES
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.database import SQLITE
from aulari.server.storage.tables import courses, document_texts, documents, lectures

MAX_WORDS = 12
SHORTEST_STEM = 5
"""A word of this many letters also finds those that start with it, such as its plural."""
MOST_RANKED = 1000
"""If more documents match, the newest so many are ranked."""
MOMENTS = 3

_QUOTED = re.compile(r'["“”«»]([^"“”«»]*)["“”«»]|([^\s"“”«»]+)')
_INDEX = table("document_index", column("rowid"))
_FOUND = (
    select(
        *documents.c["id", "lecture_id", "course_id", "language", "is_published"], lectures.c.title
    )
    .add_columns(courses.c.title.label("course_title"), *document_texts.c["words", "lines"])
    .join_from(documents, document_texts)
    .join(lectures, lectures.c.id == documents.c.lecture_id)
    .join(courses, courses.c.id == documents.c.course_id)
    .where(documents.c.id.in_(bindparam("ids", expanding=True)))
)


class Term(NamedTuple):
    """Folded words that must follow one another."""

    words: tuple[str, ...]
    is_stem: bool

    def places(self, text: str) -> Iterator[int]:
        """Where it starts in a document's words."""
        gap = "(?: \n)* "
        pattern = " " + gap.join(map(re.escape, self.words)) + ("" if self.is_stem else "(?= )")
        return (match.start() for match in re.finditer(pattern, text))

    def covers(self, word: str) -> bool:
        return word in self.words or (self.is_stem and word.startswith(self.words[-1]))


def read_query(query: str) -> list[Term]:
    """Only words and quotation marks count, so a query is never a command to the database."""
    terms, room = [], MAX_WORDS
    for quoted, bare in _QUOTED.findall(query):
        if words := tuple(folded_words(quoted or bare))[:room]:
            is_stem = not quoted and len(words[-1]) >= SHORTEST_STEM and words[-1].isalpha()
            terms.append(Term(words, is_stem))
            room -= len(words)
    return list(dict.fromkeys(terms))


def search(
    connection: Connection,
    caller: Caller,
    query: str,
    *,
    language: str | None = None,
    course_id: int | None = None,
    offset: int = 0,
    limit: int = 10,
) -> dict[str, Any]:
    """A reviewer finds the text as it stands, and everyone else the published text."""
    if not (terms := read_query(query)):
        return {"results": [], "has_more": False}
    is_sqlite = connection.dialect.name == SQLITE
    is_reviewer = caller.holds(Role.REVIEWER, documents.c.course_id)
    is_viewer = and_(caller.holds(Role.VIEWER, documents.c.course_id), ~is_reviewer)
    wanted = [
        or_(and_(documents.c.is_current, is_reviewer), and_(documents.c.is_published, is_viewer))
    ]
    wanted += [documents.c.language == language] if language else []
    wanted += [documents.c.course_id == course_id] if course_id else []
    matches = (
        (_in_sqlite if is_sqlite else _in_postgresql)(terms)
        .where(*wanted)
        .limit(MOST_RANKED)
        .subquery()
    )
    best = select(matches.c.id).order_by(matches.c.cost, matches.c.id.desc())
    ids = connection.scalars(best.offset(offset).limit(limit + 1)).all()
    found = {row.id: row for row in connection.execute(_FOUND, {"ids": ids[:limit]}).all()}
    results = [_result(found[one], terms) for one in ids[:limit] if one in found]
    return {"results": results, "has_more": len(ids) > limit}


def _in_sqlite(terms: Sequence[Term]) -> Select[Any]:
    index: Any = literal_column(_INDEX.name)
    query = " ".join(f'"{" ".join(term.words)}"{"*" * term.is_stem}' for term in terms)
    return (
        select(documents.c.id, func.bm25(index, 8, 1).label("cost"))
        # The sum keeps SQLite from starting at the documents and asking the index about each.
        .join_from(_INDEX, documents, documents.c.id == _INDEX.c.rowid + 0)
        .where(index.op("MATCH")(query))
        .order_by(_INDEX.c.rowid.desc())
    )


def _in_postgresql(terms: Sequence[Term]) -> Select[Any]:
    """Its index forgets the places of words in a long text, so phrases are checked in the text."""
    vector: Any = literal_column("document_texts.vector")
    words = [
        f"'{word}'" + ":*" * (term.is_stem and word == term.words[-1])
        for term in terms
        for word in term.words
    ]
    query = func.to_tsquery("simple", " & ".join(words))
    text = func.concat(
        document_texts.c.title, "|", func.replace(document_texts.c.words, BETWEEN_CUES, " ")
    )
    phrases = [
        f" {' '.join(term.words)}{' ' * (not term.is_stem)}" for term in terms if term.words[1:]
    ]
    return (
        select(documents.c.id, (-func.ts_rank(vector, query, 1)).label("cost"))
        .join_from(documents, document_texts)
        .where(vector.op("@@")(query), *(func.strpos(text, phrase) > 0 for phrase in phrases))
        .order_by(documents.c.id.desc())
    )


def _result(row: Any, terms: Sequence[Term]) -> dict[str, Any]:
    """The moments are the cues with most of the terms, where a rare term counts for more."""
    merits: Counter[int] = Counter()
    for term in terms:
        cues = _cues_with(term, row.words)
        merits.update(dict.fromkeys(cues, 1 + 1 / len(cues)) if cues else {})
    lines = row.lines.split("\n")
    best = sorted(sorted(merits, key=lambda cue: (-merits[cue], cue))[:MOMENTS])
    return {
        "lecture_id": row.lecture_id,
        "title": row.title,
        "course": {"id": row.course_id, "title": row.course_title},
        "language": row.language,
        "is_published": row.is_published,
        "moments": [_moment(lines[cue], terms) for cue in best],
    }


def _cues_with(term: Term, words: str) -> set[int]:
    cues, cue, counted_to = set(), 0, 0
    for place in term.places(words):
        cue += words.count("\n", counted_to, place)
        counted_to = place
        cues.add(cue)
    return cues


def _moment(line: str, terms: Sequence[Term]) -> dict[str, Any]:
    start, _, text = line.partition(" ")
    parts, done = [], 0
    for word in WORD.finditer(text):
        if any(term.covers(folded(word[0])) for term in terms):
            parts += [text[done : word.start()], word[0]]
            done = word.end()
    return {"start": float(start), "text": text, "parts": [*parts, text[done:]]}
