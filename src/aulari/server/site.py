"""One installation: a data folder, the database that belongs to it, and the models that it uses."""

import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from aulari.runtime.errors import InputError
from aulari.runtime.progress import remark
from aulari.server.storage.database import SQLITE, Database, database_url, put, sqlite_url
from aulari.server.storage.folder import DataFolder
from aulari.server.storage.schema import migrate
from aulari.server.storage.tables import settings
from aulari.store.atomic import new_file

FORMAT = 1
"""Of the data folder."""
USUAL_LANGUAGES = ("es", "ca", "eu", "en")


@dataclass(frozen=True)
class Setup:
    """What `aulari serve` was told about models. Workers follow it, and no request changes it."""

    models: tuple[str, ...] = ()
    asr: str | None = None
    languages: tuple[str, ...] = USUAL_LANGUAGES
    """Translations are only between these."""


class Site:
    def __init__(self, data: str | Path, database: str | None = None) -> None:
        """Touches nothing: see `open_site`."""
        self.folder = DataFolder(Path(data))
        url = database_url(database) if database else sqlite_url(self.folder.database)
        self.database = Database(url)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets connections of its own."""
        return Site, (self.folder.root, self.database.url.render_as_string(hide_password=False))

    def setup(self) -> Setup:
        with self.database.read() as connection:
            stored = _setting(connection, "setup") or asdict(Setup())
        return Setup(tuple(stored["models"]), stored["asr"], tuple(stored["languages"]))

    def store_setup(self, setup: Setup) -> None:
        with self.database.write() as connection:
            put(connection, settings, [{"name": "setup", "value": asdict(setup)}])


def open_site(data: str | Path, database: str | None = None, *, create: bool = True) -> Site:
    """Makes what is missing and migrates. Stops if the folder and the database are not a pair."""
    site = Site(data, database)
    folder, marker = site.folder, _read_marker(site.folder)
    if not marker and not create:
        raise InputError(
            f"{folder.root} is not a data folder of Aulari. Give the server's with --data."
        )
    if marker and marker["database"] != site.database.kind:
        raise InputError(
            f"{folder.root} goes with a {marker['database']} database. Give the --database that "
            "the server has. To move to another, use `aulari backup` and `aulari restore`."
        )
    if (
        marker
        and site.database.kind == SQLITE
        and not Path(str(site.database.url.database)).exists()
    ):
        raise InputError(
            f"{site.database.url.database} is missing. Check --database, or restore it."
        )
    folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    site.database.check()
    with site.database.write() as connection:
        migrate(connection)
        name, marker = _setting(connection, "site"), _read_marker(folder)
        if name is None and not (marker or folder.media.exists()):
            name_site(site, connection)
            remark(f"Starting a new server's data in {folder.root}.")
        elif name is None or name != marker.get("site"):
            raise InputError(
                f"The folder {folder.root} and the database {site.database.url!r} are not of one "
                "server. Check --data and --database; workers must share the server's folder."
            )
    return site


def name_site(site: Site, connection: Connection) -> None:
    """Marks the folder and the database as belonging together."""
    name = secrets.token_hex(8)
    put(connection, settings, [{"name": "site", "value": name}])
    marker = {"format": FORMAT, "site": name, "database": site.database.kind}
    with new_file(site.folder.marker) as draft:
        draft.write_text(json.dumps(marker) + "\n", encoding="utf-8")


def _setting(connection: Connection, name: str) -> Any:
    return connection.scalar(select(settings.c.value).where(settings.c.name == name))


def _read_marker(folder: DataFolder) -> dict[str, Any]:
    if not folder.marker.exists():
        return {}
    try:
        marker = json.loads(folder.marker.read_bytes())
        is_later, found = marker["format"] > FORMAT, {k: marker[k] for k in ("site", "database")}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder.marker} is damaged. Restore it from a copy.") from None
    if is_later:
        raise InputError(f"{folder.root} is from a later version of Aulari. Upgrade Aulari.")
    return found
