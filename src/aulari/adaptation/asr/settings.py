"""How a recogniser is adapted."""

from dataclasses import dataclass

from aulari.runtime.settings import bounded


@dataclass(frozen=True)
class Listening:
    hours: float = bounded(10, 0.001, 1000)
    """The most speech to learn from."""
    epochs: float = bounded(3, 0.001, 1000)
    rate: float = bounded(0.0005, 1e-8, 1)
    """The peak of the learning rate."""
    batch: int = bounded(2, 1, 1000)
    """Windows of 30 seconds in a step."""
    rank: int = bounded(32, 1, 256)
    """Of the change to each matrix."""
