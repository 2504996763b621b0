"""SQLite and PostgreSQL behind one interface: a connection to read with, and a transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

import orjson
from sqlalchemy import URL, Connection, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite

from aulari.runtime.errors import InputError

SQLITE, POSTGRESQL = "sqlite", "postgresql"
CONNECTIONS = 20

_PRAGMAS = (
    "busy_timeout = 60000",
    "journal_mode = WAL",
    "synchronous = FULL",  # A save that was acknowledged survives a power cut too.
    "foreign_keys = ON",
    "mmap_size = 17179869184",
    "journal_size_limit = 67108864",
)


def database_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in (POSTGRESQL, "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == SQLITE and url.database not in (None, "", ":memory:"):
        return sqlite_url(Path(str(url.database)))
    raise InputError(
        "--database must look like postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE. "
        "Leave it out for SQLite in the data folder."
    )


def sqlite_url(path: Path) -> URL:
    return URL.create(SQLITE, database=str(path.absolute()))


def sqlite_files(path: Path) -> list[Path]:
    """A database, and the files that SQLite keeps beside it."""
    return [Path(f"{path}{part}") for part in ("", "-wal", "-shm", "-journal")]


def cause_of(error: BaseException) -> str:
    """In the database's words, without the statement or the row."""
    return str(getattr(error, "orig", error)).strip().partition("\n")[0]


class Database:
    def __init__(self, url: URL) -> None:
        self.url, self.kind = url, url.get_backend_name()
        self.is_local = is_sqlite = self.kind == SQLITE
        self.engine = create_engine(
            url,
            pool_size=CONNECTIONS,
            pool_use_lifo=True,
            pool_pre_ping=not is_sqlite,
            hide_parameters=True,
            json_deserializer=orjson.loads,
            connect_args={"isolation_level": None} if is_sqlite else {"connect_timeout": 10},
        )
        # SQLite's own way of waiting for a writer is to sleep, ever longer.
        self._turn: AbstractContextManager[Any] = Lock() if is_sqlite else nullcontext()
        if is_sqlite:
            event.listen(self.engine, "connect", _configure)

    def check(self) -> None:
        try:
            self.engine.connect().close()
        except exc.DBAPIError as error:
            cause = cause_of(error)
            raise InputError(f"Cannot open the database {self.url!r}: {cause}") from None

    def read(self) -> Connection:
        """Use it in a `with` block. Each statement sees what was committed before it."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Commits if the block ends well. Select `with_for_update` what the block depends on."""
        with self._turn, self.engine.begin() as connection:
            if self.kind == SQLITE:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads the database as it stood at one moment, while others write."""
        with self.engine.connect() as connection:
            if self.kind == SQLITE:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that has `on_conflict_do_update`."""
    return (sqlite.insert if connection.dialect.name == SQLITE else postgresql.insert)(table)


def put(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Inserts `rows`, each in place of any with its primary key."""
    key = connection.dialect.name, table
    if key not in _PUTS:
        insert = upsert(connection, table)
        rest = {one.name: insert.excluded[one.name] for one in table.c if not one.primary_key}
        _PUTS[key] = insert.on_conflict_do_update(index_elements=table.primary_key, set_=rest)
    if rows:
        connection.execute(_PUTS[key], rows)


_PUTS: dict[tuple[str, Table], sqlite.Insert | postgresql.Insert] = {}


def _configure(connection: sqlite3.Connection, record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
