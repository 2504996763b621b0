"""From a shape to a network."""

from aulari.neural.lstm import Lstm
from aulari.neural.network import Network
from aulari.neural.operations import Operations
from aulari.neural.shapes import Shape, TransformerShape
from aulari.neural.transformer import Transformer


def build_network(
    shape: Shape, vocabulary: int, operations: Operations, dropout: float = 0
) -> Network:
    if isinstance(shape, TransformerShape):
        return Transformer(shape, vocabulary, operations, dropout)
    return Lstm(shape, vocabulary, operations, dropout)
