"""Keeping the search's index in step with the tracks.

A document is a whole track, not a cue: there are a hundred times fewer, and a phrase may run over
two cues. A track has one document, or two while its text differs from the published one.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from aulari.server.records.cues import Kept
from aulari.server.records.folding import folded_words
from aulari.server.storage.tables import document_texts, documents, tracks

BETWEEN_CUES = " \n "
"""Every word has a space on each side, so that it can be looked for as a string."""


def texts_of(cues: Sequence[Kept]) -> dict[str, str]:
    """Line n of each is cue n: its folded words; and its start and its text."""
    shown = [cue.plain for cue in cues]
    return {
        "words": f" {BETWEEN_CUES.join(' '.join(folded_words(text)) for text in shown)} ",
        "lines": "\n".join(f"{cue.start} {text}" for cue, text in zip(cues, shown, strict=True)),
    }


def index_track(
    connection: Connection,
    lecture: Row[Any],
    track: Row[Any],
    cues: Sequence[Kept] | dict[str, str],
    *,
    publishes: bool = False,
) -> None:
    """`cues` may be their `texts_of`, made before the transaction."""
    texts = cues if isinstance(cues, dict) else texts_of(cues)
    own = documents.c.track_id == track.id
    connection.execute(
        delete(documents).where(own, *([] if publishes else [~documents.c.is_published]))
    )
    connection.execute(update(documents).where(own).values(is_current=False))
    values = {"track_id": track.id, "lecture_id": lecture.id, "course_id": lecture.course_id}
    values |= {"language": track.language, "is_published": publishes, "is_current": True}
    added = connection.execute(insert(documents).returning(documents.c.id), values).scalar_one()
    connection.execute(
        insert(document_texts), {"id": added, "title": _title(lecture.title), **texts}
    )
    connection.execute(update(tracks).where(tracks.c.id == track.id).values(is_indexed=True))


def withdraw_from_index(connection: Connection, track_id: int) -> None:
    own = documents.c.track_id == track_id
    connection.execute(delete(documents).where(own, ~documents.c.is_current))
    connection.execute(update(documents).where(own).values(is_published=False))


def index_title(connection: Connection, lecture_id: int, title: str) -> None:
    own = select(documents.c.id).join(tracks).where(tracks.c.lecture_id == lecture_id)
    connection.execute(
        update(document_texts).where(document_texts.c.id.in_(own)).values(title=_title(title))
    )


def _title(title: str) -> str:
    return f" {' '.join(folded_words(title))} "
