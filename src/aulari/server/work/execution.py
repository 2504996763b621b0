"""One execution of a job: its claim, its progress, and the one transaction that ends it."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sqlalchemy import Connection, Row
from sqlalchemy.exc import OperationalError

from aulari.runtime.errors import InputError
from aulari.server.records import jobs
from aulari.server.records.lectures import find_lecture
from aulari.server.site import Setup, Site
from aulari.server.storage.folder import ORIGINAL
from aulari.server.work.lane import Died, Lane, Unwanted
from aulari.server.work.machine import Machine

ATTEMPTS = 3
"""Of work whose process is killed."""
SECONDS_OF_PATIENCE = 3600
"""That a result waits for the database to come back."""
LONGEST_MESSAGE = 1000

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_logger = logging.getLogger("aulari")


class Execution:
    def __init__(
        self, site: Site, setup: Setup, lane: Lane, job: Row[Any], lecture: Row[Any]
    ) -> None:
        self.site, self.setup, self.job, self.lecture = site, setup, job, lecture
        self.folder = site.folder.of_lecture(lecture.folder)
        self.stretch = 0.0, 1.0
        """The part of the job's progress that the next computation stands for."""
        self._lane = lane
        self._warnings: list[str] = []

    def run(self, step: Callable[["Execution"], None]) -> None:
        try:
            step(self)
        except Unwanted:
            self._clear_if_deleted()
        except InputError as error:
            self._fail(str(error))
        except Died:
            self._fail("The work was killed, again and again. The machine may lack memory.")
        except OperationalError:
            raise  # The database is away, and the queue tries again.
        except Exception:
            _logger.exception("Job %s failed.", self.job.id)
            self._fail("A fault in Aulari stopped the job. The worker's log has the details.")

    def compute(
        self,
        method: Callable[Concatenate[Machine, Arguments], Result],
        *arguments: Arguments.args,
        **none: Arguments.kwargs,
    ) -> Result:
        for _ in range(ATTEMPTS):
            try:
                answer = self._lane.call(self.setup, self._report, method, *arguments)
            except Died:
                continue
            self._warnings += answer.warnings
            self._await_database()
            return cast(Result, answer.result)
        raise Died()

    @contextmanager
    def finishing(self) -> Iterator[tuple[Connection, Row[Any]]]:
        """The transaction that stores the result, and the lecture as it is now."""
        with self.site.database.write() as connection:
            lecture = find_lecture(connection, self.lecture.id, hold=True)
            message = self._for_users(" ".join(self._warnings))
            if not (lecture and jobs.end_job(connection, self.job, jobs.DONE, message)):
                raise Unwanted()
            yield connection, lecture

    def _await_database(self) -> None:
        for _ in range(SECONDS_OF_PATIENCE):
            with suppress(InputError):
                self.site.database.check()
                break
            time.sleep(1)

    def _report(self, done: float) -> bool:
        first, last = self.stretch
        try:
            with self.site.database.write() as connection:
                return jobs.report_progress(connection, self.job, first + done * (last - first))
        except OperationalError:
            return True  # An hour's work is not thrown away because the database restarts.

    def _fail(self, message: str) -> None:
        _logger.warning(
            "Job %s, %s of lecture %s: %s", self.job.id, self.job.kind, self.lecture.id, message
        )
        with self.site.database.write() as connection:
            jobs.end_job(connection, self.job, jobs.FAILED, self._for_users(message))
        self._clear_if_deleted()

    def _clear_if_deleted(self) -> None:
        """The work may have written to the folder after the lecture was deleted."""
        with self.site.database.read() as connection:
            if not find_lecture(connection, self.lecture.id):
                self.site.folder.remove(self.lecture.folder)

    def _for_users(self, message: str) -> str:
        """Without the server's paths."""
        message = message.replace(str(self.folder / ORIGINAL), "the recording")
        return message.replace(str(self.folder / "_")[:-1], "")[:LONGEST_MESSAGE]
