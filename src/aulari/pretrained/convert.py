"""From a model in transformers' format to a folder that CTranslate2 runs. Only this needs PyTorch.

No code of the model's is run: its type is one of transformers' own, and pickled weights are read
by PyTorch's loader for tensors alone.
"""

import json
import pickle
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aulari.pretrained.card import Card
from aulari.pretrained.families import MODEL_TYPES, card_of
from aulari.pretrained.heads import best_heads
from aulari.pretrained.pieces import SOURCE_MODEL, TARGET_MODEL, TOKENIZER, VOCABULARY, cutters
from aulari.runtime.arrays import Float32Array
from aulari.store.hub import ConversionError

CONFIG = "config.json"
ADDED = "added-pieces.safetensors"
"""Beside an adapted model's weights. Under each piece's name are its rows in the encoder's
embeddings, in the decoder's, and in the output layer."""
_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


def check_type(folder: Path) -> None:
    try:
        kind = json.loads((folder / CONFIG).read_bytes())["model_type"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ConversionError(f"it has no {CONFIG} in transformers' format") from error
    if kind not in MODEL_TYPES:
        raise ConversionError(f"it is a {kind} model")


def convert(original: Path, folder: Path) -> None:
    """Fills `folder` with the network in 8 bits, its tokeniser and its card."""
    check_type(original)
    import torch
    from ctranslate2.converters import TransformersConverter

    with _quietly(), torch.no_grad():
        with _explaining():
            model, tokenizer = load_network(original), _load_tokenizer(original)

            class Loaded(TransformersConverter):  # type: ignore[misc]
                def load_model(self, *arguments: Any, **options: Any) -> Any:
                    return model

                def load_tokenizer(self, *arguments: Any, **options: Any) -> Any:
                    return tokenizer

            # Its `convert` would leave no moment at which to choose the heads.
            spec = Loaded(str(original))._load()
            vocabulary = spec._vocabularies["source"][0]
            card = card_of(model.config, tokenizer, vocabulary)
        _save_tokenizer(tokenizer, vocabulary, card, folder)
        with _explaining():
            numbers = {piece: number for number, piece in enumerate(vocabulary)}
            heads = best_heads(model, numbers, cutters(folder), card.direction("", *_a_pair(card)))
            if heads:
                spec.decoder.alignment_layer, spec.decoder.alignment_heads = map(np.int16, heads)
            if added := added_pieces(original):
                _add(spec, added)
            spec.validate()
            spec.optimize(quantization="int8")
        spec.save(str(folder))
    replace(card, aligns=heads is not None).write(folder)


def load_network(original: Path, **changes: Any) -> Any:
    """`changes` are to its configuration."""
    import torch
    from transformers import AutoModelForSeq2SeqLM

    with _quietly(), _explaining():
        model, report = AutoModelForSeq2SeqLM.from_pretrained(
            original,
            dtype=torch.float32,
            attn_implementation="eager",  # The others return no attention.
            weights_only=True,
            output_loading_info=True,
            **_SAFELY | changes,
        )
    # transformers would fill these with random numbers.
    if missing := [key for key in report["missing_keys"] if ".layers." in key or ".block." in key]:
        raise ConversionError(f"its weights lack {min(missing)}")
    return model


def added_pieces(original: Path) -> dict[str, Float32Array]:
    from safetensors.numpy import load_file

    with _explaining():
        return load_file(original / ADDED) if (original / ADDED).is_file() else {}


def _add(spec: Any, pieces: dict[str, Float32Array]) -> None:
    import torch

    rows, output = torch.from_numpy(np.stack(list(pieces.values()), 1)), spec.decoder.projection
    tables = spec.encoder.embeddings[0], spec.decoder.embeddings, output
    for table, more in zip(tables, rows, strict=True):
        table.weight = torch.cat([table.weight, more])
    if output.has_bias():
        output.bias = torch.nn.functional.pad(output.bias, (0, len(pieces)))
    for side in spec._vocabularies.values():
        side[0] = [*side[0], *pieces]


def _load_tokenizer(original: Path) -> Any:
    from transformers import AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(original, **_SAFELY)
    if getattr(tokenizer, "separate_vocabs", False):
        raise ValueError("it has a vocabulary for each side, which CTranslate2 does not convert")
    if not any((original / name).is_file() for name in tokenizer.vocab_files_names.values()):
        raise ValueError("it has no tokeniser")
    if hasattr(tokenizer, "lang_token_to_id"):  # M2M100's may leave its tags out of its listing.
        whole = tokenizer.get_vocab() | tokenizer.lang_token_to_id
        tokenizer.get_vocab = lambda: whole
    return tokenizer


def _save_tokenizer(tokenizer: Any, vocabulary: list[str], card: Card, folder: Path) -> None:
    (folder / VOCABULARY).write_text(json.dumps(vocabulary), encoding="utf-8")
    if card.family == "marian":
        for file, name in zip(tokenizer.spm_files, (SOURCE_MODEL, TARGET_MODEL), strict=True):
            shutil.copyfile(file, folder / name)
    elif card.family == "m2m100":
        shutil.copyfile(tokenizer.spm_file, folder / SOURCE_MODEL)
    elif hasattr(tokenizer, "backend_tokenizer"):
        (folder / TOKENIZER).write_text(tokenizer.backend_tokenizer.to_str(), encoding="utf-8")
    else:
        raise ConversionError(f"its tokeniser is a {type(tokenizer).__name__}")


def _a_pair(card: Card) -> tuple[str, str]:
    """Languages that the model takes, in the Latin alphabet if it has such."""
    source, target = (
        usual if usual in side.tags or not side.tags else next(iter(side.tags))
        for side, usual in ((card.sources, "en"), (card.targets, "fr"))
    )
    return source, target


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except pickle.UnpicklingError as error:
        raise ConversionError("its weights are damaged, or hold more than tensors") from error
    except Exception as error:  # Four libraries read a stranger's files, each with its own errors.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ConversionError(cause or repr(error)) from error


@contextmanager
def _quietly() -> Iterator[None]:
    from transformers.utils import logging

    controls: Any = logging
    level, had_bars = controls.get_verbosity(), controls.is_progress_bar_enabled()
    with warnings.catch_warnings(action="ignore"):
        controls.set_verbosity(controls.CRITICAL)
        controls.disable_progress_bar()
        try:
            yield
        finally:
            controls.set_verbosity(level)
            if had_bars:
                controls.enable_progress_bar()
