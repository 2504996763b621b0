"""Jobs: watching, cancelling and retrying them."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from aulari.server.records import jobs
from aulari.server.records.rights import Role
from aulari.server.web.calls import Before, Called, Id, Json, Limit
from aulari.server.web.shapes import Job, JobState, Shape
from aulari.server.web.turns import TakingTurns
from aulari.server.web.views import job_view

router = APIRouter(route_class=TakingTurns, prefix="/api/jobs", tags=["Jobs"])


class Jobs(Shape):
    jobs: list[Job]
    workers: int
    """How many are running. With none, jobs wait."""


@router.get("", response_model=Jobs)
def list_jobs(
    call: Called,
    state: Annotated[list[JobState] | None, Query()] = None,
    before: Before = None,
    limit: Limit = 50,
) -> Response:
    """Of the courses that the caller reviews, the newest first."""
    with call.read() as (connection, caller):
        caller.require_somewhere(Role.REVIEWER)
        found = jobs.list_jobs(connection, caller, state or (), before, limit)
        return Json(
            {"jobs": list(map(job_view, found)), "workers": len(jobs.living_workers(connection))}
        )


@router.get("/{job_id}", response_model=Job)
def get_job(call: Called, job_id: Id) -> Response:
    with call.read() as (connection, caller):
        return Json(job_view(jobs.get_job(connection, caller, job_id)))


@router.post("/{job_id}/cancel", response_model=Job)
def cancel_job(call: Called, job_id: Id) -> Response:
    """Work that is running is stopped, and nothing of it is stored."""
    with call.write() as (connection, caller):
        jobs.cancel_job(connection, jobs.get_job(connection, caller, job_id).id)
        return Json(job_view(jobs.get_job(connection, caller, job_id)))


@router.post("/{job_id}/retry", response_model=Job)
def retry_job(call: Called, job_id: Id) -> Response:
    with call.write() as (connection, caller):
        jobs.retry_job(connection, jobs.get_job(connection, caller, job_id).id)
        return Json(job_view(jobs.get_job(connection, caller, job_id)))
