"""Linear-chain models in CRFsuite, trained by the averaged passive-aggressive algorithm."""

import ctypes
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pycrfsuite

from aulari.runtime.arrays import UInt8Array

Features = list[bytes]

_EPOCHS = 8


def features(*names: str) -> Features:
    return [name.encode() for name in names]


def train(examples: Iterable[tuple[list[Features], Sequence[str]]]) -> UInt8Array:
    """The bytes of a model of these labelled sequences. With none, it is empty."""
    trainer = pycrfsuite.Trainer("pa", {"max_iterations": _EPOCHS}, verbose=False)
    is_empty = True
    for items, labels in examples:
        trainer.append(items, labels)
        is_empty = False
    if is_empty:
        return np.zeros(0, np.uint8)
    # CRFsuite shuffles with the C library's generator, and has no way to seed it.
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(1)
    with TemporaryDirectory(prefix="aulari-") as folder:
        path = Path(folder, "model")
        trainer.train(str(path))
        return np.fromfile(path, np.uint8)


class Labeller:
    """A trained model. An empty one gives empty labels."""

    def __init__(self, model: UInt8Array) -> None:
        self._bytes = model.tobytes()  # CRFsuite reads them in place.
        self._tagger: Any = pycrfsuite.Tagger()
        self.labels: list[str] = []
        if self._bytes:
            self._tagger.open_inmemory(self._bytes)
            self.labels = self._tagger.labels()

    def label(self, items: list[Features]) -> list[str]:
        return self._tagger.tag(items) if self.labels and items else [""] * len(items)

    def probability(self, label: str) -> float:
        """That of `label` for the first item that was last labelled."""
        return float(self._tagger.marginal(label, 0))
