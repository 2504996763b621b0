"""How an LSTM language model is trained."""

from dataclasses import dataclass

from aulari.runtime.settings import AUTO, bounded


@dataclass(frozen=True)
class LstmTraining:
    minutes: float = bounded(2, 0, 100_000)
    """The most that training takes. With 0 there is no such model."""
    epochs: float = bounded(AUTO, 0.001, 10_000)
    """If set, it ends training instead of `minutes`, so that the result can be repeated."""
    width: int = bounded(256, 32, 4096)
    """Of the LSTM, rounded up to a multiple of 32. Embeddings have half."""
    dropout: float = bounded(AUTO, 0, 0.9)
    """By default it grows with the number of epochs that there is time for."""
