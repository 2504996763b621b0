"""The secrets that stand for an account: sessions, API keys, and the link for the first one.

Only their digests are stored, so a copy of the database lets nobody in.
"""

import hashlib
import secrets
import time
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, or_, select

from aulari.server.errors import Absent, Forbidden
from aulari.server.records.accounts import has_admin
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.tables import credentials, members, users

SESSION, KEY, SETUP = "session", "key", "setup"
SESSION_SECONDS = 30 * 24 * 3600

_HOLDER = (
    select(
        *users.c["id", "name", "is_admin"],
        credentials.c.course_id,
        members.c.course_id,
        members.c.role,
    )
    .join_from(credentials, users)
    .outerjoin(members, members.c.user_id == users.c.id)
    .where(credentials.c.digest == bindparam("digest"), credentials.c.kind == bindparam("kind"))
    .where(or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > bindparam("now")))
)


def identify(connection: Connection, kind: str, secret: str) -> Caller | None:
    asked = {"digest": _digest(secret), "kind": kind, "now": time.time()}
    if not (rows := connection.execute(_HOLDER, asked).all()):
        return None
    user_id, name, is_admin, key_course, *_ = rows[0]
    roles = {course: Role[role.upper()] for *_, course, role in rows if role}
    caller = Caller(user_id, name, is_admin, roles, has_session=kind == SESSION)
    if key_course is None:
        return caller
    role = caller.role_in(key_course)
    return Caller(user_id, name, False, {key_course: role} if role else {}, key_course=key_course)


def start_session(connection: Connection, user_id: int) -> str:
    now = time.time()
    connection.execute(delete(credentials).where(credentials.c.expires_at < now))
    return _issue(connection, SESSION, user_id=user_id, expires_at=now + SESSION_SECONDS)[1]


def end_session(connection: Connection, secret: str) -> None:
    connection.execute(delete(credentials).where(credentials.c.digest == _digest(secret)))


def add_key(
    connection: Connection, user_id: int, label: str, course_id: int | None
) -> tuple[Row[Any], str]:
    """The key's record, and the key, which cannot be seen again."""
    return _issue(connection, KEY, user_id=user_id, label=label, course_id=course_id)


def list_keys(connection: Connection, caller: Caller) -> list[Row[Any]]:
    """An administrator of the server sees everyone's."""
    keys = select(credentials, users.c.name.label("owner")).join(users)
    own = [] if caller.is_admin else [credentials.c.user_id == caller.id]
    return list(
        connection.execute(keys.where(credentials.c.kind == KEY, *own).order_by(credentials.c.id))
    )


def revoke_key(connection: Connection, caller: Caller, key_id: int) -> None:
    if key_id not in [key.id for key in list_keys(connection, caller)]:
        raise Absent("key")
    connection.execute(delete(credentials).where(credentials.c.id == key_id))


def offer_setup(connection: Connection) -> str | None:
    """The secret that makes the first administrator, if there is none. Earlier ones lapse."""
    connection.execute(delete(credentials).where(credentials.c.kind == SETUP))
    return None if has_admin(connection) else _issue(connection, SETUP)[1]


def use_setup(connection: Connection, secret: str) -> None:
    offered = credentials.c.kind == SETUP, credentials.c.digest == _digest(secret)
    if not connection.execute(delete(credentials).where(*offered)).rowcount or has_admin(
        connection
    ):
        raise Forbidden(
            "used_link", "This link has been used or replaced. Sign in, or take the newest link."
        )


def _issue(connection: Connection, kind: str, **values: Any) -> tuple[Row[Any], str]:
    secret = ("aulari-" if kind == KEY else "") + secrets.token_urlsafe(32)
    values |= {"digest": _digest(secret), "kind": kind, "created_at": time.time()}
    return connection.execute(
        insert(credentials).values(values).returning(credentials)
    ).one(), secret


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
