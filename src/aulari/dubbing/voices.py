"""Finding, fetching and running a Piper voice."""

import json
import re
import shutil
import textwrap
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import numpy as np

from aulari.dubbing.sound import Sound
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language, language_tag, same_language
from aulari.runtime.onnx import cpu_session, onnx_runtime
from aulari.runtime.threads import thread_count
from aulari.store.hub import ConvertedModels, HubError, download
from aulari.text.files import read_text

REPOSITORY = "rhasspy/piper-voices"
DEFAULT_VOICES = {
    "ca": "ca_ES-upc_ona-medium",
    "en": "en_US-ljspeech-medium",
    "es": "es_ES-davefx-medium",
    "eu": "eu_ES-antton-medium",
}
CHARACTERS_AT_ONCE = 400
"""The network's memory grows with what it is given. Few sentences are this long."""

_NAME = re.compile(r"([a-z]{2,3})[_-]([a-z]{2})-(\w+)-(x_low|low|medium|high)")
_CHOICES = (
    f"Give --voice a name from huggingface.co/{REPOSITORY}, such as {DEFAULT_VOICES['en']}, "
    "or an .onnx file."
)
_CACHE = ConvertedModels("voices", 1)


class Voice(Protocol):
    language: str
    sample_rate: int

    def speak(self, text: str) -> Sound:
        """`text` at the voice's own rate."""


class PiperVoice:
    def __init__(self, model: Path, threads: int | None, seed: int) -> None:
        onnx_runtime().set_seed(seed % 2**31)  # A session reads it when it is made.
        import piper

        self._model, threads = model, thread_count(threads)
        text = read_text(_settings_of(model))
        try:
            settings = json.loads(text)
            config = piper.PiperConfig.from_dict(settings)
            code = settings.get("language", {}).get("code") or config.espeak_voice.split("-")[0]
            self.language = language_tag(code)
            session = cpu_session(model, threads)
        except Exception as error:  # ONNX Runtime raises nothing narrower.
            raise self._unusable(error) from error
        self.sample_rate: int = config.sample_rate
        self._piper = piper.PiperVoice(session, config)
        self._manner = piper.SynthesisConfig(normalize_audio=False)

    def speak(self, text: str) -> Sound:
        # Piper takes what is between double brackets for phonemes.
        parts = textwrap.wrap(re.sub(r"\[(?=\[)", "[ ", text), CHARACTERS_AT_ONCE)
        try:
            chunks = [c for part in parts for c in self._piper.synthesize(part, self._manner)]
        except Exception as error:
            raise self._unusable(error) from error
        return np.concatenate([np.zeros(0, np.float32), *(c.audio_float_array for c in chunks)])

    def _unusable(self, error: Exception) -> InputError:
        return InputError(
            f"Cannot use {self._model} as a Piper voice: {error!r}. If it is damaged, delete it "
            f"with its folder or download it again. {_CHOICES}"
        )


def load_voice(
    name: str | Path | None, language: str | None, threads: int | None = None, seed: int = 1
) -> Voice:
    """The voice `name`, which must speak `language`, or else that language's default."""
    if find_spec("piper") is None:
        raise InputError(
            'Dubbing needs Piper. Install it with `pip install ".[dub]"` in a clone of Aulari.'
        )
    name = str(name or _default_voice(language))
    is_file = name.lower().endswith(".onnx")
    model = _local(Path(name)) if is_file else _downloaded(name, language)
    return PiperVoice(model, threads, seed)


def refuse_other_language(spoken: str, language: str | None) -> None:
    if language and not same_language(spoken, language):
        raise InputError(
            f"The voice speaks {base_language(spoken)}, and the subtitles are in "
            f"{base_language(language)}. Choose another --voice, or other subtitles."
        )


def _default_voice(language: str | None) -> str:
    if language is None:
        raise InputError(
            "The subtitles do not say what language they are in. Give --to or --voice, or name "
            "their file like talk.en.vtt."
        )
    if base_language(language) not in DEFAULT_VOICES:
        raise InputError(f"There is no default voice for {language}. {_CHOICES}")
    return DEFAULT_VOICES[base_language(language)]


def _settings_of(model: Path) -> Path:
    return model.with_name(f"{model.name}.json")


def _local(model: Path) -> Path:
    for file in (model, _settings_of(model)):
        if not file.is_file():
            raise InputError(
                f"{file} does not exist. A Piper voice is two files in one folder, NAME.onnx and "
                "NAME.onnx.json."
            )
    return model


def _downloaded(name: str, language: str | None) -> Path:
    if not (match := _NAME.fullmatch(name.strip().lower())):
        raise InputError(f"There is no voice {name!r}. {_CHOICES}")
    family, region, speaker, quality = match.groups()
    refuse_other_language(family, language)
    locale = f"{family}_{region.upper()}"
    name = f"{locale}-{speaker}-{quality}"
    folder = f"{family}/{locale}/{speaker}/{quality}"
    files = [f"{name}.onnx", f"{name}.onnx.json"]

    def fetch(_: str) -> Path:
        voice = download(REPOSITORY, [f"{folder}/{file}" for file in files]) / folder
        if not all((voice / file).is_file() for file in files):
            raise HubError(f"It was not found in {REPOSITORY}.")
        return voice

    def keep(original: Path, draft: Path) -> None:
        for file in files:
            shutil.copyfile(original / file, draft / file)

    try:
        return _CACHE.from_hub(name, fetch, keep) / files[0]
    except HubError as error:
        raise InputError(
            f"Cannot get the voice {name}. {error} Check the name and the network, or copy its "
            ".onnx and .onnx.json files from another machine and give the first to --voice."
        ) from error
