"""What every pipeline gets besides its text and its recipe."""

import math
import os
import time
from typing import NamedTuple

from aulari.runtime.errors import InputError
from aulari.runtime.threads import thread_count
from aulari.store.stages import Stages


class Run(NamedTuple):
    stages: Stages
    threads: int
    seed: int
    deadline: float
    minutes: float | None = None
    device: str = "auto"

    def seconds(self, share: float) -> float:
        """That share of all its time."""
        return share * 60 * (self.minutes or math.inf)

    def part(self, share: float) -> "Run":
        """For a step that may take this share of the time that is left."""
        now = time.monotonic()
        return self._replace(
            deadline=now + share * (self.deadline - now),
            minutes=self.minutes and share * self.minutes,
        )

    def rest(self, spent: float) -> "Run":
        """For what follows a `part` of that share."""
        return self._replace(minutes=self.minutes and (1 - spent) * self.minutes)


def start_run(
    stages: Stages, threads: int | None, seed: int, minutes: float | None, device: str
) -> Run:
    """Its minutes count from now."""
    if minutes is not None and not minutes > 0:
        raise InputError(f"--minutes must be more than 0, not {minutes}.")
    # PyTorch's idle threads would spin on the cores that the kernels' threads need.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    deadline = time.monotonic() + 60 * minutes if minutes else math.inf
    return Run(stages, thread_count(threads), seed, deadline, minutes, device)
