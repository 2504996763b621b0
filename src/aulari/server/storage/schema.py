"""Bringing a database to a revision of the schema, with Alembic."""

from pathlib import Path

from sqlalchemy import Connection, func, select

from aulari.runtime.errors import InputError
from aulari.server.storage.database import POSTGRESQL

_MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK = 0x61756C61


def revision_of(connection: Connection) -> str | None:
    from alembic.migration import MigrationContext

    return MigrationContext.configure(connection).get_current_revision()


def migrate(connection: Connection, revision: str = "head") -> None:
    """Within the caller's transaction, so it happens wholly or not at all, and only once."""
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    if connection.dialect.name == POSTGRESQL:
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if {revision_of(connection), revision} - {None, "head", *known}:
        raise InputError("The data was written by a later version of Aulari. Upgrade Aulari.")
    command.upgrade(config, revision)
