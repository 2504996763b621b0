"""Training: steps, validations and checkpoints, until the epochs or the time are used up."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.trainer.checkpoint import History, load_checkpoint, save_checkpoint
from aulari.trainer.hardware import fastest_float
from aulari.trainer.optimizer import NewRows, Optimizer
from aulari.trainer.process import held_signals, keep_freed_memory, release_gaps
from aulari.trainer.settings import Learning
from aulari.trainer.team import Team

_LONGEST_WARMUP = 4000
_POINTS_ON_THE_CURVE = 200
_STEPS_BETWEEN_RELEASES = 64
_PAUSES = 0.03
"""The most of the time that checkpoints may take and, under a time limit, validations."""


class Task(Protocol):
    @property
    def network(self) -> nn.Module: ...

    def batches(self, chance: np.random.Generator) -> Sequence[Any]:
        """Those of one epoch, in the order in which they are learnt."""

    def learn(self, batch: Any) -> tuple[Tensor, int]:
        """Adds to the gradients. Returns the summed loss, and how many pieces it is over."""

    def weights_changed(self) -> None: ...

    def validate(self) -> float:
        """A score of the network as it is. Higher is better."""


class Trainer:
    def __init__(
        self,
        task: Task,
        settings: Learning,
        team: Team,
        seed: Sequence[int],
        new_rows: NewRows | None = None,
    ) -> None:
        self._task, self._settings, self._team, self._seed = task, settings, team, seed
        self._optimizer = Optimizer(task.network, settings, fastest_float(team.device), new_rows)
        self._best = self._optimizer.weights.clone()
        self._tensors = self._optimizer.state() | {"best": self._best}
        self._history = History(None)
        self._epochs = self._loss = self._pieces = 0.0
        self._validated_at = self._validation_seconds = 0.0

    def run(
        self, checkpoint: Path | None, seconds: float | None, *, is_trained: bool = False
    ) -> History:
        """Leaves the network with its best weights. A resumed run has the time that was left.

        If the network `is_trained` already, the weights that it starts with may be the best.
        """
        keep_freed_memory()
        saved = load_checkpoint(checkpoint, self._tensors) if checkpoint else None
        history = self._history = self._team.leaders(saved or History(seconds))
        for tensor in self._tensors.values():
            self._team.copy_leaders(tensor)
        started, next_save = time.monotonic() - history.seconds, self._save_after(0)
        self._task.network.train()
        self._task.weights_changed()
        if is_trained and not history.scores:
            self._validate()
            if history.seconds_allowed:  # The last validation will take as long.
                left = history.seconds_allowed - 2 * self._validation_seconds
                history.seconds_allowed = max(left, history.seconds_allowed / 4)
            started = time.monotonic()
        with held_signals() as signals, progress.task("Training", 1) as advance:
            advance(history.share)
            for batch in self._batches():
                before = history.share
                is_stopping = self._step(batch, started, bool(signals))
                advance(history.share - before)
                self._note_and_validate(before)
                is_due = is_stopping or history.ending or time.monotonic() >= next_save
                if checkpoint and is_due:
                    saving = time.monotonic()
                    save_checkpoint(checkpoint, history, self._tensors)
                    next_save = self._save_after(time.monotonic() - saving)
                if is_stopping and not history.ending:
                    if checkpoint:
                        progress.warn("Stopped. The same command goes on from here.")
                    raise KeyboardInterrupt
        self._use(self._best, training=False)
        return history

    def _batches(self) -> Iterator[Any]:
        """This process' share of each step's. The last step of an epoch may wrap around."""
        history, team = self._history, self._team
        while not history.ending:
            batches = self._task.batches(np.random.default_rng([*self._seed, history.epoch]))
            epoch = history.epoch
            while history.epoch == epoch and not history.ending:
                own = batches[(history.batch + team.rank) % len(batches)]
                history.batch += team.size
                if history.batch >= len(batches):
                    history.epoch, history.batch = epoch + 1, 0
                self._epochs = history.epoch + history.batch / len(batches)
                yield own

    def _step(self, batch: Any, started: float, is_signalled: bool) -> bool:
        """Returns whether any process was told to stop."""
        history, team, cpu_time = self._history, self._team, time.process_time()
        seed = np.random.SeedSequence([*self._seed, history.steps, team.rank]).generate_state(1)
        torch.manual_seed(int(seed[0]))
        loss, pieces = self._task.learn(batch)
        elapsed = (time.monotonic() - started) * (team.rank == 0)
        figures = torch.tensor([float(loss), pieces, is_signalled, elapsed], device=team.device)
        total_loss, all_pieces, signals, history.seconds = team.add_up(figures).tolist()
        if not math.isfinite(total_loss):
            lower = f"learning.rate={self._settings.rate / 10:.1g}"
            raise InputError(f"Training has diverged. Try a lower rate: --set {lower}.")
        team.add_up(self._optimizer.gradient)

        by_time = history.seconds / (history.seconds_allowed or math.inf)
        share = min(max(self._epochs / self._settings.epochs, by_time), 1)
        self._optimizer.step(history.steps, self._rate((history.share + share) / 2), all_pieces)
        self._task.weights_changed()
        if history.steps % _STEPS_BETWEEN_RELEASES == _STEPS_BETWEEN_RELEASES - 1:
            release_gaps()
        if share == 1:
            history.ending = "time" if by_time >= 1 else "epochs"
        self._loss, self._pieces = self._loss + total_loss, self._pieces + all_pieces
        history.share, history.steps = share, history.steps + 1
        history.pieces += int(all_pieces)
        history.learning_cpu_seconds += time.process_time() - cpu_time
        return bool(signals)

    def _rate(self, share: float) -> float:
        """It rises, and then falls in a straight line to zero at the end of the run."""
        warmup = self._settings.warmup
        rising = max(share / warmup, self._history.steps / _LONGEST_WARMUP)
        return self._settings.rate * min(rising, (1 - share) / (1 - warmup), 1)

    def _note_and_validate(self, share_before: float) -> None:
        history = self._history

        def has_passed_one_of(marks: int) -> bool:
            return int(history.share * marks) > int(share_before * marks)

        if has_passed_one_of(_POINTS_ON_THE_CURVE):
            history.losses.append((round(self._epochs, 4), round(self._loss / self._pieces, 4)))
            self._loss = self._pieces = 0
        has_time = self._validation_seconds <= 2 * _PAUSES * (history.seconds - self._validated_at)
        is_due = has_passed_one_of(self._settings.validations)
        if history.ending or (is_due and (has_time or history.seconds_allowed is None)):
            self._validate()

    def _validate(self) -> None:
        history, optimizer, started = self._history, self._optimizer, time.monotonic()
        if history.ending:
            optimizer.update_average(history.steps)
        self._team.copy_leaders(optimizer.weights)  # Different processors drift apart.
        current = optimizer.weights.clone()
        self._use(optimizer.average, training=False)
        score = self._task.validate() if self._team.rank == 0 else 0.0
        self._use(current, training=True)
        score, self._validation_seconds = self._team.leaders((score, time.monotonic() - started))
        self._validated_at = history.seconds
        history.scores.append((round(self._epochs, 4), score))
        since_best = int(np.argmax([score for _, score in reversed(history.scores)]))
        if not since_best:
            self._best.copy_(optimizer.average)
        elif since_best >= self._settings.patience:
            history.ending = history.ending or "no gain"
        loss = f", loss {history.losses[-1][1]:.2f}" if history.losses else ""
        progress.remark(f"Epoch {self._epochs:.1f}{loss}, validation score {score:.2f}")

    def _use(self, weights: Tensor, *, training: bool) -> None:
        self._optimizer.weights.copy_(weights)
        self._task.network.train(training)
        self._task.weights_changed()

    def _save_after(self, seconds_to_save: float) -> float:
        """Early in a run checkpoints come sooner, so that little of its work can be lost."""
        wait = min(self._settings.checkpoint_seconds, 2 + self._history.seconds / 4)
        return time.monotonic() + max(wait, seconds_to_save / _PAUSES)
