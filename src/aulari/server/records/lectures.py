"""Lectures: finding one that the caller may see, listing, renaming and deleting."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, Select, and_, bindparam, delete, exists, or_, select, update

from aulari.server.records.courses import note_new_knowledge
from aulari.server.records.indexing import index_title
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.tables import courses, lectures, tracks

_WITH_COURSE = select(
    lectures, courses.c.title.label("course_title"), courses.c.is_public, courses.c.norm
).join(courses)
_ONE = _WITH_COURSE.where(lectures.c.id == bindparam("id"))
_ONE_HELD = _ONE.with_for_update(of=lectures, key_share=True)
_TRACKS = (
    select(tracks)
    .where(tracks.c.lecture_id.in_(bindparam("ids", expanding=True)))
    .order_by(tracks.c.is_transcript.desc(), tracks.c.language)
)


def find_lecture(connection: Connection, lecture_id: int, *, hold: bool = False) -> Row[Any] | None:
    """With `hold`, other transactions that change it or its tracks wait for this one."""
    return connection.execute(_ONE_HELD if hold else _ONE, {"id": lecture_id}).first()


def get_lecture(
    connection: Connection, caller: Caller, lecture_id: int, wanted: Role, *, hold: bool = False
) -> Row[Any]:
    if not (lecture := find_lecture(connection, lecture_id, hold=hold)):
        raise caller.absent("lecture")
    caller.require(wanted, role_for(caller, lecture), "lecture")
    return lecture


def role_for(caller: Caller, lecture: Row[Any]) -> Role:
    """For a viewer, a lecture does not exist until one of its languages is published."""
    role = caller.role_in(lecture.course_id, lecture.is_public)
    return role if role >= Role.REVIEWER or lecture.is_published else Role.NONE


def list_lectures(
    connection: Connection,
    caller: Caller,
    *,
    course_id: int | None = None,
    states: Sequence[str] = (),
    before: int | None = None,
    limit: int = 24,
) -> Sequence[Row[Any]]:
    """The newest first. `states` keeps those that the caller reviews with a language in one."""
    listed = _listing(caller, course_id, tuple(states), before, limit)
    return connection.execute(listed).all()


@lru_cache(maxsize=1000)  # Building it takes longer than running it.
def _listing(
    caller: Caller, course_id: int | None, states: tuple[str, ...], before: int | None, limit: int
) -> Select[Any]:
    # The sum makes SQLite go through the newest first, and not gather every course's and sort.
    course = lectures.c.course_id + 0
    is_reviewer = caller.holds(Role.REVIEWER, course)
    if states:
        has_state = exists().where(tracks.c.lecture_id == lectures.c.id, tracks.c.state.in_(states))
        wanted = [is_reviewer, has_state]
    else:
        wanted = [
            or_(is_reviewer, and_(lectures.c.is_published, caller.holds(Role.VIEWER, course)))
        ]
    wanted += [lectures.c.course_id == course_id] if course_id else []
    wanted += [lectures.c.id < before] if before else []
    return _WITH_COURSE.where(*wanted).order_by(lectures.c.id.desc()).limit(limit)


def tracks_by_lecture(connection: Connection, ids: Sequence[int]) -> dict[int, list[Row[Any]]]:
    found = defaultdict(list)
    for track in connection.execute(_TRACKS, {"ids": ids}).all():
        found[track.lecture_id].append(track)
    return found


def change_lecture(connection: Connection, lecture_id: int, **values: Any) -> Row[Any]:
    connection.execute(update(lectures).where(lectures.c.id == lecture_id).values(values))
    if "title" in values:
        index_title(connection, lecture_id, values["title"])
    return connection.execute(_ONE, {"id": lecture_id}).one()


def remove_lecture(connection: Connection, lecture: Row[Any]) -> None:
    """With its corrections. The caller removes its folder once this is committed."""
    note_new_knowledge(connection, lecture.course_id)
    connection.execute(delete(lectures).where(lectures.c.id == lecture.id))
