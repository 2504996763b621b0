"""A treebank that a user names, and the analyser that comes of it."""

import hashlib
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from aulari.runtime import progress
from aulari.runtime.arrays import Float64Array
from aulari.store.arrays import fingerprint
from aulari.tagging.accuracy import Accuracy, measure
from aulari.tagging.analyser import Analyser, Models, parse_treebank, train_models
from aulari.text.files import read_lines

_HELD_OUT = 20  # One sentence in so many.


class Trained(NamedTuple):
    models: Models
    accuracy: Float64Array
    """The fields of `Accuracy`, on the sentences that were held out."""

    def describe(self) -> dict[str, Any]:
        figures = zip(Accuracy._fields, self.accuracy.tolist(), strict=True)
        held_out = {
            name: int(figure) if name.endswith("tokens") else figure
            for name, figure in figures
            if not math.isnan(figure)
        }
        return {"held_out": held_out, "fingerprint": fingerprint(self.models)}


class Treebank:
    def __init__(self, path: str | Path, *, tokenized: bool) -> None:
        self._path, self._tokenized = path, tokenized
        self._lines = read_lines(path)
        self.key = hashlib.sha256("\n".join(self._lines).encode()).hexdigest(), tokenized
        """What the analyser depends on."""

    def train(self) -> Trained:
        with progress.task(f"Training a tagger on {Path(self._path).name}"):
            training = parse_treebank(self._path, self._lines, tokenized=self._tokenized)
            held = training[_HELD_OUT - 1 :: _HELD_OUT]
            del training[_HELD_OUT - 1 :: _HELD_OUT]
            models = train_models(training)
            accuracy = measure(Analyser(models), held, training)
        if held:
            names = {"tags": accuracy.tags, "lemmas": accuracy.lemmas, "chunks": accuracy.chunk_f1}
            told = (f"{name} {share:.1f}%" for name, share in names.items() if share > 0)
            progress.remark(f"Right on {accuracy.tokens:,} held-out tokens: {', '.join(told)}")
        return Trained(models, np.array(accuracy, np.float64))
