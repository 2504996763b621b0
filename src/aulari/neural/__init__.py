"""An LSTM and a Transformer behind one engine. Importing this package loads no PyTorch."""

from aulari.neural.engine import NeuralEngine
from aulari.neural.model import EXPORTED, KINDS, NeuralModel

__all__ = ["EXPORTED", "KINDS", "NeuralEngine", "NeuralModel"]
