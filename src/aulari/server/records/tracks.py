"""A track is a lecture's subtitles in one language. Every change to one goes through here.

A transaction that changes any track of a lecture holds the lecture's row first.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from aulari.server.errors import Absent, TooLarge
from aulari.server.records import jobs, versions
from aulari.server.records.cues import MAX_CUES, MAX_TEXT, OUTDATED, Kept, store_cues
from aulari.server.records.indexing import index_track
from aulari.server.storage.tables import backgrounds, tracks
from aulari.subtitles import Subtitles

AUTOMATIC, IN_REVIEW, REVIEWED, PUBLISHED = "automatic", "in_review", "reviewed", "published"
STATES = AUTOMATIC, IN_REVIEW, REVIEWED, PUBLISHED

_FRAME = ("header", "closing_notes", "ass_script", "ttml_head")
_OF_LECTURE = select(tracks).where(tracks.c.lecture_id == bindparam("lecture"))
_IN_LANGUAGE = _OF_LECTURE.where(tracks.c.language == bindparam("language"))
_IN_ORDER = _OF_LECTURE.order_by(tracks.c.is_transcript.desc(), tracks.c.language)
_CHANGE = update(tracks).where(tracks.c.id == bindparam("track")).returning(tracks)


def find_track(connection: Connection, lecture_id: int, language: str) -> Row[Any] | None:
    return connection.execute(_IN_LANGUAGE, {"lecture": lecture_id, "language": language}).first()


def get_track(connection: Connection, lecture_id: int, language: str) -> Row[Any]:
    if track := find_track(connection, lecture_id, language):
        return track
    raise Absent("language of the lecture")


def tracks_of(connection: Connection, lecture_id: int) -> Sequence[Row[Any]]:
    """The transcript first."""
    return connection.execute(_IN_ORDER, {"lecture": lecture_id}).all()


def change_track(connection: Connection, track_id: int, **values: Any) -> Row[Any]:
    return connection.execute(_CHANGE, {"track": track_id, **values}).one()


def add_track(
    connection: Connection,
    lecture: Row[Any],
    language: str,
    cues: Sequence[Kept],
    *,
    file: Subtitles | None = None,
    basis: Iterable[Sequence[Any]] = (),
    expected_error: float | None = None,
) -> Row[Any]:
    """`file` is what the cues were imported from; without it they are a machine's."""
    check_size(cues)
    values = {"lecture_id": lecture.id, "language": language, "state": AUTOMATIC, "revision": 1}
    values |= {"is_transcript": language == lecture.language, "expected_error": expected_error}
    track = connection.execute(
        insert(tracks).returning(tracks), values | {"updated_at": time.time()}
    ).one()
    background = {"frame": frame_of(file or Subtitles()), "basis": _packed_basis(basis)}
    connection.execute(insert(backgrounds), {"track_id": track.id, **background})
    cues = sorted(
        (replace(cue, revision=1, changed_in=1) for cue in cues), key=lambda cue: cue.start
    )
    store_cues(connection, track.id, cues)
    reason = versions.AUTOMATIC if file is None else versions.IMPORTED
    versions.keep_version(connection, track, reason, None, cues=cues)
    index_track(connection, lecture, track, cues)
    return change_track(connection, track.id, kept_at=time.time())


def change_cues(
    connection: Connection,
    track: Row[Any],
    changes: Sequence[tuple[Kept | None, Kept]],
    author: str | None,
) -> Row[Any]:
    """Stores each (old, new) cue as the next revision. `author` is None for the machine.

    What is published stays as it is; the track goes back into review if its text or times change.
    """
    if not changes:
        return track
    revision = track.revision + 1
    stamped, is_reworded = [], False
    for old, new in changes:
        if old and old.content == new.content:
            stamped.append(replace(new, revision=old.revision, changed_in=revision))
        else:
            stamped.append(replace(new, revision=revision, changed_in=revision))
            is_reworded = True
    flagged = sum(_is_outdated(new) - _is_outdated(old) for old, new in changes)
    values: dict[str, Any] = {"revision": revision, "outdated": track.outdated + flagged}
    if is_reworded or flagged > 0:
        versions.keep_before_change(connection, track, author)
        values |= {"updated_by": author, "updated_at": time.time(), "is_indexed": False}
        values["state"] = track.state if track.state == AUTOMATIC and not author else IN_REVIEW
    else:
        # Ticking a cue off is no reason for another version.
        values |= {"kept_revision": revision} if track.kept_revision == track.revision else {}
        values |= {"state": IN_REVIEW} if author and track.state == AUTOMATIC else {}
    store_cues(connection, track.id, stamped)
    if is_reworded or flagged:
        _follow_up(connection, track)
    return change_track(connection, track.id, **values)


def catch_up(
    connection: Connection, track: Row[Any], priority: int = jobs.AFTER_AN_EDIT
) -> Row[Any]:
    """Asks that a translation follow the transcript. Until it has, it cannot be approved."""
    jobs.request_job(connection, track.lecture_id, jobs.TRANSLATE, track.language, priority)
    return track if track.is_behind else change_track(connection, track.id, is_behind=True)


def has_work_in_it(track: Row[Any]) -> bool:
    """Then only an administrator may delete it."""
    return bool(track.state != AUTOMATIC)


def check_size(cues: Sequence[Kept]) -> None:
    if len(cues) > MAX_CUES or any(len(cue.text) > MAX_TEXT for cue in cues):
        raise TooLarge(
            "too_large", f"A language holds up to {MAX_CUES:,} cues of {MAX_TEXT:,} characters."
        )


def as_subtitles(connection: Connection, track: Row[Any], cues: Iterable[Kept]) -> Subtitles:
    frame = select(backgrounds.c.frame).where(backgrounds.c.track_id == track.id)
    return in_frame(connection.execute(frame).scalar_one(), track.language, cues)


def in_frame(frame: dict[str, Any], language: str, cues: Iterable[Kept]) -> Subtitles:
    """Without cues that were left empty."""
    frame = frame | {"closing_notes": tuple(frame["closing_notes"])}
    return Subtitles([cue.as_cue() for cue in cues if cue.plain], language, **frame)


def frame_of(subtitles: Subtitles) -> dict[str, Any]:
    return {name: getattr(subtitles, name) for name in _FRAME}


def load_basis(connection: Connection, track_id: int) -> list[list[Any]]:
    data = connection.execute(select(backgrounds.c.basis).where(backgrounds.c.track_id == track_id))
    return list(versions.unpacked(data.scalar_one()))


def store_basis(
    connection: Connection, track_id: int, basis: Iterable[Sequence[Any]], **more: Any
) -> None:
    own = update(backgrounds).where(backgrounds.c.track_id == track_id)
    connection.execute(own.values(basis=_packed_basis(basis), **more))


def _packed_basis(basis: Iterable[Sequence[Any]]) -> bytes:
    return versions.packed(list(map(list, basis)))


def _is_outdated(cue: Kept | None) -> bool:
    return cue is not None and cue.flag == OUTDATED and not cue.deleted


def _follow_up(connection: Connection, track: Row[Any]) -> None:
    if not track.is_transcript:
        jobs.request_job(
            connection, track.lecture_id, jobs.LEARN, track.language, jobs.AFTER_AN_EDIT
        )
        return
    for other in tracks_of(connection, track.lecture_id)[1:]:
        catch_up(connection, other)
