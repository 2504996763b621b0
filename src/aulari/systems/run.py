"""What every pipeline gets besides its text and its recipe."""

from typing import NamedTuple

from aulari.store.stages import Stages


class Run(NamedTuple):
    stages: Stages
    threads: int
    seed: int
    deadline: float
    minutes: float | None = None
    device: str = "auto"
