"""A child process with a `Machine` in it. Killing it is what stops a job that is computing."""

import logging
import os
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Lock
from typing import Any, NamedTuple

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.server.site import Setup, Site
from aulari.server.work.children import CONTEXT, start_child
from aulari.server.work.machine import Machine

SECONDS_BETWEEN_REPORTS = 0.5
IDLE_SECONDS = 1800
"""After which the child ends, and gives back the memory of its models."""
NICENESS = 10
"""So that pages stay quick while a lecture is transcribed."""


class Unwanted(Exception):
    """The job was cancelled, deleted or taken over."""


class Died(Exception):
    """The child was killed, as happens when memory runs out."""


class Answer(NamedTuple):
    result: Any
    warnings: list[str]


class Lane:
    def __init__(self, site: Site, device: str, threads: int | None) -> None:
        self._site, self._device, self._threads = site, device, threads
        self._child: tuple[BaseProcess, Connection, Setup] | None = None
        self._busy, self._used_at = Lock(), 0.0

    def call(
        self,
        setup: Setup,
        report: Callable[[float], bool],
        method: Callable[..., Any],
        *arguments: Any,
    ) -> Answer:
        """Calls a method of `Machine`. `report` gets the share done, and says whether to go on."""
        with self._busy:
            try:
                pipe = self._pipe(setup)
                pipe.send((method, arguments))
                outcome = _awaited(pipe, report)
            except BaseException as error:
                self.stop()
                raise Died() if isinstance(error, EOFError | ConnectionError) else error from None
            self._used_at = time.monotonic()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def rest_if_idle(self) -> None:
        if time.monotonic() - self._used_at > IDLE_SECONDS and self._busy.acquire(blocking=False):
            self.stop()
            self._busy.release()

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child[0].kill()
            child[0].join()

    def _pipe(self, setup: Setup) -> Connection:
        if not (self._child and self._child[0].is_alive() and self._child[2] == setup):
            self.stop()
            ours, theirs = CONTEXT.Pipe()
            with theirs:
                machine = Machine(self._site, setup, self._device, self._threads)
                self._child = start_child(_serve, theirs, machine), ours, setup
        return self._child[1]


def _awaited(pipe: Connection, report: Callable[[float], bool]) -> Answer | Exception:
    done, reported_at = 0.0, time.monotonic()
    while True:
        if pipe.poll(SECONDS_BETWEEN_REPORTS):
            message: float | Answer | Exception = pipe.recv()
            if not isinstance(message, float):
                return message
            done = message
        if time.monotonic() - reported_at >= SECONDS_BETWEEN_REPORTS:
            reported_at = time.monotonic()
            if not report(done):
                raise Unwanted()


def _serve(pipe: Connection, machine: Machine) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    while True:
        try:
            method, arguments = pipe.recv()
        except EOFError:
            return
        outcome: Answer | Exception
        try:
            with (
                progress.held_back() as said,
                progress.reported_to(lambda share: pipe.send(float(share))),
            ):
                result = method(machine, *arguments)
            outcome = Answer(result, [text for level, text in said if level >= logging.WARNING])
        except InputError as error:
            outcome = InputError(str(error))
        except Exception:
            outcome = RuntimeError(traceback.format_exc())
        pipe.send(outcome)
