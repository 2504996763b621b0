"""Writing down windows of speech, as a task for the trainer."""

import math
import time
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aulari.adaptation.asr.lessons import Excerpt
from aulari.adaptation.asr.network import Decoder
from aulari.adaptation.asr.settings import Listening
from aulari.runtime.progress import remark
from aulari.speech.weights import Weights, decoding_of, read_decoder
from aulari.systems.run import Run
from aulari.systems.team import training_team
from aulari.trainer.checkpoint import History
from aulari.trainer.hardware import fastest_float
from aulari.trainer.loop import Trainer
from aulari.trainer.settings import Learning

_LEAST_SECONDS = 1.0
_SHARES = 0.6, 0.0
_UNSCORED = -100
_ROWS = 16
"""Texts are padded to a multiple of this, so that the products take few shapes."""


def train_decoder(
    folder: Path,
    learnt: Sequence[Excerpt],
    held_out: Sequence[Excerpt],
    settings: Listening,
    run: Run,
    closing: float,
) -> tuple[Weights, History]:
    """Goes on from the converted model in `folder`. `closing` is the seconds to leave over."""
    learning = Learning(
        epochs=settings.epochs, rate=settings.rate, weight_decay=0, averaging=0, validations=1
    )
    checkpoint = run.stages.place("checkpoint", (learnt, held_out, settings, run.seed))
    with training_team(run) as team:
        torch.manual_seed(run.seed)
        dtype = fastest_float(team.device)
        network = Decoder(read_decoder(folder), settings.rank, dtype)
        suppressed = decoding_of(folder)["suppress_ids"]
        task = Transcribing(network.to(team.device), learnt, held_out, settings.batch, suppressed)
        trainer = Trainer(task, learning, team, [run.seed])
        left = run.deadline - time.monotonic() - closing
        seconds = max(left, _LEAST_SECONDS) if math.isfinite(left) else None
        history = trainer.run(checkpoint, seconds)
        _take_back(task, history.scores[-1][1])
        return network.merged(), history


def _take_back(task: "Transcribing", score: float) -> None:
    """Keeps the share of the change that scores best, given the `score` of all of it.

    The decoder soon knows its text by heart. Going part of the way back (Wortsman et al. 2022)
    leaves fewer errors on other lectures than stopping early does.
    """
    scores = {1.0: score}
    for share in _SHARES:
        task.network.keep(share)
        scores[share] = task.validate()
    task.network.keep(best := max(scores, key=scores.__getitem__))
    remark(f"Keeping {best:.0%} of the change: score {scores[best]:.2f}, from {scores[0]:.2f}")


class Transcribing:
    def __init__(
        self,
        network: Decoder,
        examples: Sequence[Excerpt],
        held_out: Sequence[Excerpt],
        batch: int,
        suppressed: Collection[int],
    ) -> None:
        """Whisper may not write the `suppressed` tokens, such as brackets, so none is taught."""
        self.network = network
        self._examples, self._held_out, self._batch = examples, held_out, batch
        self._suppressed = frozenset(suppressed)

    def batches(self, chance: np.random.Generator) -> list[list[Excerpt]]:
        order = [self._examples[at] for at in chance.permutation(len(self._examples))]
        return [order[at : at + self._batch] for at in range(0, len(order), self._batch)]

    def learn(self, batch: Sequence[Excerpt]) -> tuple[Tensor, int]:
        losses, tokens = [], 0
        for loss, count in map(self._loss, batch):
            loss.backward()
            losses.append(loss.detach())
            tokens += count
        return torch.stack(losses).sum(), tokens

    def weights_changed(self) -> None:
        """Nothing is kept that depends on them."""

    @torch.no_grad()
    def validate(self) -> float:
        """The geometric mean of the right tokens' probabilities, in percent."""
        losses, counts = zip(*map(self._loss, self._held_out), strict=True)
        return 100 * math.exp(-float(sum(losses)) / sum(counts))

    def _loss(self, example: Excerpt) -> tuple[Tensor, int]:
        tokens, device = example.passage.tokens, self.network.embeddings.device
        end = tokens[-1]
        padding = -(len(tokens) - 1) % _ROWS
        # The prompt's tokens come after the one that ends a text.
        targets = [
            _UNSCORED if token > end or token in self._suppressed else token for token in tokens[1:]
        ]
        logits = self.network(
            torch.tensor(tokens[:-1] + [end] * padding, device=device),
            torch.from_numpy(np.load(example.states)).to(device),
        )
        padded = torch.tensor(targets + [_UNSCORED] * padding, device=device)
        loss = functional.cross_entropy(logits, padded, ignore_index=_UNSCORED, reduction="sum")
        return loss, len(targets) - targets.count(_UNSCORED)
