"""A phrase-based model: its parts, and how a model folder stores them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from aulari.corpus.arrays import Vocabularies
from aulari.lm import Automaton, Ngrams
from aulari.morphs.generation import Generator
from aulari.phrase.casing import Casing
from aulari.phrase.decoder import Decoder, Search
from aulari.phrase.link_model import LinkModel
from aulari.phrase.reranking import FEATURES, Mixture, Reranker
from aulari.phrase.table import ORIENTATIONS, PhraseTable
from aulari.phrase.weights import Weights
from aulari.phrase.wording import Morphology
from aulari.runtime.arrays import Float32Array
from aulari.runtime.settings import changed
from aulari.store.arrays import open_arrays
from aulari.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class PhraseModel:
    vocabularies: Vocabularies
    decoder: Decoder
    language_models: list[Ngrams]
    """What the decoder's automaton was built from, for export."""
    search: Search
    casing: Casing | None
    """None for a model of text that comes tokenised, whose case is never changed."""
    factors: Sequence[str] = ()
    """What the last language models are of, if not of the target's tokens."""
    morphology: Morphology | None = None
    """With one, the target's tokens are morphs."""
    reranker: Reranker | None = None
    analysers: Mapping[str, Any] = field(default_factory=dict)
    """The description of the taggers that it was trained with. Translating does not use them."""
    analyser_files: Mapping[str, object] = field(default_factory=dict)

    @property
    def words(self) -> Vocabulary:
        """The target's."""
        return self.morphology.words if self.morphology else self.vocabularies.target

    def listed(self, wanted: int) -> int:
        """How many translations the decoder must list, for the model to give so many."""
        return max(wanted, self.search.reranked) if self.reranker else wanted

    def with_weights(self, weights: Float32Array) -> "PhraseModel":
        return replace(
            self, decoder=self.decoder._replace(weights=self.decoder.weights.like(weights))
        )

    def with_analysers(
        self, described: Mapping[str, Any], files: Mapping[str, object]
    ) -> "PhraseModel":
        return replace(self, analysers=described, analyser_files=files)

    def describe(self) -> dict[str, Any]:
        extras = {
            "factors": list(self.factors),
            "morphs": self.morphology and {"words": len(self.words)},
            "reranking": self.reranker
            and {
                "weights": self.reranker.weights.tolist(),
                "lstm": bool(self.reranker.mixture),
                "links": bool(self.reranker.links),
            },
            "analysers": self.analysers,
        }
        return {key: value for key, value in extras.items() if value} | {
            "tokenized": self.casing is None,
            "search": asdict(self.search),
            "weights": self.decoder.weights.to_lists(),
            "sizes": {
                "source_words": len(self.vocabularies.source),
                "target_words": len(self.vocabularies.target),
                "phrase_pairs": self.decoder.table.pairs.targets.size,
                "ngrams": [np.diff(model.starts).tolist() for model in self.language_models],
            },
        }

    def arrays(self) -> dict[str, object]:
        morphology, reranker = self.morphology, self.reranker
        trees = {
            "source-words": self.vocabularies.source.to_array(),
            "target-words": self.vocabularies.target.to_array(),
            "table": self.decoder.table,
            "automaton": self.decoder.models,
            **{f"lm{n}": model for n, model in enumerate(self.language_models)},
            "casing": self.casing,
            "whole-words": morphology and morphology.words.to_array(),
            "generator": morphology and morphology.generator.to_array(),
            "word-model": reranker and reranker.ngrams,
            "lstm": reranker and reranker.mixture,
            "link-model": reranker and reranker.links,
            **self.analyser_files,
        }
        return {name: tree for name, tree in trees.items() if tree is not None}

    @classmethod
    def open(cls, folder: Path, manifest: dict[str, Any]) -> "PhraseModel":
        words = (open_arrays(np.ndarray, folder / f"{side}-words") for side in ("source", "target"))
        table, models = (
            open_arrays(PhraseTable, folder / "table"),
            open_arrays(Automaton, folder / "automaton"),
        )
        weights = Weights.from_lists(manifest["weights"])
        expected = [table.pairs.scores.shape[1], len(models.unigrams), 2 * ORIENTATIONS, 1, 1, 1]
        if [group.shape for group in weights] != [(n,) for n in expected]:
            raise ValueError("its weights do not match the model's features")
        if not np.abs(weights.vector()).max() < 1000:
            raise ValueError("its weights are out of range")
        vocabularies = Vocabularies._make(map(Vocabulary.from_array, words))
        model = cls(
            vocabularies,
            Decoder(table, models, weights),
            [open_arrays(Ngrams, folder / f"lm{n}") for n in range(len(models.unigrams))],
            changed(Search(), manifest["search"]),
            None if manifest["tokenized"] else open_arrays(Casing, folder / "casing"),
            manifest.get("factors", ()),
            _open_morphology(folder, vocabularies.target) if "morphs" in manifest else None,
            _open_reranker(folder, manifest["reranking"]) if "reranking" in manifest else None,
        )
        stems = (path.with_suffix("") for path in folder.glob("*-analyser.*.npy"))
        files = {stem.name: open_arrays(np.ndarray, stem) for stem in stems}
        model = model.with_analysers(manifest.get("analysers", {}), files)
        if model.describe()["sizes"] != manifest["sizes"]:
            raise ValueError("it does not describe the arrays beside it")
        return model


def _open_morphology(folder: Path, units: Vocabulary) -> Morphology:
    words, generator = (
        open_arrays(np.ndarray, folder / name) for name in ("whole-words", "generator")
    )
    return Morphology(units, Vocabulary.from_array(words), Generator.from_array(generator))


def _open_reranker(folder: Path, described: dict[str, Any]) -> Reranker:
    weights = np.array(described["weights"], np.float32)
    if weights.shape != (len(FEATURES),):
        raise ValueError("the reranker's weights do not match its features")
    return Reranker(
        open_arrays(Automaton, folder / "word-model"),
        open_arrays(Mixture, folder / "lstm") if described["lstm"] else None,
        open_arrays(LinkModel, folder / "link-model") if described["links"] else None,
        weights,
    )
