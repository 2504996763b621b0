"""Run as a program, this file is one of the processes that its test starts."""

import json
import sys
from pathlib import Path

import pytest
import torch

from aulari.trainer.loop import Trainer
from aulari.trainer.settings import Learning
from aulari.trainer.team import join_team


class TwoFacts:
    """Each of its two batches teaches one weight, so neither process could learn both alone."""

    def __init__(self, seed):
        torch.manual_seed(seed)
        self.network = torch.nn.Linear(2, 1, bias=False)

    def batches(self, chance):
        return [(0, 1.0), (1, -2.0)]

    def learn(self, fact):
        loss = (self.network.weight[0, fact[0]] - fact[1]).square()
        loss.backward()
        return loss.detach(), 1

    def weights_changed(self):
        pass

    def validate(self):
        return 0.0


def test_each_process_ends_with_what_all_have_learnt(torchrun, tmp_path):
    torchrun(__file__, tmp_path)
    first, second = (json.loads((tmp_path / rank).read_text()) for rank in "01")
    assert first == second == pytest.approx([1, -2], abs=0.02)


if __name__ == "__main__":
    with join_team("cpu") as team:
        task = TwoFacts(seed=team.rank)
        settings = Learning(epochs=150, rate=0.2, weight_decay=0, optimizer="adam")
        Trainer(task, settings, team, [1]).run(None, None)
    Path(sys.argv[1], str(team.rank)).write_text(json.dumps(task.network.weight[0].tolist()))
