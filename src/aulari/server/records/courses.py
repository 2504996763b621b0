"""Courses and their members."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from aulari.runtime.languages import base_language
from aulari.server.errors import Conflict, Refusal
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.database import put
from aulari.server.storage.tables import courses, lectures, members, users
from aulari.subtitles import TED

_COURSE = select(courses).where(courses.c.id == bindparam("id"))


def get_course(connection: Connection, caller: Caller, course_id: int, wanted: Role) -> Row[Any]:
    if not (course := connection.execute(_COURSE, {"id": course_id}).first()):
        raise caller.absent("course")
    caller.require(wanted, caller.role_in(course.id, course.is_public), "course")
    return course


def list_courses(connection: Connection, caller: Caller) -> Sequence[Row[Any]]:
    visible = select(courses).where(caller.holds(Role.VIEWER, courses.c.id))
    return connection.execute(visible.order_by(courses.c.title)).all()


def find_course(connection: Connection, title: str) -> Row[Any] | None:
    wanted = title.strip().casefold()
    found = (one for one in connection.execute(select(courses)) if one.title.casefold() == wanted)
    return next(found, None)


def course_named(connection: Connection, title: str) -> Row[Any]:
    if course := find_course(connection, title):
        return course
    raise Refusal("absent", f"There is no course named {title!r}. Add it in the browser first.")


def add_course(
    connection: Connection,
    title: str,
    languages: Sequence[str],
    is_public: bool = False,
    norm: str = TED.name,
) -> Row[Any]:
    _refuse_twin(connection, title, None)
    values = {"title": title, "languages": list(languages), "is_public": is_public, "norm": norm}
    return connection.execute(insert(courses).values(values).returning(courses)).one()


def change_course(connection: Connection, course_id: int, **values: Any) -> Row[Any]:
    if "title" in values:
        _refuse_twin(connection, values["title"], course_id)
    if values:
        connection.execute(update(courses).where(courses.c.id == course_id).values(values))
    return connection.execute(_COURSE, {"id": course_id}).one()


def remove_course(connection: Connection, course_id: int) -> None:
    connection.execute(_COURSE.with_for_update(), {"id": course_id})
    if connection.execute(select(lectures.c.id).where(lectures.c.course_id == course_id)).first():
        raise Conflict("course_in_use", "The course has lectures. Delete them first.")
    connection.execute(delete(courses).where(courses.c.id == course_id))


def note_new_knowledge(connection: Connection, course_id: int) -> None:
    """Tells the translators that hold the course's glossary and corrections to read them again.

    Call it before changing them: it holds the course's row, so that writers take turns.
    """
    later = {"knowledge_revision": courses.c.knowledge_revision + 1}
    connection.execute(update(courses).where(courses.c.id == course_id).values(later))


def offered(codes: Iterable[str], languages: Sequence[str]) -> list[str]:
    """`codes` as the server names them. Stops at one that is not among its `languages`."""
    wanted = list(dict.fromkeys(map(base_language, codes)))
    if unknown := [code for code in wanted if code not in languages]:
        raise Refusal(
            "language",
            f"This server does not translate {unknown[0]}. It has {', '.join(languages)}.",
        )
    return wanted


def list_members(connection: Connection, course_id: int) -> Sequence[Row[str, str]]:
    listed = select(users.c.name, members.c.role).join_from(members, users)
    return connection.execute(
        listed.where(members.c.course_id == course_id).order_by(users.c.name)
    ).all()


def roles_by_user(connection: Connection) -> dict[int, dict[str, str]]:
    """Each role under its course's title."""
    roles: dict[int, dict[str, str]] = defaultdict(dict)
    for row in connection.execute(
        select(members, courses.c.title).join(courses).order_by(courses.c.title)
    ):
        roles[row.user_id][row.title] = row.role
    return roles


def set_role(connection: Connection, course_id: int, user_id: int, role: Role) -> None:
    if role == Role.NONE:
        place = members.c.course_id == course_id, members.c.user_id == user_id
        connection.execute(delete(members).where(*place))
    else:
        put(connection, members, [{"course_id": course_id, "user_id": user_id, "role": role.label}])


def _refuse_twin(connection: Connection, title: str, own_id: int | None) -> None:
    if (twin := find_course(connection, title)) and twin.id != own_id:
        raise Conflict("title_taken", f"There is a course named {title!r} already.")
