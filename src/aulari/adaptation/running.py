"""What the fine-tuning of one's own networks and of pretrained ones share."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch

from aulari.adaptation.fine_tuning import FineTuning
from aulari.corpus.arrays import Bitext
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint
from aulari.systems.run import Run
from aulari.systems.sizing import Machine
from aulari.text.vocabulary import number
from aulari.trainer.checkpoint import History
from aulari.trainer.loop import Task, Trainer
from aulari.trainer.process import torch_threads
from aulari.trainer.team import Team, join_team

Pair = tuple[list[str], list[str]]


@contextmanager
def training_team(run: Run) -> Iterator[Team]:
    with (
        torch_threads(run.threads),
        join_team(run.device) as team,
        torch.random.fork_rng(devices=[]),
    ):
        yield team


def numbered(pairs: Iterable[Pair], id_of: Callable[[str], int], too_long: int) -> Bitext:
    """Without the pairs that have `too_long` pieces or more on a side."""
    kept = [pair for pair in pairs if max(map(len, pair)) < too_long]
    return Bitext(*(number([pair[side] for pair in kept], id_of) for side in (0, 1)))


def to_learn(pairs: Sequence[Pair], id_of: Callable[[str], int], too_long: int) -> Bitext:
    corpus = numbered(pairs, id_of, too_long)
    if not corpus.size:
        raise InputError(f"Every pair has over {too_long} pieces. Put one sentence on each line.")
    if corpus.size < len(pairs):
        progress.remark(f"Dropped {len(pairs) - corpus.size:,} more overlong pairs")
    return corpus


def affordable_pieces(weights: int, precision: str, run: Run, team: Team) -> float:
    """Roughly how many so many weights can learn from in the run's minutes."""
    machine = team.leaders(Machine(team.device.type == "cuda", precision, run.threads, team.size))
    return 60 * (run.minutes or math.inf) * machine.products_a_second / (3 * weights)


def fine_tune(
    task: Task, settings: FineTuning, run: Run, team: Team, inputs: str, closing: float
) -> History:
    """`inputs` is a fingerprint of the network and its text. `closing` is seconds to leave over."""
    if team.leaders(inputs) != inputs:
        raise InputError(
            f"Process {team.rank} has another model or corpus than process 0. Give all the same."
        )
    key = fingerprint(inputs, settings.learning, run.seed, run.minutes, team.size)
    checkpoint = run.stages.place("checkpoint", key) if team.rank == 0 else None
    with run.stages.timed("training"):
        trainer = Trainer(task, settings.learning, team, [run.seed])
        left = run.deadline - time.monotonic()
        seconds = max(left - closing, left / 2, 1) if math.isfinite(left) else None
        return trainer.run(checkpoint, seconds, is_trained=True)


@contextmanager
def keeping(weights: Iterable[torch.Tensor], share: float) -> Iterator[None]:
    """Afterwards the weights go this share of the way back (Wortsman et al. 2022)."""
    starts = [(weight, weight.detach().clone()) for weight in weights if share]
    yield
    for weight, start in starts:
        weight.data.lerp_(start, share)
