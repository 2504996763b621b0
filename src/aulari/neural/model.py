"""A trained neural model: its vocabulary, and the weights of one network or of several."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from aulari.neural.compiled import SHORTLIST
from aulari.neural.decoding import Beam
from aulari.neural.pieces import SPELLERS, Speller, Subwords
from aulari.neural.shapes import SHAPES, Shape, TransformerShape
from aulari.runtime.errors import InputError
from aulari.runtime.settings import changed
from aulari.store.blobs import Blob

KINDS = tuple(SHAPES)
COMPILED = ("model.bin", "config.json", "shared_vocabulary.json", SHORTLIST)
"""CTranslate2's files. In a model folder their names start with `ctranslate2.`."""
_VOCABULARY_FILES = {"bpe": "sentencepiece.model", "words": "words.txt"}
EXPORTED = (*COMPILED, *_VOCABULARY_FILES.values())
CURVE = "learning-curve.png"


class Member(NamedTuple):
    shape: Shape
    parameters: int
    weights: Blob
    """In safetensors' format."""

    @property
    def kind(self) -> str:
        return "transformer" if isinstance(self.shape, TransformerShape) else "lstm"


@dataclass(frozen=True)
class NeuralModel:
    speller: Speller
    members: list[Member]
    longest_source: int
    """In pieces. It has seen too few longer ones to be trusted with them."""
    search: Beam
    compiled: Mapping[str, Blob]
    """The files of a single Transformer for CTranslate2, or none."""
    curve: Blob | None = None

    @property
    def kind(self) -> str:
        return self.members[0].kind

    @classmethod
    def open(cls, folder: Path, manifest: Mapping[str, Any]) -> "NeuralModel":
        def blob(name: str) -> Blob:
            return Blob.open(folder / name, manifest["files"][name])

        spelling = manifest["vocabulary"]["kind"]
        speller = SPELLERS[spelling](
            blob(_VOCABULARY_FILES[spelling]).read(), manifest["tokenized"]
        )
        members = [
            Member(
                changed(SHAPES[each["kind"]](), each["shape"]),
                each["parameters"],
                blob(_weights(n)),
            )
            for n, each in enumerate(manifest["networks"])
        ]
        is_compiled = f"ctranslate2.{COMPILED[0]}" in manifest["files"]
        return cls(
            speller,
            members,
            int(manifest["longest_source"]),
            changed(Beam(), manifest["search"]),
            {name: blob(f"ctranslate2.{name}") for name in COMPILED if is_compiled},
            blob(CURVE) if (folder / CURVE).is_file() and CURVE in manifest["files"] else None,
        )

    def describe(self) -> dict[str, Any]:
        return {
            "tokenized": self.speller.tokenized,
            "vocabulary": {"kind": self._spelling, "size": len(self.speller.names)},
            "networks": [
                {"kind": each.kind, "shape": asdict(each.shape), "parameters": each.parameters}
                for each in self.members
            ],
            "longest_source": self.longest_source,
            "search": asdict(self.search),
            "files": {name: blob.seal for name, blob in self.files().items()},
        }

    def files(self) -> dict[str, Blob]:
        return {
            _VOCABULARY_FILES[self._spelling]: Blob(self.speller.to_bytes()),
            **{_weights(n): member.weights for n, member in enumerate(self.members)},
            **{f"ctranslate2.{name}": blob for name, blob in self.compiled.items()},
            **({CURVE: self.curve} if self.curve else {}),
        }

    def shares_vocabulary(self, other: "NeuralModel") -> bool:
        mine, theirs = self.speller, other.speller
        return (mine.names, mine.tokenized) == (theirs.names, theirs.tokenized)

    @classmethod
    def ensemble(cls, models: Sequence["NeuralModel"]) -> "NeuralModel":
        """Models that share their vocabulary as one, with the first's search settings."""
        members = [member for model in models for member in model.members]
        return (
            replace(models[0], members=members, compiled={}, curve=None)
            if models[1:]
            else models[0]
        )

    def export_ctranslate2(self, folder: Path) -> None:
        if not self.compiled:
            what = "an ensemble" if self.members[1:] else "an LSTM"
            raise InputError(f"CTranslate2 runs a single Transformer, and this model is {what}.")
        for name, blob in self.compiled.items():
            (folder / name).write_bytes(blob.read())
        # Aulari ends each source itself, to see the attention on that end. Others need not.
        config = json.loads(self.compiled["config.json"].read()) | {"add_source_eos": True}
        (folder / "config.json").write_text(json.dumps(config, indent=2), encoding="utf-8")
        (folder / _VOCABULARY_FILES[self._spelling]).write_bytes(self.speller.to_bytes())

    @property
    def _spelling(self) -> str:
        return "bpe" if isinstance(self.speller, Subwords) else "words"


def _weights(member: int) -> str:
    return f"weights-{member + 1}.safetensors"
