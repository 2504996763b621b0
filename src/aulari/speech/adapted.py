"""An adapted recogniser's folder: a converted Whisper, and a decoder for each adapted language.

The original decoder stays. It tells the language and whether anybody speaks, and it writes every
other language, so that adapting can harm none of these.
"""

import json
import shutil
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from aulari.store.folder import FORMAT_VERSION, MANIFEST, reading_manifest

KIND = "recogniser"
DECODERS = "adapted"
FILES = (
    *(MANIFEST, "model.bin", "config.json", "preprocessor_config.json", "tokenizer.json"),
    *("vocabulary.*", "cpu", "cpu/encoder.onnx*", DECODERS, f"{DECODERS}/??", f"{DECODERS}/???"),
)


class Adapted(NamedTuple):
    size: str | None = None
    """Which of OpenAI's models it was made from, if any."""
    languages: tuple[str, ...] = ()
    """Those with a decoder of their own, by Whisper's codes."""
    adaptations: tuple[dict[str, Any], ...] = ()
    """How each went, the latest last."""


def read_adapted(folder: Path) -> Adapted:
    """Any other Whisper has no manifest, and no adapted language."""
    if not (folder / MANIFEST).exists() and not (folder / DECODERS).exists():
        return Adapted()
    with reading_manifest(folder, KIND) as manifest:
        return Adapted(
            manifest["size"], tuple(manifest["languages"]), tuple(manifest["adaptations"])
        )


def decoder_folder(folder: Path, code: str) -> Path:
    return folder / DECODERS / code


def files_of(folder: Path) -> list[Path]:
    """Those that a recogniser is made of, without whatever else lies there."""
    files = chain.from_iterable(map(folder.glob, ["*", "cpu/*", f"{DECODERS}/*/*"]))
    return sorted(file for file in files if file.is_file() and any(map(file.match, FILES)))


def copy_recogniser(original: Path, folder: Path, without: Path) -> None:
    """Fills `folder` with the files of `original`, but for those in its folder `without`."""
    for file in files_of(original):
        if not file.is_relative_to(without):
            copy = folder / file.relative_to(original)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def write_manifest(folder: Path, adapted: Adapted) -> None:
    whole = {"format": FORMAT_VERSION, "aulari": version("aulari"), "kind": KIND}
    text = json.dumps(whole | adapted._asdict(), indent=2)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")
