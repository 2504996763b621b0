"""The pipeline that trains an LSTM language model. PyTorch is loaded only to train one."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from aulari.lm.factoring import Factoring, factor_words
from aulari.lm.lstm import LstmLanguageModel
from aulari.lm.lstm_settings import LstmTraining
from aulari.runtime.kernels import source_digest
from aulari.runtime.settings import AUTO
from aulari.store.arrays import fingerprint
from aulari.systems.run import Run
from aulari.systems.sizing import Machine
from aulari.text.rows import Sentences
from aulari.trainer.settings import Learning

_MOST_EPOCHS = 15
_COST = 6
"""Of a weight for each word, in products: three, and as much again for all else."""
_VALIDATION_WORDS = 30_000
_CLOSING_SECONDS = 1.5
"""For the last validation and checkpoint."""
_LEAST_SECONDS = 0.1


def train_lstm_lm(
    text: Sentences,
    dev: Sentences,
    vocabulary_size: int,
    settings: LstmTraining,
    run: Run,
    spellings: Sequence[str] | None = None,
) -> LstmLanguageModel:
    """`spellings` are the vocabulary's words. Rare ones then learn from those spelt like them."""
    deadline = run.deadline
    if settings.epochs == AUTO:
        deadline = min(deadline, time.monotonic() + 60 * settings.minutes)
    factoring = factor_words(np.bincount(text.words, minlength=vocabulary_size), spellings)
    dev = dev.take(np.arange(0, dev.size, len(dev.words) // _VALIDATION_WORDS + 1))
    code = [source_digest(f"aulari.{name}") for name in ("neural.language_model", "trainer.loop")]
    inputs = fingerprint(text, dev, factoring, settings, run.seed, run.minutes, code)
    checkpoint = run.stages.place("checkpoint", inputs)
    return run.stages.run(
        "lstm language model",
        LstmLanguageModel,
        inputs,
        lambda: _train(text, dev, factoring, settings, run._replace(deadline=deadline), checkpoint),
    )


def _train(
    text: Sentences,
    dev: Sentences,
    factoring: Factoring,
    settings: LstmTraining,
    run: Run,
    checkpoint: Path | None,
) -> LstmLanguageModel:
    import torch

    from aulari.neural.language_model import LanguageNetwork, Predicting
    from aulari.neural.operations import choose_precision, operations_for
    from aulari.systems.team import training_team
    from aulari.trainer.loop import Trainer

    with training_team(run) as team:
        precision = choose_precision("auto", team.device)
        machine = Machine(team.device.type == "cuda", precision, run.threads, team.size)
        width, words = -(-settings.width // 32) * 32, len(text.words) + text.size
        learning = _plan(settings, words, len(factoring.member_stems), machine)
        torch.manual_seed(run.seed)
        operations = operations_for(team.device, precision)
        network = LanguageNetwork(factoring, width, operations, learning.dropout).to(team.device)
        trainer = Trainer(
            Predicting(network, text, dev, learning.batch), learning, team, [run.seed]
        )
        seconds = max(run.deadline - time.monotonic() - _CLOSING_SECONDS, _LEAST_SECONDS)
        trainer.run(checkpoint, seconds if math.isfinite(seconds) else None)
        return network.exported()


def _plan(settings: LstmTraining, words: int, classes: int, machine: Machine) -> Learning:
    most_epochs = epochs = settings.epochs
    if settings.epochs == AUTO:
        weights = settings.width * (6.5 * settings.width + classes / 2)
        in_time = 60 * settings.minutes * machine.products_a_second / (_COST * weights * words)
        most_epochs, epochs = _MOST_EPOCHS, min(in_time, _MOST_EPOCHS)
    dropout = min(0.1 * epochs**0.5, 0.4)
    return Learning(
        epochs=most_epochs,
        batch=int(min(max((epochs * words) ** 0.5, 100), 4000)),
        rate=0.008 * (256 / settings.width) ** 0.5,
        dropout=dropout if settings.dropout == AUTO else settings.dropout,
        warmup=0.03,
        weight_decay=0.1,
        validations=6,
        patience=2,
    )
