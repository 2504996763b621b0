"""A pretrained model, from its Hugging Face name or folder. It is converted into the cache."""

import copy
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from aulari.neural.compiled import CompiledRunner
from aulari.neural.decoding import Beam
from aulari.pretrained.card import CARD, Card, Direction
from aulari.pretrained.convert import CONFIG, check_type, convert
from aulari.pretrained.pieces import (
    SOURCE_MODEL,
    TARGET_MODEL,
    TOKENIZER,
    VOCABULARY,
    Cutter,
    cutters,
)
from aulari.runtime.devices import choose_device
from aulari.runtime.errors import InputError
from aulari.store.folder import MANIFEST
from aulari.store.hub import ConversionError, ConvertedModels, HubError, download, is_hub_name

CACHE = ConvertedModels("translators", conversion=1)
"""Raise `conversion` when `convert` comes to write something else."""
EXPORTED = ("model.bin", CONFIG, VOCABULARY, SOURCE_MODEL, TARGET_MODEL, TOKENIZER, CARD)
WEIGHTS = "transformers"
"""The folder in which an adapted model keeps its weights in full, to be adapted again."""
ADAPTED = (*EXPORTED, WEIGHTS)
SEARCH = Beam(beam=4, length_penalty=1.0)

TOKENIZER_FILES = [
    *("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", TOKENIZER),
    *("vocab.json", "target_vocab.json", SOURCE_MODEL, TARGET_MODEL),
    *("spiece.model", "sentencepiece.bpe.model"),
]
_SAFETENSORS = ["model.safetensors", "model.safetensors.index.json", "model-*.safetensors"]
_PICKLES = ["pytorch_model.bin", "pytorch_model.bin.index.json", "pytorch_model-*.bin"]
_CHOICES = (
    "Give -m a folder that `aulari train` wrote, or the Hugging Face name or folder of an OPUS-MT, "
    "M2M100, NLLB or T5 model."
)


def is_pretrained(name: str | Path) -> bool:
    """Whether `name` is a pretrained model's folder, or else reads as a name on Hugging Face."""
    if Path(name).exists():
        return Path(name, CONFIG).is_file() and not Path(name, MANIFEST).is_file()
    return isinstance(name, str) and is_hub_name(name)


class PretrainedModel:
    """One network, which may translate between many languages."""

    def __init__(self, name: str, folder: Path) -> None:
        """`folder` holds the converted model."""
        self.name, self.folder = name, folder
        self._runners: dict[tuple[str, int], CompiledRunner] = {}
        try:
            self.card = Card.read(folder)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(error) from error

    @classmethod
    def open(cls, name: str | Path) -> "PretrainedModel":
        if not (folder := Path(name)).is_dir():
            return cls.from_hub(str(name))
        try:
            is_converted = (folder / CARD).is_file()
            return cls(str(name), folder if is_converted else CACHE.from_folder(folder, convert))
        except ConversionError as error:
            raise _unusable(name, error) from error

    @classmethod
    def from_hub(cls, name: str) -> "PretrainedModel":
        with _from_the_hub(name):
            return cls(name, CACHE.from_hub(name, _download, convert))

    def describe(self) -> dict[str, Any]:
        """A model that names no languages takes any."""
        card = self.card
        sources, targets = (sorted(side.tags) or ["any"] for side in (card.sources, card.targets))
        kind = {"kind": "pretrained", "name": self.name, "family": card.family}
        adapted = {"training": card.training} if card.training else {}
        return kind | {"sources": sources, "targets": targets, "folder": str(self.folder)} | adapted

    def for_pair(self, source: str, target: str) -> "PretrainedModel":
        """The model as adapting starts from it: for this pair alone, which may be new to T5."""
        other = copy.copy(self)
        other.card = self.card.for_pair(self.name, source, target)
        return other

    def original(self) -> Path:
        """The folder of the model in transformers' format, which may have to be downloaded."""
        if not (named := Path(self.name)).is_dir():
            with _from_the_hub(self.name):
                return _download(self.name)
        if not (named / CARD).is_file():
            return named
        if not (named / WEIGHTS).is_dir():
            raise InputError(
                f"{self.name} has its weights only in 8 bits, which cannot be trained. Adapt the "
                "model that it was exported from."
            )
        return named / WEIGHTS

    def direction(self, source: str | None, target: str | None) -> Direction:
        """Either language may be left to the model, if it has only one."""
        return self.card.direction(self.name, source, target)

    @cached_property
    def cutters(self) -> tuple[Cutter, Cutter]:
        try:
            return cutters(self.folder, self.card.characters)
        except Exception as error:  # The tokeniser's library raises nothing narrower.
            raise self._damaged(error) from error

    def runner(self, device: str, threads: int) -> CompiledRunner:
        """The network, which is loaded once for all its languages."""
        from ctranslate2 import get_cuda_device_count

        if (device, threads) not in self._runners:
            chosen = choose_device(device, get_cuda_device_count)
            try:
                self._runners[device, threads] = CompiledRunner(
                    self.folder,
                    device=chosen,
                    threads=threads,
                    end=self.card.end,
                    banned=self.card.banned,
                )
            except InputError as error:
                raise self._damaged(error) from error
        return self._runners[device, threads]

    def export_ctranslate2(self, folder: Path) -> None:
        for name in EXPORTED:
            if (self.folder / name).is_file():
                shutil.copyfile(self.folder / name, folder / name)

    def _damaged(self, error: Exception) -> InputError:
        return InputError(
            f"Cannot load the converted model in {self.folder} ({error}). "
            "If it is damaged, delete it, and convert or copy it again."
        )


@contextmanager
def _from_the_hub(name: str) -> Iterator[None]:
    try:
        yield
    except HubError as error:
        raise InputError(f"{error} {error.way_out('-m', _CHOICES)}") from error
    except ConversionError as error:
        raise _unusable(name, error) from error


def _download(name: str) -> Path:
    """The weights come last, once the model is known to be of use, and in one format only."""
    check_type(download(name, [CONFIG]))
    folder = download(name, TOKENIZER_FILES + _SAFETENSORS)
    return folder if any(folder.glob("model*.safetensors")) else download(name, _PICKLES)


def _unusable(name: str | Path, error: ConversionError) -> InputError:
    return InputError(f"Cannot translate with {name}: {error}. {_CHOICES}")
