import random

import pytest
import torch
from torch.nn import functional

from aulari import InputError
from aulari.neural import operations
from aulari.neural.layout import Layout
from aulari.neural.operations import Operations, choose_precision, launch, operations_for
from aulari.neural.operations.plain import Heads
from aulari.neural.operations.products import FloatProducts
from aulari.trainer import hardware

CPU = torch.device("cpu")


def plain():
    return Operations(FloatProducts(torch.float32))


def fused(precision="float32"):
    if precision == "int8" and not hardware.has_int8(CPU):
        precision = "bfloat16"  # The lowest that this processor has.
    return operations_for(CPU, precision)


def gradients(network, packed):
    chance = random.Random(1)
    source, target = (
        packed([chance.choices(range(3, 48), k=length) for length in lengths])
        for lengths in [(1, 5, 17, 33, 16), (18, 1, 4, 7, 3)]
    )
    states, attention = network.decode(source, target)
    loss, gradient = network.operations.output_loss(states, network.embedding, target.pieces, 0.1)
    ((states * gradient).sum() + (0 if attention is None else attention.square().sum())).backward()
    return float(loss), torch.cat([w.grad.to_dense().flatten() for w in network.parameters()])


@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.1), ("int8", 0.2)]
)
def test_kernels_give_plain_pytorchs_loss_and_gradients(
    shape, random_network, packed, precision, tolerance
):
    loss, expected = gradients(random_network(shape, plain()), packed)
    ours, found = gradients(random_network(shape, fused(precision)), packed)
    assert ours == pytest.approx(loss, rel=tolerance / 20)
    assert (found - expected).norm() < tolerance * expected.norm()


def test_threads_do_not_change_what_kernels_give(shape, random_network, packed, monkeypatch):
    alone = gradients(random_network(shape, dropout=0.2), packed)
    monkeypatch.setattr(launch, "_NUMBERS_WORTH_A_THREAD", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    together = gradients(random_network(shape, dropout=0.2), packed)
    assert together[0] == alone[0] and torch.equal(together[1], alone[1])


@pytest.mark.parametrize("make", [plain, fused])
def test_the_loss_in_parts_is_pytorchs_smoothed_cross_entropy(make):
    torch.manual_seed(1)
    states, weight = (torch.randn(rows, 16, requires_grad=True) for rows in (10, 32))
    targets, ours = torch.randint(32, (10,)), make()
    smoothed = functional.cross_entropy(
        states @ weight.T, targets, reduction="sum", label_smoothing=0.2
    )
    expected = torch.autograd.grad(smoothed, [states, weight])
    ours.logits_at_once = 100
    loss, gradient = ours.output_loss(states, weight, targets, 0.2)
    torch.testing.assert_close(
        loss, functional.cross_entropy(states @ weight.T, targets, reduction="sum")
    )
    torch.testing.assert_close([gradient, weight.grad], list(expected), atol=1e-4, rtol=1e-4)


def test_linear_attention_and_the_cell_are_pytorchs():
    torch.manual_seed(1)
    x, weight = (torch.randn(*size, requires_grad=True) for size in [(5, 96), (16, 96)])
    expected = torch.autograd.grad(functional.linear(x.relu(), weight).square().sum(), [x, weight])
    plain().linear(x, weight, rectify=True).square().sum().backward()
    torch.testing.assert_close([x.grad, weight.grad], list(expected))

    layout = Layout(torch.tensor([5]).numpy(), CPU)
    q, k, v = (part.view(5, 2, 16).transpose(0, 1) for part in x.chunk(3, dim=1))
    attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
    found, _ = plain().attend(x, None, Heads(2, layout, layout, 0.25, causal=True))
    torch.testing.assert_close(found, attended.transpose(0, 1).flatten(1))

    cell, state = torch.nn.LSTMCell(96, 16, bias=False), (torch.randn(5, 16), torch.randn(5, 16))
    summands = x @ cell.weight_ih.T, state[0] @ cell.weight_hh.T
    torch.testing.assert_close(plain().lstm_cell(*summands, state[1]), cell(x, state))


def test_dropout_keeps_the_mean_and_its_gradient_has_the_same_mask():
    torch.manual_seed(1)
    x = torch.ones(300, 64, requires_grad=True)
    first, second = fused().dropout(x, 0.25), fused().dropout(x, 0.25)
    first.sum().backward()
    assert first.unique().tolist() == pytest.approx([0, 4 / 3])
    assert first.mean().item() == pytest.approx(1, abs=0.03)
    assert torch.equal(x.grad, first) and not torch.equal(first, second)


def test_gradients_too_small_for_8_bits_are_right_on_average():
    torch.manual_seed(1)
    products, weight = fused("int8").products, torch.ones(32, 16)
    gradient = torch.full((4000, 32), 0.002)  # A quarter of the step that 1 / 127 makes.
    gradient[:, 0] = 1
    products.backward(
        gradient, products.forward(torch.ones(4000, 16), weight, False)[1], weight, False
    )
    assert weight.grad[1:].mean().item() == pytest.approx(8, rel=0.1)


@pytest.mark.parametrize(
    ("instructions", "precision"),
    [
        ({"avx512_vnni": True}, "int8"),
        ({"amx_bf16": True}, "bfloat16"),
        ({"avx2": True}, "float32"),
    ],
)
def test_precision_is_lowered_only_where_the_processor_gains(monkeypatch, instructions, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: instructions)
    assert choose_precision("auto", CPU) == precision
    if precision != "int8":
        with pytest.raises(InputError, match="need a CPU with AVX-512 VNNI"):
            operations.choose_precision("int8", CPU)
