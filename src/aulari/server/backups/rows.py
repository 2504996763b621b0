"""A table's rows to and from lines that are the same for every kind of database."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    LargeBinary,
    Table,
    Text,
    cast,
    func,
    select,
    text,
)

from aulari.runtime.errors import InputError
from aulari.server.backups.archive import Damage
from aulari.server.storage.database import SQLITE, cause_of

AT_A_TIME = 200
"""A row may hold a whole track."""

_SEQUENCE = "pg_get_serial_sequence(:table, 'id')"


def dump_rows(
    connection: Connection, table: Table, *wanted: ColumnElement[bool]
) -> Iterator[list[bytes]]:
    """A few lines at a time. A JSON column travels as its text."""
    columns = [cast(one, Text) if isinstance(one.type, JSON) else one for one in table.c]
    query = select(*columns).where(*wanted).execution_options(yield_per=AT_A_TIME)
    with connection.execute(query) as result:
        for rows in result.partitions():
            yield [orjson.dumps(tuple(row), _base64, orjson.OPT_APPEND_NEWLINE) for row in rows]


def load_rows(
    connection: Connection, table: Table, columns: Sequence[str], blocks: Iterable[bytes]
) -> int:
    """`blocks` hold whole lines. They go straight to the driver, which is several times faster."""
    if unknown := set(columns) - set(table.c.keys()):
        raise Damage(f"{table.name} has no column {unknown.pop()!r}")
    binary = [at for at, name in enumerate(columns) if isinstance(table.c[name].type, LargeBinary)]
    rows = (_row(line, binary) for block in blocks for line in block.splitlines())
    quote = connection.dialect.identifier_preparer.quote
    place = f"{quote(table.name)} ({', '.join(map(quote, columns))})"
    cursor: Any = connection.connection.cursor()
    try:
        if connection.dialect.name == SQLITE:
            cursor.executemany(f"INSERT INTO {place} VALUES ({','.join('?' * len(columns))})", rows)
        else:
            with cursor.copy(f"COPY {place} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        return int(cursor.rowcount)
    except connection.dialect.loaded_dbapi.Error as error:
        cause = cause_of(error)
        raise InputError(
            f"The database does not take the backup's {table.name} ({cause}), so nothing is "
            "restored. Check that it has room, or use another copy of the backup."
        ) from None
    finally:
        cursor.close()


def last_id(connection: Connection, table: Table) -> int | None:
    """The highest that was ever given out, though its row may be gone."""
    if table.autoincrement_column is None:
        return None
    is_sqlite = connection.dialect.name == SQLITE
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :table"
        if is_sqlite
        else f"SELECT pg_sequence_last_value({_SEQUENCE})"
    )
    given = connection.scalar(text(query), {"table": table.name})
    return max(given or 0, connection.scalar(select(func.max(table.c.id))) or 0)


def number_after(connection: Connection, table: Table, last: int) -> None:
    statements = [f"SELECT setval({_SEQUENCE}, :last)"]
    if connection.dialect.name == SQLITE:
        statements = [
            "DELETE FROM sqlite_sequence WHERE name = :table",
            "INSERT INTO sqlite_sequence (name, seq) VALUES (:table, :last)",
        ]
    for statement in statements:
        connection.execute(text(statement), {"table": table.name, "last": last})


def _base64(value: bytes) -> str:
    return b64encode(value).decode()


def _row(line: bytes, binary: Sequence[int]) -> list[Any]:
    try:
        row: list[Any] = orjson.loads(line)
        for at in binary:
            row[at] = None if row[at] is None else b64decode(row[at])
    except (LookupError, TypeError, ValueError):
        raise Damage("a row cannot be read") from None
    return row
