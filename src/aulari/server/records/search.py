"""Finding the lectures that have all the words of a query."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ARRAY,
    Connection,
    Select,
    Text,
    all_,
    and_,
    bindparam,
    cast,
    column,
    func,
    literal_column,
    or_,
    select,
    table,
)

from aulari.server.records.indexing import BETWEEN_CUES
from aulari.server.records.queries import MomentFinder, Term, read_query, telling
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.database import SQLITE
from aulari.server.storage.tables import courses, document_texts, documents, lectures

MOST_RANKED = 1000
"""If more documents match, the newest so many are ranked."""
TITLE_WEIGHT = 8

_INDEX = table("document_index", column("rowid"))
_IN_SQLITE = (
    select(documents.c.id, func.bm25(literal_column(_INDEX.name), TITLE_WEIGHT, 1).label("cost"))
    # The sum keeps SQLite from starting at the documents and asking the index about each.
    .join_from(_INDEX, documents, documents.c.id == _INDEX.c.rowid + 0)
    .where(literal_column(_INDEX.name).op("MATCH")(bindparam("query")))
    .order_by(_INDEX.c.rowid.desc())
)

# PostgreSQL's index forgets the places of words in a long text, so phrases are checked in the text.
_VECTOR = literal_column("document_texts.vector", Text)
_QUERY = func.to_tsquery("simple", bindparam("query"))
_TEXT = document_texts.c.title + "|" + func.replace(document_texts.c.words, BETWEEN_CUES, " ")
_PHRASES = cast(bindparam("phrases"), ARRAY(Text))
_IN_POSTGRESQL = (
    select(documents.c.id, (-func.ts_rank(_VECTOR, _QUERY, 1)).label("cost"))
    .join_from(documents, document_texts)
    .where(
        _VECTOR.op("@@")(_QUERY), or_(func.cardinality(_PHRASES) == 0, _TEXT.like(all_(_PHRASES)))
    )
    .order_by(documents.c.id.desc())
)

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
    asked = (_for_sqlite if is_sqlite else _for_postgresql)(telling(terms)) | {
        "skip": offset,
        "take": limit + 1,
    }
    ids = connection.scalars(_ranking(is_sqlite, caller, language, course_id), asked).all()
    found = {row.id: row for row in connection.execute(_FOUND, {"ids": ids[:limit]}).all()}
    finder = MomentFinder(terms)
    results = [_result(found[one], finder) for one in ids[:limit] if one in found]
    return {"results": results, "has_more": len(ids) > limit}


@lru_cache(maxsize=1000)  # Building it takes as long as running it.
def _ranking(
    is_sqlite: bool, caller: Caller, language: str | None, course_id: int | None
) -> Select[Any]:
    is_reviewer = caller.holds(Role.REVIEWER, documents.c.course_id)
    is_viewer = and_(caller.holds(Role.VIEWER, documents.c.course_id), ~is_reviewer)
    wanted = [
        or_(and_(documents.c.is_current, is_reviewer), and_(documents.c.is_published, is_viewer))
    ]
    wanted += [documents.c.language == language] if language else []
    wanted += [documents.c.course_id == course_id] if course_id else []
    matches = (
        (_IN_SQLITE if is_sqlite else _IN_POSTGRESQL).where(*wanted).limit(MOST_RANKED).subquery()
    )
    best = select(matches.c.id).order_by(matches.c.cost, matches.c.id.desc())
    return best.offset(bindparam("skip")).limit(bindparam("take"))


def _for_sqlite(terms: Sequence[Term]) -> dict[str, Any]:
    return {"query": " ".join(f'"{" ".join(words)}"{"*" * is_stem}' for words, is_stem in terms)}


def _for_postgresql(terms: Sequence[Term]) -> dict[str, Any]:
    whole = [f"'{word}'" for words, _ in terms for word in words[:-1]]
    last = [f"'{words[-1]}'{':*' * is_stem}" for words, is_stem in terms]
    phrases = [
        f"% {' '.join(words)}{' ' * (not is_stem)}%" for words, is_stem in terms if words[1:]
    ]
    return {"query": " & ".join(whole + last), "phrases": phrases}


def _result(row: Any, finder: MomentFinder) -> dict[str, Any]:
    _, lecture_id, course_id, language, is_published, title, course_title, words, lines = row
    return {
        "lecture_id": lecture_id,
        "title": title,
        "course": {"id": course_id, "title": course_title},
        "language": language,
        "is_published": is_published,
        "moments": finder.moments(words, lines),
    }
