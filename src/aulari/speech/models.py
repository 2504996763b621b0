"""Finding, fetching and loading a Whisper model. What is converted is kept in the cache."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from aulari.runtime.devices import choose_device
from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.store.hub import ConversionError, ConvertedModels, HubError, download, is_hub_name

DEFAULT_MODEL = "large-v3-turbo"
SIZES = ("tiny", "base", "small", "medium", "large-v2", "large-v3", "large-v3-turbo")
CONVERSION = 1
"""Part of a cached model's name: raise it when `convert` comes to write something else."""

_ALIASES = {"turbo": "large-v3-turbo", "large": "large-v3"}
_ENGLISH_ONLY = ("tiny.en", "base.en", "small.en", "medium.en")
_HUB_FILES = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors", "model.bin"]
_CHOICES = f"Give --asr a size ({', '.join(SIZES)}), a Hugging Face name or a folder."
_CACHE = ConvertedModels("whisper", CONVERSION)


class RecogniserError(InputError):
    """The recogniser cannot be had, so no other recording would fare better."""


def load_whisper(name: str, device: str, threads: int) -> Any:
    """A `faster_whisper.WhisperModel`: in 8 bits on a CPU, in 16 on a GPU."""
    import ctranslate2

    try:
        has_gpu = choose_device(device, ctranslate2.get_cuda_device_count) == "cuda"
    except InputError as error:
        raise RecogniserError(str(error)) from error
    folder = whisper_folder(name)
    if has_gpu:
        try:
            model = _load(folder, "cuda", "float16", threads)
            # CUDA's libraries are looked for only on first use.
            model.detect_language(features=np.zeros((model.model.n_mels, 1), np.float32))
            return model
        except (RecogniserError, RuntimeError) as error:
            if device == "cuda":
                raise RecogniserError(f"Cannot use the GPU: {error} Use --device cpu.") from error
            warn(f"Using the CPU, since the GPU failed: {error}")
    return _load(folder, "cpu", "int8", threads)


def whisper_folder(name: str) -> Path:
    """The folder of `name` in CTranslate2's format, made on first use."""
    size = _ALIASES.get(name.lower(), name.lower())
    try:
        if size in SIZES + _ENGLISH_ONLY:
            return _CACHE.from_hub(f"openai/whisper-{size}", _download, _convert)
        if (folder := Path(name)).is_dir():
            return folder if _is_converted(folder) else _CACHE.from_folder(folder, _convert)
        if is_hub_name(name):
            return _CACHE.from_hub(name, _download, _convert)
    except HubError as error:
        raise RecogniserError(f"{error} {error.way_out('--asr', _CHOICES)}") from error
    except ConversionError as error:
        raise RecogniserError(f"Cannot use {name} as a recogniser: {error}. {_CHOICES}") from error
    except InputError as error:
        raise RecogniserError(str(error)) from error
    raise RecogniserError(f"There is no recogniser {name!r}. {_CHOICES}")


def _is_converted(folder: Path) -> bool:
    # Without a tokeniser of its own, faster-whisper would fetch one that may not match.
    return (folder / "model.bin").is_file() and (folder / "tokenizer.json").is_file()


def _download(name: str) -> Path:
    return download(name, _HUB_FILES)


def _convert(original: Path, draft: Path) -> None:
    if _is_converted(original):
        shutil.copytree(original, draft, dirs_exist_ok=True)
        return
    from aulari.speech import convert  # CTranslate2's writers import PyTorch.

    try:
        convert.convert(original, draft)
    except convert.ConversionError as error:
        raise ConversionError(error) from error


def _load(folder: Path, device: str, compute_type: str, threads: int) -> Any:
    from faster_whisper import WhisperModel

    try:
        return WhisperModel(str(folder), device, compute_type=compute_type, cpu_threads=threads)
    except Exception as error:  # The tokeniser's library raises nothing narrower.
        raise RecogniserError(
            f"Cannot load the recogniser in {folder}: {error}. If it is damaged, delete it."
        ) from error
