"""The weights of a converted Whisper: reading them, and writing a changed decoder.

CTranslate2 has no reader for Python. This one follows `ModelSpec._serialize`, which writes them.
"""

import json
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from ctranslate2.specs import WhisperSpec
from ctranslate2.specs.model_spec import index_spec
from numpy.typing import NDArray
from tokenizers import Tokenizer

from aulari.runtime.errors import InputError
from aulari.speech.convert import vocabulary_of

Weights = Mapping[str, NDArray[Any]]
"""By CTranslate2's names, as in `decoder/layer_0/ffn/linear_0/weight`."""

_FILE_VERSION = 6
_TYPES = ("float32", "int8", "int16", "int32", "float16")


def read_decoder(folder: Path) -> Weights:
    """In floats, with the first layer of the encoder: CTranslate2 loads no model without one."""
    path = folder / "model.bin"
    try:
        with path.open("rb") as file:
            stored = dict(_variables(file, path))
            for _ in range(_number(file, "I")):
                alias, name = _text(file), _text(file)
                stored[alias] = stored[name]
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise InputError(
            f"Cannot read the weights in {path} ({error}). Give --asr a size, or the model in "
            "Hugging Face's own format."
        ) from error
    return {
        name: _in_floats(value, stored.get(f"{name}_scale"))
        for name, value in stored.items()
        if not name.endswith("_scale") and not (name.startswith("encoder/") and _layer_of(name))
    }


def count_layers(weights: Weights) -> int:
    return 1 + max(map(_layer_of, weights))


def decoding_of(folder: Path) -> dict[str, Any]:
    """The tokens that a model never writes, its languages, and the heads that time words."""
    return dict(json.loads((folder / "config.json").read_bytes()))


def write_decoder(weights: Weights, original: Path, folder: Path) -> None:
    """In 16 bits, so that it can be trained further. A CPU rounds it to 8 as it loads it."""
    heads = int(weights["decoder/num_heads"])
    spec = WhisperSpec(1, heads, count_layers(weights), heads)
    for name, value in weights.items():
        scope, _, field = name.rpartition("/")
        if value.ndim:
            setattr(index_spec(spec, scope), field, np.asarray(value, np.float16))
    tokenizer = Tokenizer.from_file(str(original / "tokenizer.json"))
    spec.register_vocabulary(vocabulary_of(tokenizer, len(weights["decoder/embeddings/weight"])))
    for key, value in decoding_of(original).items():
        spec.config.add_attribute(key, value)
    spec.validate()
    spec.optimize()
    folder.mkdir(parents=True)
    spec.save(str(folder))


def _variables(file: BinaryIO, path: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    if _number(file, "I") != _FILE_VERSION or _text(file) != "WhisperSpec":
        raise ValueError("it is no Whisper of this version of CTranslate2")
    whole, _revision = np.memmap(path, mode="r"), _number(file, "I")
    for _ in range(_number(file, "I")):
        name = _text(file)
        shape = [_number(file, "I") for _ in range(_number(file, "B"))]
        kind, size = _TYPES[_number(file, "B")], _number(file, "I")
        yield name, np.frombuffer(whole[file.tell() :][:size], kind).reshape(shape)
        file.seek(size, 1)


def _number(file: BinaryIO, kind: str) -> int:
    return int(struct.unpack(kind, file.read(struct.calcsize(kind)))[0])


def _text(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()


def _layer_of(name: str) -> int:
    number = name.split("/")[1].removeprefix("layer_")
    return int(number) if number.isdigit() else 0


def _in_floats(value: NDArray[Any], scales: NDArray[Any] | None) -> NDArray[Any]:
    """A quantised matrix has a scale for each row."""
    return value if scales is None else np.asarray((value.T / scales).T, np.float16)
