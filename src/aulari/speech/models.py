"""Finding, fetching and loading a Whisper model. What is converted is kept in the cache."""

import shutil
from pathlib import Path

from aulari.runtime.devices import choose_device
from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.speech.adapted import Adapted, read_adapted
from aulari.speech.whisper import Whisper
from aulari.store.hub import ConversionError, ConvertedModels, HubError, download, is_hub_name

DEFAULT_MODEL = "large-v3-turbo"
SIZES = ("tiny", "base", "small", "medium", "large-v2", "large-v3", "large-v3-turbo")
CONVERSION = 2
"""Part of a cached model's name: raise it when `convert` comes to write something else."""

_ALIASES = {"turbo": "large-v3-turbo", "large": "large-v3"}
_ENGLISH_ONLY = ("tiny.en", "base.en", "small.en", "medium.en")
_HUB_FILES = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors", "model.bin"]
_CHOICES = f"Give --asr a size ({', '.join(SIZES)}), a Hugging Face name or a folder."
_CACHE = ConvertedModels("whisper", CONVERSION)


class RecogniserError(InputError):
    """The recogniser cannot be had, so no other recording would fare better."""


def load_whisper(name: str, device: str, threads: int) -> Whisper:
    """In 8 bits on a CPU, in 16 on a GPU."""
    import ctranslate2

    try:
        has_gpu = choose_device(device, ctranslate2.get_cuda_device_count) == "cuda"
    except InputError as error:
        raise RecogniserError(str(error)) from error
    folder = whisper_folder(name)
    if has_gpu:
        try:
            return _load(folder, "cuda", threads)
        except RecogniserError as error:
            if device == "cuda":
                raise RecogniserError(f"Cannot use the GPU: {error} Use --device cpu.") from error
            warn(f"Using the CPU, since the GPU failed: {error}")
    return _load(folder, "cpu", threads)


def official_size(name: str) -> str | None:
    """Which of OpenAI's own models `name` stands for, if any."""
    size = name.lower().removeprefix("openai/whisper-")
    size = _ALIASES.get(size, size)
    return size if size in SIZES + _ENGLISH_ONLY else None


def origin_of(name: str) -> Adapted:
    """What can be told of a model without fetching it."""
    if (size := official_size(name)) or not Path(name).is_dir():
        return Adapted(size)
    try:
        return read_adapted(Path(name))
    except InputError as error:
        raise RecogniserError(str(error)) from error


def check_name(name: str) -> None:
    """Stops at what cannot be a recogniser, without fetching anything."""
    if not (origin_of(name).size or Path(name).is_dir() or is_hub_name(name)):
        raise RecogniserError(f"There is no recogniser {name!r}. {_CHOICES}")


def whisper_folder(name: str) -> Path:
    """The folder of `name` in CTranslate2's format, made on first use."""
    check_name(name)
    try:
        if size := official_size(name):
            return _CACHE.from_hub(f"openai/whisper-{size}", _download, _convert)
        if (folder := Path(name)).is_dir():
            return folder if _is_converted(folder) else _CACHE.from_folder(folder, _convert)
        return _CACHE.from_hub(name, _download, _convert)
    except HubError as error:
        raise RecogniserError(f"{error} {error.way_out('--asr', _CHOICES)}") from error
    except ConversionError as error:
        raise RecogniserError(f"Cannot use {name} as a recogniser: {error}. {_CHOICES}") from error
    except InputError as error:
        raise RecogniserError(str(error)) from error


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


def _load(folder: Path, device: str, threads: int) -> Whisper:
    try:
        return Whisper(folder, device, threads)
    except Exception as error:  # The tokeniser's library and ONNX Runtime raise nothing narrower.
        raise RecogniserError(
            f"Cannot load the recogniser in {folder}: {error}. If it is damaged, delete it."
        ) from error
