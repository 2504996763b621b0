"""The subtitle files of one recording, and the hidden record of which of them Aulari wrote.

The record holds a hash of each file as it was written, which tells an untouched file from one that
somebody has corrected, and what the file was made from. It is written before the file, with the old
hash beside the new, so it is right wherever a run is killed.
"""

import hashlib
import json
import os
import shutil
from itertools import count
from pathlib import Path
from typing import NamedTuple

from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag
from aulari.runtime.progress import warn
from aulari.store.atomic import new_file
from aulari.subtitles import Subtitles
from aulari.subtitles.formats.times import clock
from aulari.text.files import open_output

VERSION = 1
BYTES_THAT_IDENTIFY = 1 << 20


Forecast = dict[str, float]
"""The `expected_ter` of a translation, and its `review_minutes`."""


class Making(NamedTuple):
    """What a file is made from."""

    origin: str
    """A hash of the transcript's cues, or of the text that was timed to give them."""
    is_translation: bool = False
    options: str = ""
    """A hash of the options that shape a translation; empty for the defaults."""
    forecast: Forecast | None = None


class Summary(NamedTuple):
    """What a finished run found, which holds for as long as its `state` does."""

    state: str
    seconds: float | None
    faults: dict[str, int]
    forecasts: dict[str, Forecast] | None = None


class Outputs:
    """The files `folder/NAME.LANG.FORMAT`."""

    def __init__(self, media: Path, folder: Path, name: str, format: str) -> None:
        self.media, self.folder, self.name, self.format = media, folder, name, format
        self.language: str | None = None
        """The spoken language, if an earlier run had a transcript."""
        self.owner: Path | None = None
        """The recording that an earlier run wrote these files for."""
        self.summary: Summary | None = None
        self.wrong_texts: list[str] = []
        """Hashes of texts that have turned out not to be what is said."""
        self.record = folder / f".{name}.aulari.json"
        self._recording: str | None = None
        self._written: dict[str, dict[str, Making]] = {}
        """By the file's name and its hash, the latest last."""
        if self.record.exists():
            self._read_record()

    def path(self, language: str) -> Path:
        return self.folder / f"{self.name}.{language}.{self.format}"

    def paths(self) -> list[Path]:
        """Those that Aulari wrote, edited or not."""
        return [path for name in self._written if (path := self.folder / name).exists()]

    def untouched(self, path: Path) -> Making | None:
        """How Aulari made `path`, if it did and nobody has changed it."""
        versions = self._written.get(path.name)
        return versions.get(hash_of_file(path)) if versions and path.exists() else None

    def making(self, path: Path) -> Making | None:
        """How Aulari made `path`, whatever has been done to it since."""
        earliest = next(iter(self._written.get(path.name, {}).values()), None)
        return self.untouched(path) or earliest

    def is_of_another_recording(self) -> bool:
        return self._recording not in (None, _hash_of_recording(self.media))

    def adopt_recording(self) -> None:
        self._recording = _hash_of_recording(self.media)

    def write(self, subtitles: Subtitles, path: Path, making: Making, force: bool) -> str | None:
        """Returns the file's hash, or None if somebody has saved their own in the meantime."""
        text = subtitles.render(self.format)
        new = {(digest := hash_of_text(text)): making}
        old = self._written.get(path.name, {})
        self._written[path.name] = {key: old[key] for key in old if key != digest} | new
        self.summary = None
        self.save_record()
        if path.exists() and not self.untouched(path):
            if not force:
                self._written[path.name] = old
                self.save_record()
                return None
            keep_a_copy(path)
        with open_output(path) as file:
            file.write(text)
        self._written[path.name] = new
        self.save_record()
        return digest

    def save_record(self) -> None:
        record = {
            "version": VERSION,
            "media": os.path.relpath(_placed(self.media), os.path.realpath(self.folder)),
            "recording": self._recording,
            "language": self.language,
            "written": self._written,
            "wrong_texts": self.wrong_texts,
            "summary": self.summary,
        }
        with open_output(self.record) as file:
            print(json.dumps(record), file=file)

    def _read_record(self) -> None:
        """Without a record every file counts as somebody's work, which is the safe mistake."""
        try:
            record = json.loads(self.record.read_bytes())
            if record["version"] != VERSION:
                raise ValueError(record["version"])
            written = {
                name: {digest: Making(*making) for digest, making in versions.items()}
                for name, versions in record["written"].items()
            }
            self.owner, self._recording, self.language, self.wrong_texts, self.summary = (
                self.folder / record["media"],
                record["recording"],
                language_tag(record["language"]),
                list(record["wrong_texts"]),
                record["summary"] and Summary(*record["summary"]),
            )
            self._written = written
        except (AttributeError, InputError, KeyError, OSError, TypeError, ValueError):
            warn(f"{self.record} is damaged or from another version of Aulari, so it is ignored.")


def hash_of_file(path: Path, size: int | None = None) -> str:
    try:
        with path.open("rb") as file:
            if size:
                return hashlib.sha256(file.read(size)).hexdigest()
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its path.") from error


def hash_of_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def hash_of_cues(subtitles: Subtitles) -> str:
    """The same for a transcript that was only saved again, in another encoding or format."""
    cues = [(clock(cue.start), clock(cue.end), cue.markup) for cue in subtitles.cues]
    return hash_of_text(json.dumps(cues))


def _hash_of_recording(media: Path) -> str:
    """Its size counts too, since lectures may all start with the same title sequence."""
    return f"{hash_of_file(media, BYTES_THAT_IDENTIFY)}-{media.stat().st_size}"


def _placed(media: Path) -> Path:
    return media.parent.resolve() / media.name


def keep_a_copy(path: Path) -> None:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    with new_file(copy) as draft:
        shutil.copyfile(path, draft)
    warn(f"{path} may hold somebody's work, so it is kept as {copy.name}.")
