"""The backup's format: a ZIP file, whose CRCs tell any damage.

manifest.json          a `Manifest`
tables/NAME.jsonl      one row on each line, as a list of values; bytes are in Base64
media/FOLDER/FILE      a lecture's files, not compressed
"""

import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal
from zipfile import BadZipFile, ZipFile

import orjson
from pydantic import BaseModel

from aulari.runtime.errors import InputError
from aulari.text.files import display_name

FORMAT = 1
MANIFEST, MEDIA = "manifest.json", "media"
BLOCK = 1 << 20

_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_OF_DAMAGE = (BadZipFile, EOFError, KeyError, NotImplementedError, RuntimeError, ValueError)


class Stored(BaseModel):
    """One table."""

    columns: list[str]
    rows: int
    last_id: int | None
    """The highest that was ever given out, if the table numbers its rows."""


class Manifest(BaseModel):
    kind: Literal["aulari-backup"] = "aulari-backup"
    format: int = FORMAT
    created_at: float
    revision: str
    """Alembic's."""
    tables: dict[str, Stored]
    files: int = 0
    """How many members are under `media/`."""
    missing: dict[str, str] = {}
    """The members that could not be read, or not to their end, each with what to tell the user."""
    deleted: list[int] = []
    """The lectures whose rows are here, but which were deleted before their files were reached."""

    @property
    def lectures(self) -> int:
        return self.tables["lectures"].rows - len(self.deleted)


class Damage(Exception):
    """The file is not as a backup is written."""


def table_member(name: str) -> str:
    return f"tables/{name}.jsonl"


def is_plain_name(name: str) -> bool:
    """Whether it stays in the folder that it is joined to, and is not a hidden draft's."""
    return bool(_PLAIN_NAME.fullmatch(name))


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Damage that shows while the block reads is reported as bad input."""
    name = display_name(path)
    with _seekable(path) as file:
        try:
            archive = ZipFile(file)
            stated = orjson.loads(archive.read(MANIFEST))
            is_later = (stated["kind"], stated["format"] > FORMAT) == ("aulari-backup", True)
            manifest = None if is_later else Manifest.model_validate(stated)
        except (*_OF_DAMAGE, OSError, TypeError, zlib.error):
            raise InputError(
                f"{name} is not a backup of Aulari, or is damaged or cut short. "
                "Give a whole file that `aulari backup` wrote."
            ) from None
        if not manifest:
            raise InputError(f"{name} is from a later version of Aulari. Upgrade Aulari.")
        try:
            yield archive, manifest
        except Damage as error:
            raise InputError(
                f"{name} is damaged ({error}), so nothing is restored. Use another copy."
            ) from None


def blocks_of(archive: ZipFile, member: str, *, in_lines: bool = False) -> Iterator[bytes]:
    try:
        with archive.open(member) as file:
            while block := file.read(BLOCK):
                yield block + file.readline() if in_lines else block
    except (*_OF_DAMAGE, OSError, zlib.error) as error:
        raise Damage(f"{member!r} cannot be read") from error


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """A ZIP file is read from its end, so what comes down a pipe is stored first."""
    with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(file, copy, BLOCK)
            yield copy
