"""A hybrid model: its three parts, and how a model folder stores them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from aulari.hybrid.features import feature_names
from aulari.hybrid.settings import HybridSearch
from aulari.neural import NeuralModel
from aulari.phrase import PhraseModel
from aulari.runtime.arrays import Float32Array
from aulari.runtime.settings import changed


@dataclass(frozen=True)
class HybridModel:
    phrase: PhraseModel
    forward: NeuralModel
    backward: NeuralModel
    weights: Float32Array
    """Of the `feature_names`."""
    search: HybridSearch
    trusts_network: bool
    """Whether its translations may be taken whole. A weak one likes its own nonsense too well."""

    def describe(self) -> dict[str, Any]:
        return {
            "tokenized": self.phrase.casing is None,
            "search": asdict(self.search),
            "weights": dict(zip(feature_names(self.phrase), self.weights.tolist(), strict=True)),
            "trusts_network": self.trusts_network,
            "phrase": self.phrase.describe(),
            "forward": self.forward.describe(),
            "backward": self.backward.describe(),
        }

    def arrays(self) -> dict[str, object]:
        """Each part has a folder of its own."""
        parts: dict[str, Mapping[str, object]] = {
            "phrase": self.phrase.arrays(),
            "forward": self.forward.files(),
            "backward": self.backward.files(),
        }
        return {f"{part}/{name}": tree for part in parts for name, tree in parts[part].items()}

    @classmethod
    def open(cls, folder: Path, manifest: Mapping[str, Any]) -> "HybridModel":
        phrase = PhraseModel.open(folder / "phrase", manifest["phrase"])
        weights = np.array([manifest["weights"][n] for n in feature_names(phrase)], np.float32)
        if not np.isfinite(weights).all():
            raise ValueError("its weights are out of range")
        return cls(
            phrase,
            NeuralModel.open(folder / "forward", manifest["forward"]),
            NeuralModel.open(folder / "backward", manifest["backward"]),
            weights,
            changed(HybridSearch(), manifest["search"]),
            bool(manifest["trusts_network"]),
        )
