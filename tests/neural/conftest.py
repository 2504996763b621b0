import numpy as np
import pytest
import torch

from aulari.neural.building import build_network
from aulari.neural.network import Packed
from aulari.neural.operations import operations_for
from aulari.neural.shapes import LstmShape, TransformerShape
from aulari.runtime.arrays import starts_of
from aulari.text.rows import Sentences

CPU = torch.device("cpu")
SHAPES = {
    "transformer": TransformerShape(2, 2, 96, 32, 2),
    "dot": LstmShape(32),
    "general": LstmShape(32, 2, 2, "general"),
    "concat": LstmShape(32, attention="concat", input_feeding=False),
    "none": LstmShape(32, attention="none"),
}


@pytest.fixture(params=SHAPES)
def shape(request):
    return SHAPES[request.param]


@pytest.fixture(scope="session")
def random_network():
    """Makes a network whose weights depend only on its shape and the seed."""

    def make(shape, operations=None, *, vocabulary=48, seed=1, dropout=0):
        torch.manual_seed(seed)
        operations = operations or operations_for(CPU, "float32")
        return build_network(shape, vocabulary, operations, dropout)

    return make


@pytest.fixture(scope="session")
def packed():
    def pack(rows):
        words = np.array([piece for row in rows for piece in row], np.int32)
        return Packed.of(Sentences(words, starts_of(list(map(len, rows)))), CPU)

    return pack
