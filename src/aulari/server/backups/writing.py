"""Making a backup while the server runs: the database at one moment, and then the files."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sqlalchemy import ColumnElement, Connection, Row, Table, exc, false, select

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.server.backups import rows
from aulari.server.backups.archive import (
    BLOCK,
    MANIFEST,
    MEDIA,
    Manifest,
    Stored,
    is_plain_name,
    table_member,
)
from aulari.server.records.credentials import SETUP
from aulari.server.records.lectures import find_lecture
from aulari.server.site import Site
from aulari.server.storage import tables
from aulari.server.storage.database import SQLITE, cause_of, sqlite_files
from aulari.server.storage.folder import ORIGINAL
from aulari.server.storage.schema import revision_of
from aulari.store.atomic import new_file, refuse_to_replace

OWNER_ONLY = 0o600

_KEPT: dict[Table, list[ColumnElement[bool]]] = {
    tables.workers: [false()],
    tables.credentials: [tables.credentials.c.kind != SETUP],
    tables.settings: [tables.settings.c.name != "site"],
}
"""What belongs to this installation stays out."""
_LECTURES = select(*tables.lectures.c["id", "title", "folder", "media_file"])


def back_up(site: Site, path: Path, force: bool = False) -> Manifest:
    """A file that cannot be read is left out, and is among the manifest's `missing`."""
    _refuse_own_files(site, path)
    with _output(path, force) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with _snapshot(site) as connection:
            revision, now = str(revision_of(connection)), time.time()
            with progress.task("Backing up the database") as advance:
                stored = {
                    table.name: _add_table(archive, connection, table, advance)
                    for table in tables.metadata.sorted_tables
                }
            lectures = connection.execute(_LECTURES).all()
        manifest = Manifest(created_at=now, revision=revision, tables=stored)
        _add_lectures(archive, site, lectures, manifest)
        manifest.files = len(archive.infolist()) - len(stored)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def _refuse_own_files(site: Site, path: Path) -> None:
    folder, place = site.folder, path.resolve()
    own = [folder.marker, folder.database, folder.queue]
    own += [Path(str(site.database.url.database))] if site.database.kind == SQLITE else []
    own = [part for file in own for part in sqlite_files(file)]
    own += [folder.media, folder.incoming, folder.locks]
    if any(place.is_relative_to(one.resolve()) for one in own):
        raise InputError(
            f"{path} is among the server's own files. Put the backup elsewhere, "
            "and best on another disk."
        )


@contextmanager
def _output(path: Path, force: bool) -> Iterator[IO[bytes]]:
    if str(path) == "-":
        if sys.stdout.isatty():
            raise InputError("A backup cannot be shown on a terminal. Give the name of a file.")
        # ZipFile would go back to fill in sizes, which a file opened with `>>` does not allow.
        yield _Stream(sys.stdout.buffer)  # type: ignore[misc]
        return
    refuse_to_replace(path, force)
    with new_file(path) as draft:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, OWNER_ONLY)) as file:
            yield file
        refuse_to_replace(path, force)
        if path.is_file():
            path.chmod(OWNER_ONLY)  # The new file takes the mode of the one that it replaces.


@contextmanager
def _snapshot(site: Site) -> Iterator[Connection]:
    try:
        with site.database.snapshot() as connection:
            yield connection
    except exc.DBAPIError as error:
        raise InputError(
            f"Cannot read the database {site.database.url!r} ({cause_of(error)}), so no "
            "backup is made. Mend that and run this again."
        ) from None


class _Stream:
    def __init__(self, file: IO[bytes]) -> None:
        self.write, self.flush = file.write, file.flush


def _add_table(
    archive: ZipFile, connection: Connection, table: Table, advance: progress.Advance
) -> Stored:
    count = 0
    with archive.open(table_member(table.name), "w", force_zip64=True) as member:
        for lines in rows.dump_rows(connection, table, *_KEPT.get(table, [])):
            member.write(b"".join(lines))
            count += len(lines)
            advance(len(lines))
    return Stored(columns=table.c.keys(), rows=count, last_id=rows.last_id(connection, table))


def _add_lectures(
    archive: ZipFile, site: Site, lectures: Sequence[Row[Any]], manifest: Manifest
) -> None:
    with progress.task("Backing up the lectures' files", len(lectures)) as advance:
        for lecture in lectures:
            folder, missing = site.folder.of_lecture(lecture.folder), {}
            for name in _names_in(folder, lecture):
                member = f"{MEDIA}/{lecture.folder}/{name}"
                if cause := _add_file(archive, folder / name, member):
                    missing[member] = (
                        f"The backup lacks the file {name} of lecture {lecture.id}, "
                        f"{lecture.title!r}: {cause}."
                    )
            if missing and _is_deleted(site, lecture):
                progress.remark(f"{lecture.title!r} was deleted meanwhile, so it is left out.")
                manifest.deleted.append(lecture.id)
            else:
                manifest.missing |= missing
            advance(1)


def _names_in(folder: Path, lecture: Row[Any]) -> list[str]:
    """With those that must be there, so that their loss is noticed."""
    names = {ORIGINAL, lecture.media_file or ORIGINAL}
    with suppress(OSError):
        names.update(one.name for one in folder.iterdir() if not one.is_dir())
    return sorted(filter(is_plain_name, names))


def _add_file(archive: ZipFile, path: Path, member: str) -> str | None:
    """Why `path` cannot be read, if so. A failure to write is raised."""
    try:
        file = path.open("rb")
    except OSError as error:
        return error.strerror
    with file, archive.open(ZipInfo(member), "w", force_zip64=True) as copy:
        while True:
            try:
                block = file.read(BLOCK)
            except OSError as error:
                return error.strerror
            if not block:
                return None
            copy.write(block)


def _is_deleted(site: Site, lecture: Row[Any]) -> bool:
    with site.database.read() as connection:
        return find_lecture(connection, lecture.id) is None
