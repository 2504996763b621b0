"""A worker: it puts due jobs on DBOS' queues, runs those that it gets, and watches its peers."""

import logging
import os
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from threading import Event
from typing import NoReturn

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, WorkflowStatus
from dbos import DBOSPortableJSONSerializer as JsonSerializer
from filelock import FileLock, Timeout
from sqlalchemy import select, update

from aulari.runtime import progress
from aulari.server.records import jobs
from aulari.server.records.lectures import find_lecture
from aulari.server.site import Site
from aulari.server.storage import tables
from aulari.server.storage.database import SQLITE, put, sqlite_url
from aulari.server.work.chores import index_edits
from aulari.server.work.execution import Execution
from aulari.server.work.lane import Lane
from aulari.server.work.steps import STEPS

QUEUE_VERSION = "1"
"""DBOS runs only jobs of its own version, which by default changes with every edit of the code."""
TICK = 0.25
SECONDS_BETWEEN_BEATS = 3.0
SECONDS_BETWEEN_SWEEPS = 600.0
QUEUED_AT_A_TIME = 50

_logger = logging.getLogger("aulari")


@dataclass(frozen=True)
class Equipment:
    """What may differ between workers. Without `models` or `asr`, the server's are used."""

    models: tuple[str, ...] = ()
    asr: str | None = None
    device: str = "auto"
    threads: int | None = None


def work(site: Site, equipment: Equipment, is_shown: bool = False) -> NoReturn:
    """Runs until the process is told to end. What it was doing then is taken up again later."""
    progress.show(is_shown)
    stop = Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    with _name(site) as name, suppress(KeyboardInterrupt):
        worker = Worker(site, equipment, name)
        worker.join_queues()
        worker.watch(stop)
    os._exit(0)  # DBOS would wait for the running jobs. The children follow their parent.


@contextmanager
def _name(site: Site) -> Iterator[str]:
    """The first on this machine that is free. So a restarted worker finds its own jobs at once."""
    site.folder.locks.mkdir(exist_ok=True)
    for number in count(1):
        name = f"{socket.gethostname()}-{number}"
        with suppress(Timeout), FileLock(site.folder.locks / f"{name}.lock", blocking=False):
            yield name
            return


class Worker:
    def __init__(self, site: Site, equipment: Equipment, name: str) -> None:
        self._site, self._equipment, self._name = site, equipment, name
        names = {lane for lane, _ in STEPS.values()}
        self._lanes = {lane: Lane(site, equipment.device, equipment.threads) for lane in names}
        retried = DBOS.step(
            name="execute",
            retries_allowed=True,
            max_attempts=720,
            interval_seconds=5,
            backoff_rate=1,
        )
        execute = retried(lambda job_id, run: self._execute(job_id, run))
        self._workflow: Callable[[int, str], None] = DBOS.workflow(
            name="job", max_recovery_attempts=None
        )(lambda job_id, run: execute(job_id, run))

    def join_queues(self) -> None:
        """On SQLite the queues have a file of their own, so that polling never delays a save."""
        database, folder = self._site.database, self._site.folder
        url = sqlite_url(folder.queue) if database.kind == SQLITE else database.url
        self._beat()
        DBOS(
            config={
                "name": "aulari",
                "system_database_url": url.render_as_string(hide_password=False),
                "application_version": QUEUE_VERSION,
                "executor_id": self._name,
                "serializer": JsonSerializer(),
                "sys_db_pool_size": 8,
                "log_level": "ERROR",
            }
        )
        DBOS.launch()
        for lane in self._lanes:
            DBOS.register_queue(lane, worker_concurrency=1, polling_interval_sec=TICK)
        progress.remark(f"The worker {self._name} is ready.")

    def watch(self, stop: Event) -> None:
        pauses = {
            self._queue_due_jobs: 0.0,
            lambda: index_edits(self._site): 0.0,
            self._beat: SECONDS_BETWEEN_BEATS,
            self._rescue: SECONDS_BETWEEN_BEATS,
            self._recover_lost: SECONDS_BETWEEN_SWEEPS,
            self._sweep: SECONDS_BETWEEN_SWEEPS,
        }
        due = dict.fromkeys(pauses, 0.0)
        while not stop.wait(TICK):
            for chore in [chore for chore in pauses if due[chore] <= time.monotonic()]:
                due[chore] = time.monotonic() + pauses[chore]
                try:
                    chore()
                except Exception as error:
                    _logger.warning("The worker will try again after this fault: %s", error)
                    due[chore] += SECONDS_BETWEEN_BEATS

    def _execute(self, job_id: int, run: str) -> None:
        with self._site.database.write() as connection:
            job = jobs.claim_job(connection, job_id, run)
            lecture = job and find_lecture(connection, job.lecture_id)
        if job and lecture:
            setup, own = self._site.setup(), self._equipment
            setup = replace(setup, models=own.models or setup.models, asr=own.asr or setup.asr)
            lane, step = STEPS[job.kind]
            Execution(self._site, setup, self._lanes[lane], job, lecture).run(step)

    def _queue_due_jobs(self) -> None:
        """The queue takes a run only once, whoever offers it and however often."""
        table = tables.jobs
        due = (
            select(table)
            .where(table.c.due_at <= time.time())
            .order_by(table.c.priority, table.c.id)
        )
        with self._site.database.read() as connection:
            found = connection.execute(due.limit(QUEUED_AT_A_TIME)).all()
        for job in found:
            with SetWorkflowID(job.run), SetEnqueueOptions(priority=job.priority):
                DBOS.enqueue_workflow(STEPS[job.kind][0], self._workflow, job.id, job.run)
        if found:
            queued = (
                table.c.id.in_([job.id for job in found]),
                table.c.run.in_([job.run for job in found]),
            )
            with self._site.database.write() as connection:
                connection.execute(update(table).where(*queued).values(due_at=None))

    def _beat(self) -> None:
        with self._site.database.write() as connection:
            put(connection, tables.workers, [{"name": self._name, "seen_at": time.time()}])

    def _rescue(self) -> None:
        """Puts back on the queue what a worker that has gone silent was doing."""
        with self._site.database.read() as connection:
            living = {self._name, *jobs.living_workers(connection)}
        for flow in _flows("PENDING"):
            if flow.executor_id not in living:
                progress.remark(f"The worker {flow.executor_id} is gone, so its job starts again.")
                DBOS.resume_workflow(flow.workflow_id, queue_name=flow.queue_name)

    def _recover_lost(self) -> None:
        """Queues again what the queue has given up on, or lost with its file."""
        with self._site.database.read() as connection:
            queued = [job for job in jobs.unfinished_jobs(connection) if job.due_at is None]
        held = {flow.workflow_id for flow in _flows("ENQUEUED", "PENDING")}
        if lost := [job for job in queued if job.run not in held]:
            with self._site.database.write() as connection:
                for job in lost:
                    jobs.queue_again(connection, job)

    def _sweep(self) -> None:
        ended = _flows("SUCCESS", "ERROR", limit=10_000)
        DBOS.delete_workflows([flow.workflow_id for flow in ended])
        self._site.folder.sweep()
        for lane in self._lanes.values():
            lane.rest_if_idle()


def _flows(*states: str, limit: int | None = None) -> list[WorkflowStatus]:
    return DBOS.list_workflows(
        status=list(states), limit=limit, load_input=False, load_output=False
    )
