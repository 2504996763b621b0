"""The stages of a training run: timed, and kept on disk so that an interrupted run resumes."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from aulari.runtime import progress
from aulari.store.arrays import fingerprint, open_arrays, save_arrays
from aulari.store.atomic import new_folder

Tree = TypeVar("Tree")

_TIMES = "seconds.json"
_NO_RESULT = ""
_NO_STAGE = ""


class Cost(NamedTuple):
    seconds: float = 0.0
    cpu_seconds: float = 0.0

    @classmethod
    def now(cls) -> "Cost":
        """What the two clocks read."""
        times = os.times()
        children = times.children_user + times.children_system
        return cls(time.monotonic(), time.process_time() + children)

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds)

    def since(self, earlier: "Cost") -> "Cost":
        return Cost(self.seconds - earlier.seconds, self.cpu_seconds - earlier.cpu_seconds)


class Stages:
    """Runs stages, keeping their results in `folder` if there is one.

    `version` identifies the code, so that results of other code are never taken up. A result is
    kept with the time that it took, which counts again for whoever takes it up.
    """

    def __init__(self, folder: Path | None = None, version: str = "") -> None:
        self._folder = folder
        self._version = version
        # By result, and then by stage. Each moment goes to the innermost open account alone.
        self._costs: dict[str, dict[str, Cost]] = defaultdict(dict)
        self._accounts: list[tuple[str, str] | None] = [(_NO_RESULT, _NO_STAGE)]
        self._settled = Cost.now()
        self._used: list[str] = []

    @property
    def seconds(self) -> dict[str, float]:
        return {name: cost.seconds for name, cost in self._by_stage().items() if name != _NO_STAGE}

    @property
    def cost(self) -> Cost:
        """Of the run so far, had it made every result itself."""
        self._settle()
        return Cost(*map(sum, zip(*self._by_stage().values(), strict=True)))

    def timed(self, name: str) -> AbstractContextManager[None]:
        result, _ = next(filter(None, reversed(self._accounts)))
        return self._charging((result, name))

    def uncounted(self) -> AbstractContextManager[None]:
        return self._charging(None)

    def took_at_least(self, name: str, cost: Cost) -> None:
        """For a stage that went on from a checkpoint, and knows its whole time better."""
        own = self._costs[_NO_RESULT]
        own[name] = Cost(*map(max, own.get(name, Cost()), cost))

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
            with self._turn_at(name, place):
                if place.is_dir():
                    self._take_up(place)
                else:
                    self._make(name, place, make)
            return open_arrays(kind, place / "result")

    @contextmanager
    def _turn_at(self, name: str, place: Path) -> Iterator[None]:
        """A run that has the folder to itself finds only what it left there."""
        if place.is_dir() and place.name not in self._used:
            progress.remark(f"Resuming: the {name} stage is done already.")
        yield

    def _make(self, name: str, place: Path, make: Callable[[], object]) -> None:
        first = len(self._used)
        self._used.append(place.name)
        with self._charging((place.name, name)):
            result = make()
        with new_folder(place) as draft:
            with self._charging((place.name, name)):
                save_arrays(result, draft / "result")
            # Whoever takes this up will not ask for the results that it was made from.
            costs = {used: self._costs[used] for used in self._used[first:]}
            (draft / _TIMES).write_text(json.dumps(costs), encoding="utf-8")

    def _take_up(self, place: Path) -> None:
        for result, costs in json.loads((place / _TIMES).read_bytes()).items():
            self._used.append(result)
            self._costs[result] = {name: Cost(*cost) for name, cost in costs.items()}

    @contextmanager
    def _charging(self, account: tuple[str, str] | None) -> Iterator[None]:
        self._settle()
        self._accounts.append(account)
        try:
            yield
        finally:
            self._settle()
            self._accounts.pop()

    def _settle(self) -> None:
        before, self._settled = self._settled, Cost.now()
        if account := self._accounts[-1]:
            costs, name = self._costs[account[0]], account[1]
            costs[name] = costs.get(name, Cost()).plus(self._settled.since(before))

    def _by_stage(self) -> dict[str, Cost]:
        totals: dict[str, Cost] = {}
        for costs in self._costs.values():
            for name, cost in costs.items():
                totals[name] = totals.get(name, Cost()).plus(cost)
        return totals
