"""Models from Hugging Face: downloading them, and keeping what they are converted to."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from aulari.runtime.cache import cache_folder
from aulari.runtime.errors import InputError
from aulari.runtime.progress import task
from aulari.store.atomic import new_folder

Convert = Callable[[Path, Path], None]
"""Fills the second folder from the first."""

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class HubError(InputError):
    """A model cannot be downloaded."""

    def way_out(self, option: str, choices: str) -> str:
        """What to do, where `option` names the model and `choices` says what it takes."""
        return (
            "Check the name and the network, or copy the model from another machine and give its "
            f"folder with {option}."
        )


class NoSuchModelError(HubError):
    def way_out(self, option: str, choices: str) -> str:
        return choices


class ConversionError(Exception):
    """Says why a model cannot be converted, as the end of a sentence."""


def is_hub_name(name: str) -> bool:
    """Whether `name` reads as `owner/model`, and not as a path inside a folder that exists."""
    return bool(_HUB_NAME.fullmatch(name)) and not Path(name).parent.exists()


def exists(name: str) -> bool:
    try:
        _look_up(name)
    except NoSuchModelError:
        return False
    return True


def download(name: str, patterns: Sequence[str]) -> Path:
    """A folder with those of the model's files that match. With no network, an earlier one does."""
    _keep_quiet()
    from huggingface_hub import snapshot_download

    try:
        _look_up(name)
    except HubError:
        with suppress(OSError):
            return Path(snapshot_download(name, allow_patterns=[*patterns], local_files_only=True))
        raise
    with _asking_for(name):
        return Path(snapshot_download(name, allow_patterns=[*patterns]))


@dataclass(frozen=True)
class ConvertedModels:
    """The models of one `kind` in the user's cache. Each appears whole or not at all."""

    kind: str
    conversion: int
    """Part of each model's name, so that one from an older conversion is made again."""

    def place(self, name: str) -> Path:
        return cache_folder(self.kind) / f"{name.replace('/', '--')}.{self.conversion}"

    def from_hub(self, name: str, fetch: Callable[[str], Path], convert: Convert) -> Path:
        """Only the first call for a `name` uses the network."""
        if not self.place(name).is_dir():
            with task(f"Downloading {name} from Hugging Face (only this once)"):
                original = fetch(name)
            _install(original, self.place(name), name, convert)
        return self.place(name)

    def from_folder(self, folder: Path, convert: Convert) -> Path:
        """A folder is converted again whenever one of its files has changed."""
        files = sorted(file for file in folder.resolve().iterdir() if file.is_file())
        stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        cached = self.place(hashlib.sha256(repr(stamps).encode()).hexdigest()[:16])
        if not cached.is_dir():
            _install(folder, cached, str(folder), convert)
        return cached


def _install(original: Path, cached: Path, name: str, convert: Convert) -> None:
    try:
        with task(f"Converting {name} (only this once)"), new_folder(cached) as draft:
            convert(original, draft)
    except InputError as error:
        raise InputError(f"{error} Set AULARI_CACHE to another folder.") from error


def _look_up(name: str) -> None:
    """Unlike a download, this soon gives up on a network that swallows requests."""
    _keep_quiet()
    from huggingface_hub import constants, model_info

    with _asking_for(name):
        model_info(name, timeout=constants.HF_HUB_ETAG_TIMEOUT)


def _keep_quiet() -> None:
    """The hub's library reads these when it is imported."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


@contextmanager
def _asking_for(name: str) -> Iterator[None]:
    from huggingface_hub.errors import RepositoryNotFoundError

    try:
        yield
    except Exception as error:  # The hub's HTTP library, and so its errors, vary by version.
        status = getattr(getattr(error, "response", None), "status_code", None)
        if isinstance(error, RepositoryNotFoundError) or status == 404:
            raise NoSuchModelError(
                f"There is no folder {name}, and no public model of that name on Hugging Face."
            ) from error
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise HubError(f"Cannot download {name} from Hugging Face: {cause}.") from error
