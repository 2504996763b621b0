import copy

import pytest
import torch

from aulari.trainer.optimizer import Optimizer
from aulari.trainer.settings import Learning


def test_adam_is_pytorchs_on_clipped_mean_gradients():
    torch.manual_seed(1)
    theirs = copy.deepcopy(ours := torch.nn.Linear(4, 3))
    optimizer = Optimizer(ours, Learning(optimizer="adam", weight_decay=0.1), torch.float32)
    reference = torch.optim.AdamW(theirs.parameters(), 0.01, (0.9, 0.98), weight_decay=0.1)
    for step, size in enumerate([0.1, 10, 0.1]):
        x = torch.randn(8, 4)
        (size * ours(x).square()).sum().backward()
        optimizer.step(step, 0.01, 8)
        reference.zero_grad()
        (size * theirs(x).square()).sum().div(8).backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 1)
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


@pytest.mark.parametrize("size", [(4, 12), (12, 4)])
def test_a_whitened_step_is_as_long_in_every_direction(size):
    torch.manual_seed(1)
    layer = torch.nn.Linear(size[1], size[0], bias=False)
    optimizer = Optimizer(layer, Learning(weight_decay=0), torch.float32)
    before, (u, _, v) = layer.weight.detach().clone(), torch.linalg.svd(torch.randn(size), False)
    layer.weight.grad += u * torch.tensor([9, 3, 1, 0.5]) @ v
    optimizer.step(0, 1.0, 1)
    expected = -0.2 * u @ v / (u @ v).square().mean().sqrt()
    torch.testing.assert_close(layer.weight.detach() - before, expected, atol=0.002, rtol=0)


def test_new_rows_move_four_times_as_fast():
    table = torch.nn.Embedding.from_pretrained(torch.zeros(3, 2), freeze=False)
    settings = Learning(optimizer="adam", weight_decay=0)
    optimizer = Optimizer(table, settings, torch.float32, {"weight": [1]})
    optimizer.gradient.fill_(1)
    optimizer.step(0, 0.1, 1)  # Adam's first step is as large as its rate.
    torch.testing.assert_close(table.weight[:, 0], torch.tensor([-0.1, -0.4, -0.1]))
