"""How a network is trained."""

from dataclasses import dataclass
from typing import Literal

from aulari.runtime.settings import AUTO, bounded


@dataclass(frozen=True)
class Learning:
    """What is `AUTO` is chosen from the corpus, the device and the time."""

    epochs: float = bounded(AUTO, 0.001, 10_000)
    batch: int = bounded(AUTO, 1, 1_000_000)
    """Target pieces in a batch, for each process."""
    rate: float = bounded(AUTO, 1e-8, 1)
    """The peak of the learning rate."""
    dropout: float = bounded(AUTO, 0, 0.9)
    warmup: float = bounded(0.08, 0.001, 0.9)
    """The share of the run over which the rate rises. It then falls to zero at the end."""
    weight_decay: float = bounded(0.05, 0, 10)
    label_smoothing: float = bounded(0.1, 0, 0.9)
    guidance: float = bounded(0.3, 0, 10)
    """The weight of the loss that makes attention follow word alignments."""
    shortlist: bool = True
    """Whether the softmax leaves out most of the pieces that no target has."""
    averaging: float = bounded(0.05, 0, 1)
    """The share of the steps so far that the averaged weights span."""
    validations: int = bounded(10, 1, 10_000)
    patience: int = bounded(4, 1, 10_000)
    """Training stops early after so many validations in a row below the best."""
    precision: Literal["auto", "int8", "bfloat16", "float32"] = "auto"
    checkpoint_seconds: float = bounded(30, 0, 100_000)
    optimizer: Literal["whitened", "adam"] = "whitened"
