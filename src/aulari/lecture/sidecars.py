"""The files that are named after a recording: its subtitles, its text and its slides."""

import time
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aulari.lecture.recordings import is_recording
from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag
from aulari.subtitles import READABLE
from aulari.subtitles.writing import extension
from aulari.text.files import plain_name

TEXT = "txt"
SLIDES = ("pdf", "pptx")
SECONDS_A_LISTING_HOLDS = 30
"""A run over an archive lasts days, and people add corrections meanwhile."""


class Sidecar(NamedTuple):
    path: Path
    format: str
    language: str | None
    """That of `NAME.LANG.FORMAT`; None for `NAME.FORMAT`."""


class Folders:
    """Lists a folder once for many recordings, since it may hold thousands."""

    def __init__(self) -> None:
        self._listings: dict[Path, tuple[float, dict[str, list[tuple[str, str | None]]]]] = {}

    def sidecars(self, folder: Path, name: str) -> list[Sidecar]:
        """Those of `name`, which they may spell in any letter case."""
        listed_at, listing = self._listings.get(folder, (None, {}))
        if listed_at is None or time.monotonic() - listed_at > SECONDS_A_LISTING_HOLDS:
            listing = _list(folder)
            self._listings[folder] = time.monotonic(), listing
        found = listing.get(name, []) + listing.get(_loosely(name), [])
        return [Sidecar(folder / file, extension(file), language) for file, language in found]


@cache
def language_named(label: str) -> str | None:
    """The language that `es`, `SPA`, `es_ES` or `Spanish` stands for."""
    import langcodes

    try:
        return language_tag(label)
    except InputError:
        try:
            return str(langcodes.find(label)) if label.isalpha() else None
        except LookupError:
            return None


def _list(folder: Path) -> dict[str, list[tuple[str, str | None]]]:
    """Each file with its language, under the recording that it is named after."""
    try:
        files = sorted(path.name for path in folder.iterdir())
    except OSError:
        files = []
    recordings = {Path(file).stem for file in files if is_recording(file)}
    listing = defaultdict(list)
    for file in files:
        if extension(file) not in (*READABLE, TEXT, *SLIDES):
            continue
        stem = Path(plain_name(file)).stem
        shorter, _, label = stem.rpartition(".")
        readings: list[tuple[str, str | None]] = [(stem, None)]
        if shorter and extension(file) not in SLIDES and (language := language_named(label)):
            readings.insert(0, (shorter, language))
        # `talk.en.vtt` belongs to talk.mp4 if there is one, and otherwise to talk.en.mp4.
        exact = [reading for reading in readings if reading[0] in recordings][:1]
        for name, language in exact or [(_loosely(name), tag) for name, tag in readings]:
            listing[name].append((file, language))
    return dict(listing)


def _loosely(name: str) -> str:
    """No file has a slash in its name, so this never equals an exact one."""
    return "/" + unicodedata.normalize("NFC", name).casefold()
