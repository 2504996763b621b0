from itertools import product

import numpy as np
import pytest
import torch

from aulari.neural.search import beam_search, mixture
from aulari.neural.shapes import LstmShape, TransformerShape
from aulari.text.vocabulary import END

SOURCES = [[5, 6, 7, 3, END], [4, END]]
ALLOWED = [3, 4, 5]
BANNED = [piece for piece in range(16) if piece not in [*ALLOWED, END]]


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def forced(networks, packed, source, pieces):
    target = packed([[*pieces, END]])
    decoded = [network.decode(packed([source]), target) for network in networks]
    each = torch.stack(
        [n.logits(d.states).softmax(1) for n, d in zip(networks, decoded, strict=True)]
    )
    return each.mean(0).log()[range(len(pieces) + 1), target.pieces].sum().item(), decoded[
        0
    ].attention


def test_a_wide_beam_finds_every_translation_with_its_score_and_attention(
    shape, random_network, packed
):
    networks = [random_network(shape, vocabulary=16)]
    found = beam_search(networks, packed(SOURCES), 200, np.array([4, 3]), BANNED, attention=True)
    for source, ended, longest in zip(SOURCES, found, (3, 2), strict=True):
        every = [list(each) for n in range(longest) for each in product(ALLOWED, repeat=n + 1)]
        assert sorted(each.pieces for each in ended) == sorted(every)
        for each in ended:
            score, attention = forced(networks, packed, source, each.pieces)
            assert each.log_probability == pytest.approx(score, abs=1e-3)
            if attention is not None:
                assert each.attention == pytest.approx(
                    attention[:, : len(source)].numpy(), abs=1e-4
                )


@pytest.mark.parametrize("width", [1, 3])
def test_the_beam_narrows_by_one_as_each_hypothesis_ends(random_network, packed, width):
    shapes = LstmShape(32), TransformerShape(1, 1, 32, 32, 2)
    networks = [random_network(shape, vocabulary=16, seed=1) for shape in shapes]
    for network in networks:
        network.embedding[END] = 0.8 * network.embedding[ALLOWED].sum(0)  # So that some end.
    found = beam_search(networks, packed(SOURCES), width, np.array([9, 9]), BANNED, attention=False)
    for source, ours in zip(SOURCES, found, strict=True):
        alive, ended = [(0.0, [])], []
        for step in range(9):
            longer = []
            for score, pieces in alive:
                decoded = [n.decode(packed([source]), packed([[*pieces, END]])) for n in networks]
                scores = mixture(networks, decoded)[-1].tolist()
                longer += [(score + scores[p], [*pieces, p]) for p in ALLOWED + [END] * bool(step)]
            best = sorted(longer, reverse=True)[: width - len(ended)]
            ended += [pieces[:-1] for _, pieces in best if pieces[-1] == END]
            alive = [each for each in best if each[1][-1] != END]
        assert [each.pieces for each in ours] == ended
        for each in ours:
            assert each.log_probability == pytest.approx(
                forced(networks, packed, source, each.pieces)[0], abs=1e-3
            )
    assert any(found)
