"""A course's memory: the corrections made in its lectures, and suggestions sent by programs."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from aulari.server.errors import Absent, Refusal, TooOften
from aulari.server.records.courses import note_new_knowledge
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.tables import corrections

WAITING, LEARNT = "waiting", "learnt"
MOST_WAITING = 1000
"""Of one account's suggestions."""

Pair = tuple[str, str]


def learn_from_track(
    connection: Connection, lecture: Row[Any], track: Row[Any], pairs: Sequence[Pair]
) -> None:
    """`pairs` take the place of the track's earlier ones. One that was rejected stays so."""
    own = select(corrections).where(corrections.c.track_id == track.id)
    known = {(row.source, row.target): row for row in connection.execute(own)}
    wanted = dict.fromkeys(pairs)
    gone = [row.id for pair, row in known.items() if pair not in wanted]
    shared = {"course_id": lecture.course_id, "track_id": track.id, "status": LEARNT}
    shared |= {"source_language": lecture.language, "target_language": track.language}
    shared |= {"author": track.updated_by, "created_at": time.time()}
    new = [shared | {"source": a, "target": b} for a, b in wanted if (a, b) not in known]
    if gone or new:
        note_new_knowledge(connection, lecture.course_id)
    if gone:
        is_learnt = corrections.c.status == LEARNT
        connection.execute(delete(corrections).where(corrections.c.id.in_(gone), is_learnt))
    if new:
        connection.execute(insert(corrections), new)


def suggest(
    connection: Connection, author: str, course_id: int | None, languages: Pair, texts: Pair
) -> Row[Any]:
    """It teaches nothing until it is approved."""
    if not all(map(str.strip, texts)):
        raise Refusal("invalid", "A suggestion needs both a text and its translation.")
    own = corrections.c.author == author, corrections.c.status == WAITING
    if connection.execute(select(func.count()).where(*own)).scalar_one() >= MOST_WAITING:
        raise TooOften("suggestions wait for approval", 3600)
    values: dict[str, Any] = {"course_id": course_id, "status": WAITING, "author": author}
    values |= {"source_language": languages[0], "target_language": languages[1]}
    values |= {"source": texts[0].strip(), "target": texts[1].strip(), "created_at": time.time()}
    return connection.execute(insert(corrections).returning(corrections), values).one()


def list_corrections(
    connection: Connection,
    caller: Caller,
    status: str,
    course_id: int | None,
    before: int | None,
    limit: int,
) -> Sequence[Row[Any]]:
    """Only the server's administrators see suggestions that name no course."""
    wanted = [caller.holds(Role.REVIEWER, corrections.c.course_id), corrections.c.status == status]
    wanted += [corrections.c.course_id == course_id] if course_id else []
    wanted += [corrections.c.id < before] if before else []
    listed = select(corrections).where(*wanted).order_by(corrections.c.id.desc()).limit(limit)
    return connection.execute(listed).all()


def get_correction(connection: Connection, caller: Caller, number: int) -> Row[Any]:
    found = connection.execute(select(corrections).where(corrections.c.id == number)).first()
    if not found or caller.role_in(found.course_id) < Role.REVIEWER:
        raise caller.absent("correction")
    return found


def decide(
    connection: Connection, correction: Row[Any], status: str, course_id: int | None
) -> Row[Any]:
    """`course_id` is for a suggestion that named none."""
    course_id = correction.course_id or course_id
    if status == LEARNT and course_id is None:
        raise Refusal("needs_course", "Choose the course that is to learn this suggestion.")
    if course_id:
        note_new_knowledge(connection, course_id)
    values = {"status": status, "course_id": course_id, "created_at": time.time()}
    decided = update(corrections).where(corrections.c.id == correction.id).values(values)
    if not (changed := connection.execute(decided.returning(corrections)).first()):
        raise Absent("correction")
    return changed


def memory_of(connection: Connection, course_id: int, source: str, target: str) -> dict[str, str]:
    """The latest last. Of two for one sentence, the later holds."""
    wanted = (
        select(*corrections.c["source", "target"])
        .where(corrections.c.course_id == course_id, corrections.c.status == LEARNT)
        .where(corrections.c.source_language == source, corrections.c.target_language == target)
        .order_by(corrections.c.created_at, corrections.c.id)
    )
    return {row.source: row.target for row in connection.execute(wanted)}
