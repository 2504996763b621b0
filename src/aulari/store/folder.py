"""Model folders: a JSON manifest beside arrays. Nothing in one is pickled, so none can run code."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from aulari.runtime.errors import InputError
from aulari.store.arrays import save_arrays
from aulari.store.atomic import new_folder, refuse_to_replace
from aulari.store.blobs import Blob

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_OWN = (
    *(MANIFEST, "*.npy", "weights-*.safetensors", "ctranslate2.*"),
    *("sentencepiece.model", "words.txt", "learning-curve.png"),
    *("phrase", "forward", "backward"),
)
_LITTER = ".DS_Store", "Thumbs.db"


def check_output(folder: Path, force: bool, own: Sequence[str] = _OWN) -> None:
    """Stops unless a model may be written to `folder`.

    Force replaces a model and nothing else: the folder must have a file like the first of the `own`
    patterns, and none that is like none of them.
    """
    if folder.is_file():
        raise InputError(f"{folder} is a file, and a model is a folder. Choose another name.")
    is_model = (folder / own[0]).is_file()
    for path in folder.rglob("*") if folder.is_dir() else ():
        if not is_model or not any(map(path.match, [*own, *_LITTER])):
            raise InputError(
                f"{folder} holds {path.name}, which is not a model's. Choose a new folder."
            )
    refuse_to_replace(folder, force)


def write_folder(
    folder: Path, manifest: Mapping[str, Any], arrays: Mapping[str, object], force: bool
) -> None:
    """Writes the manifest, and each blob or tree of `arrays` under its name."""
    check_output(folder, force)
    with new_folder(folder) as draft:
        for name, tree in arrays.items():
            (draft / name).parent.mkdir(exist_ok=True)
            if isinstance(tree, Blob):
                (draft / name).write_bytes(tree.read())
            else:
                save_arrays(tree, draft / name)
        whole = {"format": FORMAT_VERSION, "aulari": version("aulari"), **manifest}
        (draft / MANIFEST).write_text(json.dumps(whole, indent=2) + "\n", encoding="utf-8")
        check_output(folder, force)


@contextmanager
def reading_manifest(folder: Path, *kinds: str) -> Iterator[dict[str, Any]]:
    """The manifest of a model of one of these kinds. A key that it lacks is reported as damage."""
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no folder of that name"
        raise InputError(f"{folder} is not a model: {cause}. Make one with `aulari train`.")
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer Aulari. Upgrade Aulari to open it.")
        if manifest["kind"] not in kinds:
            raise InputError(
                f"{folder} is a {manifest['kind']} model, not a {' or '.join(kinds)} model."
            )
        yield manifest
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged ({error!r}). Copy or train the model again."
        ) from error
