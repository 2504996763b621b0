"""Restoring a backup into an empty folder and an empty database, wholly or not at all.

No server starts on a folder that has `media` and no marker. So the marker comes last, and until
then a hidden folder tells the next restore that all it finds is left from this one.
"""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from copy import copy
from pathlib import Path
from zipfile import ZipFile

from filelock import FileLock, Timeout
from sqlalchemy import Connection, MetaData, exc, inspect, select

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.server.backups import rows
from aulari.server.backups.archive import (
    MEDIA,
    Damage,
    Manifest,
    blocks_of,
    is_plain_name,
    open_backup,
    table_member,
)
from aulari.server.records import jobs
from aulari.server.records.lectures import find_lecture, remove_lecture
from aulari.server.site import Site, name_site
from aulari.server.storage import tables
from aulari.server.storage.database import SQLITE, cause_of, sqlite_files
from aulari.server.storage.folder import DataFolder
from aulari.server.storage.schema import migrate
from aulari.store.atomic import flush

UNFINISHED = ".restoring"


def restore(path: Path, data: str | Path, database: str | None = None) -> Manifest:
    site = Site(data, database)
    with (
        open_backup(path) as (archive, manifest),
        _claimed(site.folder) as pending,
        closing(site.database),
    ):
        # The name ties the marker to this backup, should another be given after a kill.
        pending.marker = pending.root / f"{manifest.created_at}.json"
        if not _lacks_only_its_marker(site, pending):
            with _undone_on_failure(site, pending):
                _rehearse(site, manifest)
                _restore_files(archive, manifest, site.folder)
                _restore_database(archive, manifest, site, pending)
        pending.marker.rename(site.folder.marker)
    return manifest


