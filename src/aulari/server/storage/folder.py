"""The data folder: each lecture's files, under names that no user chose."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aulari.store.atomic import flush

ORIGINAL, PLAYABLE = "original", "playable.mp4"
WAVEFORM, POSTER, SLIDES = "waveform", "poster.jpg", "slides"
ABANDONED_AFTER = 24 * 3600


class DataFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.marker = self.root / "aulari.json"
        self.database = self.root / "aulari.sqlite"
        self.queue = self.root / "queue.sqlite"
        self.media = self.root / "media"
        self.incoming = self.root / "incoming"
        self.locks = self.root / "locks"

    def of_lecture(self, name: str) -> Path:
        return self.media / name[:2] / name

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the same disk, which goes when the block ends unless it is kept."""
        folder = self.incoming / secrets.token_hex(16)
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def keep(self, scratch: Path) -> str:
        """Makes `scratch` a lecture's folder, safely on disk, and returns its name."""
        for file in scratch.iterdir():
            if not file.is_symlink():
                flush(file)
        place = self.of_lecture(scratch.name)
        place.parent.mkdir(parents=True, exist_ok=True)
        scratch.rename(place)
        return scratch.name

    def remove(self, name: str) -> None:
        shutil.rmtree(self.of_lecture(name), ignore_errors=True)

    def sweep(self) -> None:
        """Clears what uploads left when the server was killed."""
        for folder in self.incoming.glob("*"):
            with suppress(OSError):
                latest = max(path.lstat().st_mtime for path in [folder, *folder.iterdir()])
                if time.time() - latest > ABANDONED_AFTER:
                    shutil.rmtree(folder)
