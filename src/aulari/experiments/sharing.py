"""Stages that several processes share, so that each result is made once."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from numba.core import event

from aulari.store.stages import Stages

PATIENCE_SECONDS = 5.0
"""After so long a wait for a stage, the core is better spent on another system."""


class BusyError(Exception):
    """Another process is making a result. Try again when `is_free(lock)`."""

    def __init__(self, lock: Path) -> None:
        super().__init__(lock)
        self.lock = lock


class SharedStages(Stages):
    @contextmanager
    def alone(self, name: str, inputs: object) -> Iterator[None]:
        """Keeps out the processes that ask for the same."""
        place = self.place(name, inputs)
        assert place
        with self._turn_at(name, place):
            yield

    @contextmanager
    def without_compiling(self) -> Iterator[None]:
        """Kernels are compiled once after installing, which is no cost of any system."""
        with event.install_listener("numba:compile", _Compiling(self)):
            yield

    @contextmanager
    def _turn_at(self, name: str, place: Path) -> Iterator[None]:
        path = place.with_name(f"{place.name}.lock")
        lock = FileLock(path, timeout=PATIENCE_SECONDS)
        try:
            with self.uncounted():
                lock.acquire()
        except Timeout:
            raise BusyError(path) from None
        try:
            yield
        finally:
            lock.release()


def is_free(lock: Path) -> bool:
    try:
        with FileLock(lock, timeout=0):
            return True
    except Timeout:
        return False


class _Compiling(event.Listener):  # type: ignore[misc]
    def __init__(self, stages: Stages) -> None:
        self._stages = stages
        self._open: list[ExitStack] = []

    def on_start(self, happening: Any) -> None:
        self._open.append(ExitStack())
        self._open[-1].enter_context(self._stages.uncounted())

    def on_end(self, happening: Any) -> None:
        self._open.pop().close()
