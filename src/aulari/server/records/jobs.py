"""The record of each job, which users see. `work.worker` puts those that are due on the queue.

A job is asked for in the transaction that makes it necessary, and ended in the one that stores
its result. So none is lost, and none takes effect twice.
"""

import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from aulari.server.errors import Conflict
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.database import upsert
from aulari.server.storage.tables import jobs, lectures, workers

PREPARE, TRANSCRIBE, TRANSLATE = "prepare", "transcribe", "translate"
LEARN, MEASURE = "learn", "measure"
WAITING, RUNNING, DONE, FAILED, CANCELLED = "waiting", "running", "done", "failed", "cancelled"
AFTER_AN_EDIT, AFTER_AN_UPLOAD, IN_BULK = 1, 2, 3
"""Priorities: the lowest goes first."""
PAUSE_AFTER_AN_EDIT = 2.0
"""In seconds, so that the saves of one sentence make one job."""
SECONDS_TO_GIVE_UP = 20.0
"""A worker that has been silent for this long counts as gone."""

_BY_ID = jobs.c.id == bindparam("job")
_OF_KIND = (
    select(*jobs.c["id", "state", "is_wanted_again", "priority"])
    .where(jobs.c.lecture_id == bindparam("lecture"), jobs.c.kind == bindparam("kind"))
    .where(jobs.c.language == bindparam("language"))
    .with_for_update()
)
_CHANGE = update(jobs).where(_BY_ID)
_LISTED = select(jobs, lectures.c.title, lectures.c.course_id).join(lectures)
_OF_LECTURE = _LISTED.where(jobs.c.lecture_id == bindparam("lecture")).order_by(jobs.c.id)


def request_job(
    connection: Connection,
    lecture_id: int,
    kind: str,
    language: str = "",
    priority: int = AFTER_AN_UPLOAD,
) -> None:
    """A lecture has one job of each kind and language, which runs again whenever it is asked to."""
    job = connection.execute(
        _OF_KIND, {"lecture": lecture_id, "kind": kind, "language": language}
    ).first()
    if job is None:
        named = {"lecture_id": lecture_id, "kind": kind, "language": language}
        connection.execute(
            upsert(connection, jobs).on_conflict_do_nothing(), named | _afresh(priority)
        )
    elif job.state == RUNNING:
        _change(connection, job.id, is_wanted_again=True)
    elif job.state != WAITING or job.priority > priority:
        _change(connection, job.id, **_afresh(priority))


def drop_job(connection: Connection, lecture_id: int, kind: str, language: str = "") -> None:
    """If it is running, its result is not stored."""
    own = jobs.c.lecture_id == lecture_id, jobs.c.kind == kind, jobs.c.language == language
    connection.execute(delete(jobs).where(*own))


def list_jobs(
    connection: Connection, caller: Caller, states: Sequence[str], before: int | None, limit: int
) -> Sequence[Row[Any]]:
    wanted = _LISTED.where(caller.holds(Role.REVIEWER, lectures.c.course_id))
    wanted = wanted.where(jobs.c.state.in_(states)) if states else wanted
    wanted = wanted.where(jobs.c.id < before) if before else wanted
    return connection.execute(wanted.order_by(jobs.c.id.desc()).limit(limit)).all()


def jobs_of_lecture(connection: Connection, lecture_id: int) -> Sequence[Row[Any]]:
    return connection.execute(_OF_LECTURE, {"lecture": lecture_id}).all()


def get_job(connection: Connection, caller: Caller, job_id: int) -> Row[Any]:
    job = connection.execute(_LISTED.where(jobs.c.id == job_id)).first()
    if not job or caller.role_in(job.course_id) < Role.REVIEWER:
        raise caller.absent("job")
    return job


def cancel_job(connection: Connection, job_id: int) -> None:
    if not _move(connection, job_id, [WAITING, RUNNING], state=CANCELLED, claim=None, due_at=None):
        raise Conflict("job_ended", "The job has ended already.")


def retry_job(connection: Connection, job_id: int) -> None:
    if not _move(connection, job_id, [FAILED, CANCELLED], **_afresh(AFTER_AN_UPLOAD)):
        raise Conflict("job_not_stopped", "Only a job that failed or was cancelled can be retried.")


def claim_job(connection: Connection, job_id: int, run: str) -> Row[Any] | None:
    """Takes it over from any earlier execution. None if this run is no longer wanted."""
    wanted = update(jobs).where(
        jobs.c.id == job_id, jobs.c.run == run, jobs.c.state.in_([WAITING, RUNNING])
    )
    taken = {"state": RUNNING, "claim": secrets.token_hex(8), "is_wanted_again": False}
    taken |= {"progress": 0.0, "due_at": None, "updated_at": time.time()}
    return connection.execute(wanted.values(taken).returning(jobs)).first()


def report_progress(connection: Connection, job: Row[Any], progress: float) -> bool:
    """False if the job was cancelled, deleted or taken over."""
    held = update(jobs).where(jobs.c.id == job.id, jobs.c.claim == job.claim)
    return bool(connection.execute(held.values(progress=progress)).rowcount)


def end_job(connection: Connection, job: Row[Any], state: str, message: str = "") -> bool:
    """False if it was cancelled, deleted or taken over: then its result must not be stored."""
    held = select(jobs.c.is_wanted_again).where(jobs.c.id == job.id, jobs.c.claim == job.claim)
    if (again := connection.scalar(held.with_for_update())) is None:
        return False
    ended = {"state": state, "claim": None, "progress": float(state == DONE), "message": message}
    _change(connection, job.id, **(_afresh(AFTER_AN_EDIT) if again else ended))
    return True


def queue_all_again(connection: Connection) -> None:
    """For when the queue itself is new, as after a restore."""
    for job in unfinished_jobs(connection):
        queue_again(connection, job)


def unfinished_jobs(connection: Connection) -> Sequence[Row[Any]]:
    return connection.execute(select(jobs).where(jobs.c.state.in_([WAITING, RUNNING]))).all()


def queue_again(connection: Connection, job: Row[Any]) -> None:
    """Unless it has ended or been asked for anew since it was read."""
    same = jobs.c.id == job.id, jobs.c.run == job.run, jobs.c.state.in_([WAITING, RUNNING])
    connection.execute(update(jobs).where(*same).values(_afresh(job.priority)))


def living_workers(connection: Connection) -> list[str]:
    heard = workers.c.seen_at > time.time() - SECONDS_TO_GIVE_UP
    return list(connection.scalars(select(workers.c.name).where(heard)))


def _afresh(priority: int) -> dict[str, Any]:
    now = time.time()
    return {
        "state": WAITING,
        "priority": priority,
        "run": secrets.token_hex(12),
        "due_at": now + PAUSE_AFTER_AN_EDIT * (priority == AFTER_AN_EDIT),
        "claim": None,
        "is_wanted_again": False,
        "progress": 0.0,
        "message": "",
        "updated_at": now,
    }


def _change(connection: Connection, job_id: int, **values: Any) -> None:
    connection.execute(_CHANGE, {"job": job_id, "updated_at": time.time(), **values})


def _move(connection: Connection, job_id: int, states: list[str], **values: Any) -> bool:
    wanted = update(jobs).where(jobs.c.id == job_id, jobs.c.state.in_(states))
    return bool(connection.execute(wanted.values({"updated_at": time.time()} | values)).rowcount)
