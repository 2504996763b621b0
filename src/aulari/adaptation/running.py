"""What the fine-tuning of one's own networks and of pretrained ones share."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch

from aulari.adaptation.fine_tuning import FineTuning
from aulari.corpus.arrays import Bitext
from aulari.corpus.files import ParallelText
from aulari.neural.operations import Precision
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.settings import AUTO
from aulari.store.arrays import fingerprint
from aulari.systems.run import Run
from aulari.systems.sizing import Machine
from aulari.text.vocabulary import number
from aulari.trainer.checkpoint import History
from aulari.trainer.loop import Task, Trainer
from aulari.trainer.optimizer import NewRows
from aulari.trainer.team import Team

Pair = tuple[list[str], list[str]]

_FEWEST_TO_VALIDATE = 30
_KEEPS = 0.3, 0.15
_GAIN_GIVEN_UP, _SCORE_GIVEN_UP = 0.2, 0.05
"""The most of the gain on the course, and of its score, that may go for the general domain."""


class Tuned(NamedTuple):
    history: History
    settings: FineTuning
    """With the share that was kept."""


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


def affordable_pieces(weights: int, precision: Precision, run: Run, team: Team) -> float:
    """Roughly how many so many weights can learn from in the run's minutes."""
    machine = Machine(team.device.type == "cuda", precision, run.threads, team.size)
    return 60 * (run.minutes or math.inf) * machine.products_a_second / (3 * weights)


def to_validate(dev: ParallelText, text: ParallelText, most: int) -> ParallelText:
    """Too few pairs would leave all to chance, so some of the text is added to them."""
    more = text.spaced(max(_FEWEST_TO_VALIDATE - len(dev.source), 0))
    return ParallelText(*([*a, *b] for a, b in zip(dev.spaced(most), more, strict=True)))


def fine_tune(
    task: Task,
    settings: FineTuning,
    run: Run,
    team: Team,
    *,
    inputs: str,
    closing: float,
    new_rows: NewRows,
) -> Tuned:
    """Trains, and then takes the weights a share of the way back (Wortsman et al. 2022).

    `inputs` is a fingerprint of the network and its text, and `closing` the seconds to leave over.
    `new_rows` have nothing to go back to.
    """
    with run.stages.timed("training"):
        named = {name: w for name, w in task.network.named_parameters() if w.requires_grad}
        old = {name: weight.detach().clone() for name, weight in named.items()}
        started, before = time.monotonic(), task.validate()
        progress.remark(f"Epoch 0.0, validation score {before:.2f}")
        closing += (time.monotonic() - started) * (1 + len(_KEEPS))
        key = fingerprint(inputs, settings.learning, run.seed, run.minutes)
        trainer = Trainer(task, settings.learning, team, [run.seed], new_rows)
        left = run.deadline - time.monotonic()
        seconds = max(left - closing, left / 4, 1) if math.isfinite(left) else None
        history = trainer.run(run.stages.place("checkpoint", key), seconds)
        del trainer  # It holds five more copies of the weights.
        for name, rows in new_rows.items():
            old[name][rows] = named[name].detach()[rows]
        way_back = _WayBack(task, [(named[name], old[name]) for name in named])
        keep = settings.keep
        if keep == AUTO:
            scores = {share: way_back.score_at(share) for share in _KEEPS}
            keep = largest_share(before, scores | {0: max(score for _, score in history.scores)})
        way_back.go_to(keep)
    history.scores.insert(0, (0, before))
    return Tuned(history, replace(settings, keep=keep))


def largest_share(before: float, scores: Mapping[float, float]) -> float:
    """Of those that lose little. Going back can undo even a term that the course is full of."""
    best = max(scores.values())
    least = best - min(_GAIN_GIVEN_UP * max(best - before, 0), _SCORE_GIVEN_UP * abs(best))
    return max(share for share, score in scores.items() if score >= least)


class _WayBack:
    """The line from a network's weights to its old ones."""

    def __init__(self, task: Task, weights: list[tuple[torch.Tensor, torch.Tensor]]) -> None:
        self._task, self._weights, self._share = task, weights, 0.0

    def go_to(self, share: float) -> None:
        for weight, old in self._weights:
            weight.data.lerp_(old, (share - self._share) / (1 - self._share))
        self._share = share
        self._task.weights_changed()

    def score_at(self, share: float) -> float:
        self.go_to(share)
        score = self._task.validate()
        progress.remark(f"With keep={share}, validation score {score:.2f}")
        return score
