"""Running jobs side by side, each in a process of its own, so that one's end is not the others'."""

import io
import multiprocessing
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple, cast

from aulari.experiments.sharing import BusyError, is_free
from aulari.runtime import progress
from aulari.runtime.errors import InputError

Work = Callable[[], None]

_SECONDS_BETWEEN_LOOKS = 0.5


class Ending(NamedTuple):
    failure: str | None = None
    waits_for: Path | None = None
    """The lock of a stage that another job is making."""


def run_all(jobs: Mapping[str, Work], at_once: int) -> Iterator[tuple[str, str | None]]:
    """Each job's name as it ends, with why it failed if it did. They start in their order."""
    waiting: dict[str, Path | None] = dict.fromkeys(jobs)
    running: dict[Connection, tuple[str, BaseProcess]] = {}
    try:
        while waiting or running:
            for name in jobs:
                if len(running) < at_once and name in waiting and _may_start(waiting[name]):
                    del waiting[name]
                    pipe, process = _start(jobs[name])
                    running[pipe] = name, process
            for pipe in cast(list[Connection], wait(list(running), _SECONDS_BETWEEN_LOOKS)):
                name, process = running[pipe]
                said = _receive(pipe, process)
                if isinstance(said, str):
                    progress.remark(f"{name}: {said}")
                    continue
                process.join()
                pipe.close()
                del running[pipe]
                if said.waits_for:
                    progress.remark(f"{name}: Put off until a shared stage is done")
                    waiting[name] = said.waits_for
                else:
                    yield name, said.failure
    finally:
        for _, process in running.values():
            process.terminate()  # A network saves its checkpoint first.
        for _, process in running.values():
            process.join()


def attempt(work: Work) -> Ending:
    try:
        work()
    except BusyError as busy:
        return Ending(waits_for=busy.lock)
    except (InputError, OSError) as error:
        return Ending(str(error))
    except MemoryError:
        return Ending("There is not enough memory. Try --jobs 1.")
    except Exception as error:
        traceback.print_exc()
        return Ending(f"This is a fault in Aulari: {error!r}.")
    return Ending()


def _may_start(lock: Path | None) -> bool:
    return lock is None or is_free(lock)


def _start(work: Work) -> tuple[Connection, BaseProcess]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,))
    process.start()
    theirs.close()
    # As an argument, a corpus would block `start` for ever if the process died before reading it.
    with suppress(ConnectionError):
        ours.send(work)
    return ours, process


def _receive(pipe: Connection, process: BaseProcess) -> str | Ending:
    try:
        return cast(str | Ending, pipe.recv())
    except (EOFError, OSError):
        process.join()
        return Ending(
            f"Its process ended with code {process.exitcode}. If memory ran out, try --jobs 1."
        )


def _serve(pipe: Connection) -> None:
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    usual, sys.stderr = sys.stderr, _Lines(pipe)
    progress.show()
    with suppress(KeyboardInterrupt):
        ending = attempt(pipe.recv())
        sys.stderr = usual
        pipe.send(ending)


def _end_with_the_parent() -> None:
    """After `kill -9` of the command, nothing may go on writing into its folder."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


class _Lines(io.TextIOBase):
    """Sends what is written to the parent, line by line."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._begun, self._lock = pipe, "", threading.Lock()

    def write(self, text: str) -> int:
        with self._lock:
            *lines, self._begun = (self._begun + text).split("\n")
            for line in lines:
                self._pipe.send(line)
        return len(text)
