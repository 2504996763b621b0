"""The threads, processes and random state that a run trains its networks with."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from aulari.systems.run import Run
from aulari.trainer.process import torch_threads
from aulari.trainer.team import Team, join_team


@contextmanager
def training_team(run: Run) -> Iterator[Team]:
    with (
        torch_threads(run.threads),
        join_team(run.device) as team,
        torch.random.fork_rng(devices=[]),
    ):
        yield team