@contextmanager
def _claimed(folder: DataFolder) -> Iterator[DataFolder]:
    """The hidden folder, which stays for as long as there is something to clear or to finish."""
    pending, is_new = DataFolder(folder.root / UNFINISHED), not folder.root.exists()
    found = set() if is_new else {one.name for one in folder.root.iterdir()} - {"lost+found"}
    if UNFINISHED in found:
        found -= {
            UNFINISHED,
            folder.media.name,
            *(one.name for one in sqlite_files(folder.database)),
        }
    if found:
        raise InputError(
            f"{folder.root} is not empty, and a restore replaces nothing. "
            "Give a new or empty folder with --data."
        )
    folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    pending.root.mkdir(exist_ok=True)
    try:
        lock = FileLock(pending.root / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another restore is filling {folder.root}. Wait for it.") from None
    try:
        with lock:
            if folder.marker.exists():
                raise InputError(f"Another restore has just filled {folder.root}.")
            yield pending
    finally:
        if folder.marker.exists() or not folder.media.exists():
            shutil.rmtree(pending.root)
            if is_new:
                with suppress(OSError):
                    folder.root.rmdir()


def _lacks_only_its_marker(site: Site, pending: DataFolder) -> bool:
    """Whether a restore of this backup was killed just after its transaction."""
    if not pending.marker.exists():
        return False
    site.database.check()
    with site.database.read() as connection:
        if not inspect(connection).has_table(tables.settings.name):
            return False
        name = select(tables.settings.c.value).where(tables.settings.c.name == "site")
        return f'"{connection.scalar(name)}"' in pending.marker.read_text(encoding="utf-8")


@contextmanager
def _undone_on_failure(site: Site, pending: DataFolder) -> Iterator[None]:
    folder, files = site.folder, sqlite_files(site.folder.database)
    if site.database.kind == SQLITE and not (own := Path(str(site.database.url.database))).exists():
        files += sqlite_files(own)

    def clear() -> None:
        site.database.close()
        for file in [*pending.root.glob("*.json"), *files]:
            file.unlink(missing_ok=True)
        if folder.media.exists():
            shutil.rmtree(folder.media)

    clear()
    folder.media.mkdir()
    try:
        yield
    except BaseException as error:
        # With a marker, the transaction may have gone through: the next restore finds out.
        if not pending.marker.exists():
            clear()
        if isinstance(error, exc.DBAPIError):
            cause = cause_of(error)
            raise InputError(
                f"Cannot restore into {site.database.url!r}: {cause}. Mend that and run this again."
            ) from None
        raise


def _rehearse(site: Site, manifest: Manifest) -> None:
    """Finds out before hours of copying whether the database will do. Nothing is committed."""
    site.database.check()
    with site.database.snapshot() as connection:
        _make_tables(site, connection, manifest)


def _make_tables(site: Site, connection: Connection, manifest: Manifest) -> None:
    if inspect(connection).get_table_names():
        raise InputError(
            f"The database {site.database.url!r} is not empty, and a restore replaces nothing. "
            "Give a new one with --database."
        )
    migrate(connection, manifest.revision)


def _restore_files(archive: ZipFile, manifest: Manifest, folder: DataFolder) -> None:
    members = [one for one in archive.infolist() if one.filename.startswith(f"{MEDIA}/")]
    if len(members) != manifest.files:
        raise Damage(f"it has {len(members):,} of {manifest.files:,} files")
    size, free = sum(one.file_size for one in members), shutil.disk_usage(folder.root).free
    if size > free:
        raise InputError(
            f"The lectures' files take {size / 1e9:,.1f} GB, and {folder.root} has room for "
            f"{free / 1e9:,.1f}. Give a folder on a larger disk with --data."
        )
    with progress.task("Restoring the lectures' files", size) as advance:
        for member in (one.filename for one in members if one.filename not in manifest.missing):
            names = member.split("/")[1:]
            if len(names) != 2 or not all(map(is_plain_name, names)):
                raise Damage(f"{member!r} is not a lecture's file")
            path = folder.of_lecture(names[0]) / names[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                for block in blocks_of(archive, member):
                    advance(file.write(block))
    # Once all are written, when most are on the disk already.
    for path in folder.media.glob("*/*/*"):
        flush(path)


def _restore_database(
    archive: ZipFile, manifest: Manifest, site: Site, pending: DataFolder
) -> None:
    with site.database.write() as connection:
        _make_tables(site, connection, manifest)
        _load_tables(archive, manifest, connection)
        migrate(connection)
        for names in connection.execute(select(*tables.lectures.c["folder", "media_file"])):
            if not all(is_plain_name(name) for name in names if name is not None):
                raise Damage("a lecture's files lie outside the data folder")
        for number in manifest.deleted:
            if lecture := find_lecture(connection, number):
                remove_lecture(connection, lecture)
                site.folder.remove(lecture.folder)
        jobs.queue_all_again(connection)
        unmarked = copy(site)
        unmarked.folder = pending
        name_site(unmarked, connection)


def _load_tables(archive: ZipFile, manifest: Manifest, connection: Connection) -> None:
    """Into the tables as they are at the backup's revision, which may not be today's."""
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: name in manifest.tables)
    if unknown := manifest.tables.keys() - schema.tables.keys():
        raise Damage(f"its revision has no table {unknown.pop()!r}")
    members = set(map(table_member, manifest.tables))
    total = sum(one.file_size for one in archive.infolist() if one.filename in members)
    with progress.task("Restoring the database", total) as advance:

        def blocks(name: str) -> Iterator[bytes]:
            for block in blocks_of(archive, table_member(name), in_lines=True):
                yield block
                advance(len(block))

        for table in (one for one in schema.sorted_tables if one.name in manifest.tables):
            stored = manifest.tables[table.name]
            count = rows.load_rows(connection, table, stored.columns, blocks(table.name))
            if count != stored.rows:
                raise Damage(f"{table.name} has {count:,} of {stored.rows:,} rows")
            if stored.last_id:
                rows.number_after(connection, table, stored.last_id)
