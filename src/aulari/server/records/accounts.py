"""Accounts and their passwords."""

import re
import secrets
import time
import unicodedata
from functools import cache
from typing import Any

from pwdlib import PasswordHash
from sqlalchemy import Connection, Row, delete, insert, select, update

from aulari.server.errors import Absent, Conflict, Refusal
from aulari.server.storage.tables import credentials, users

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 1024

_NAME = re.compile(r"\w[\w.@+-]{0,99}")
_HASHER = PasswordHash.recommended()


def plain_name(name: str) -> str:
    """Names do not differ by case, or by how their accents are stored."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def hashed(password: str) -> str:
    """Slow on purpose, so call it before a transaction."""
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise Refusal(
            "short_password",
            f"A password needs from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.",
        )
    return _HASHER.hash(unicodedata.normalize("NFKC", password))


def is_password_of(user: Row[Any] | None, password: str) -> bool:
    """Takes as long for an unknown name, so that the time does not tell who has an account."""
    stored = user.password_hash if user else _nobodys_hash()
    return _HASHER.verify(unicodedata.normalize("NFKC", password), stored) and user is not None


def add_user(connection: Connection, name: str, password_hash: str, is_admin: bool) -> Row[Any]:
    if not _NAME.fullmatch(name := plain_name(name)):
        raise Refusal(
            "bad_name", "A name has up to 100 letters, digits and . _ - @ +, and no space."
        )
    if find_user(connection, name):
        raise Conflict("name_taken", f"There is an account named {name} already.")
    values = {"name": name, "password_hash": password_hash, "is_admin": is_admin}
    added = insert(users).values(**values, created_at=time.time())
    return connection.execute(added.returning(users)).one()


def find_user(connection: Connection, name: str) -> Row[Any] | None:
    if not _NAME.fullmatch(name := plain_name(name)):
        return None
    return connection.execute(select(users).where(users.c.name == name)).first()


def get_user(connection: Connection, name: str) -> Row[Any]:
    if user := find_user(connection, name):
        return user
    raise Refusal("no_account", f"There is no account named {name!r}. An administrator can add it.")


def user_by_id(connection: Connection, user_id: int) -> Row[Any]:
    if user := connection.execute(select(users).where(users.c.id == user_id)).first():
        return user
    raise Absent("account")


def list_users(connection: Connection) -> list[Row[Any]]:
    return list(connection.execute(select(users).order_by(users.c.name)))


def has_admin(connection: Connection) -> bool:
    return connection.execute(select(users.c.id).where(users.c.is_admin)).first() is not None


def set_password(connection: Connection, user_id: int, password_hash: str) -> None:
    """Signs the account out everywhere."""
    connection.execute(
        update(users).where(users.c.id == user_id).values(password_hash=password_hash)
    )
    its_own = credentials.c.user_id == user_id
    connection.execute(delete(credentials).where(its_own, credentials.c.kind == "session"))


def set_admin(connection: Connection, user_id: int, is_admin: bool) -> None:
    if not is_admin:
        _keep_an_admin(connection, user_id)
    connection.execute(update(users).where(users.c.id == user_id).values(is_admin=is_admin))


def remove_user(connection: Connection, user_id: int) -> None:
    """Their edits stay, under their name."""
    _keep_an_admin(connection, user_id)
    connection.execute(delete(users).where(users.c.id == user_id))


def _keep_an_admin(connection: Connection, leaving: int) -> None:
    admins = select(users.c.id).where(users.c.is_admin).order_by(users.c.id).with_for_update()
    if list(connection.scalars(admins)) == [leaving]:
        raise Conflict("last_admin", "This is the only administrator. Make another one first.")


@cache
def _nobodys_hash() -> str:
    return hashed(secrets.token_hex())
