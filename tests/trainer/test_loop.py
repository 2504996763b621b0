import os
import signal
from dataclasses import replace
from itertools import count, repeat

import pytest
import torch
from safetensors import SafetensorError

from aulari import InputError
from aulari.trainer import checkpoint, loop
from aulari.trainer.loop import Trainer
from aulari.trainer.optimizer import Optimizer
from aulari.trainer.settings import Learning
from aulari.trainer.team import Team

SETTINGS = Learning(epochs=10, rate=0.3, weight_decay=0, checkpoint_seconds=0)


class Regression:
    """Learns y = 2x from noisy samples."""

    def __init__(self, scores=None, at_step=lambda step: None):
        torch.manual_seed(1)
        self.network = torch.nn.Linear(4, 4)
        self.scores, self.at_step, self.steps, self.validated = scores or count(), at_step, 0, []

    def batches(self, chance):
        return torch.from_numpy(chance.normal(size=(20, 8, 4))).float()

    def learn(self, x):
        self.at_step(self.steps)
        self.steps += 1
        loss = (self.network(x) - 2 * x + 0.1 * torch.randn(8, 4)).square().sum()
        loss.backward()
        return loss.detach(), len(x)

    def weights_changed(self):
        pass

    def validate(self):
        self.validated.append(self.network.weight.detach().clone())
        return next(self.scores)


def train(task, file=None, seconds=None, is_trained=False, **changes):
    trainer = Trainer(task, replace(SETTINGS, **changes), Team(torch.device("cpu")), [1])
    return trainer.run(file, seconds, is_trained=is_trained)


@pytest.mark.parametrize("optimizer", ["whitened", "adam"])
def test_it_learns(optimizer):
    history = train(task := Regression(), optimizer=optimizer)
    assert (history.ending, history.steps, len(history.scores)) == ("epochs", 200, 10)
    torch.testing.assert_close(task.network.weight, 2 * torch.eye(4), atol=0.05, rtol=0)


def test_it_stops_early_with_the_best_weights():
    history = train(task := Regression(iter([1, 5, 4, 3, 9])), patience=2)
    assert (history.ending, history.steps) == ("no gain", 80)
    assert torch.equal(task.network.weight, task.validated[1])
    assert train(Regression(repeat(0)), patience=1).ending == "epochs"


def test_a_trained_network_that_only_gets_worse_keeps_its_weights():
    start = (task := Regression(count(0, -1))).network.weight.clone()
    history = train(task, is_trained=True)
    assert (history.ending, history.scores[0]) == ("no gain", (0, 0))
    assert torch.equal(task.network.weight, start)


@pytest.mark.parametrize("optimizer", ["whitened", "adam"])
def test_frozen_weights_stay_and_tied_ones_stay_tied(optimizer):
    task = Regression()
    first, second = task.network, torch.nn.Linear(4, 4)
    second.weight = first.weight
    frozen = first.bias.requires_grad_(False).clone()
    task.network, task.validate = torch.nn.Sequential(first, second).eval(), lambda: 0
    task.at_step = lambda step: task.network.training or pytest.fail("It has no dropout.")
    history = train(task, optimizer=optimizer, rate=0.05, weight_decay=0.1)
    assert history.losses[-1][1] < history.losses[0][1] / 2
    assert torch.equal(first.bias, frozen) and second.weight is first.weight


def test_the_rate_falls_to_zero_as_the_time_runs_out(monkeypatch):
    rates, clock, step = [], [0], Optimizer.step
    monkeypatch.setattr(loop.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(Optimizer, "step", lambda *given: (rates.append(given[2]), step(*given)))
    history = train(Regression(at_step=lambda step: clock.insert(0, step + 1)), seconds=50)
    assert (history.ending, history.steps) == ("time", 50)
    assert rates[0] < 0.05 and max(rates) > 0.29 and rates[-1] < 0.005


def ctrl_c(step, monkeypatch):
    signal.raise_signal(signal.SIGINT)


def crash(step, monkeypatch):
    raise MemoryError


def full_disk(step, monkeypatch):
    def write_half(tensors, path, metadata):
        path.write_bytes(b"half")
        raise SafetensorError(os.strerror(28))

    monkeypatch.setattr(checkpoint, "save_file", write_half)


@pytest.mark.parametrize(
    ("fault", "error", "steps_left"),
    [(ctrl_c, KeyboardInterrupt, 125), (crash, MemoryError, 127), (full_disk, InputError, 127)],
)
def test_a_stopped_run_goes_on_to_the_very_same_weights(
    tmp_path, monkeypatch, fault, error, steps_left
):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    train(whole := Regression(repeat(1)))
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(Trainer, "_save_after", lambda *_: 0)
        stopped = Regression(repeat(1), lambda step: step == 73 and fault(step, patch))
        train(stopped, tmp_path / "checkpoint")
    train(resumed := Regression(repeat(1)), tmp_path / "checkpoint")
    assert resumed.steps == steps_left
    assert torch.equal(resumed.network.weight, whole.network.weight)
    assert [path.name for path in tmp_path.iterdir()] == ["checkpoint"]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_divergence_is_reported():
    task = Regression(at_step=lambda step: task.network.bias.data.fill_(torch.inf))
    with pytest.raises(InputError, match="diverged"):
        train(task)
