"""The stages of a training run: timed, and kept on disk so that an interrupted run resumes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from aulari.runtime import progress
from aulari.store.arrays import fingerprint, open_arrays, save_arrays
from aulari.store.atomic import new_folder

Tree = TypeVar("Tree")


class Stages:
    """Runs stages, keeping their results in `folder` if there is one.

    `version` identifies the code, so that results of other code are never taken up.
    """

    def __init__(self, folder: Path | None = None, version: str = "") -> None:
        self._folder = folder
        self._version = version
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.seconds[name] += time.monotonic() - started

    def place(self, name: str, inputs: object) -> Path | None:
        """Where what depends on `inputs` alone is kept, if anything is."""
        if self._folder is None:
            return None
        return self._folder / f"{name.replace(' ', '-')}-{fingerprint(self._version, inputs)}"

    def run(self, name: str, kind: type[Tree], inputs: object, make: Callable[[], Tree]) -> Tree:
        """The result of `make()`, a tree of arrays that depends on `inputs` alone."""
        with self.timed(name):
            place = self.place(name, inputs)
            if place is None:
                return make()
            if place.is_dir():
                progress.remark(f"Resuming: the {name} stage is done already.")
            else:
                result = make()
                with new_folder(place) as draft:
                    save_arrays(result, draft / "result")
            return open_arrays(kind, place / "result")
