"""Accounts and API keys."""

from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Row

from aulari.server.records import accounts, credentials
from aulari.server.records.courses import get_course
from aulari.server.records.rights import Role
from aulari.server.web.calls import Called, Id, Json
from aulari.server.web.rates import KEYS
from aulari.server.web.routes.sessions import Password, SignIn
from aulari.server.web.shapes import Number, Shape, Title
from aulari.server.web.turns import TakingTurns
from aulari.server.web.views import fields_of

router = APIRouter(route_class=TakingTurns, prefix="/api", tags=["Accounts"])


class NewUser(SignIn):
    is_admin: bool = False
    """Of the whole server."""


class UserChange(Shape):
    password: Password | None = None
    is_admin: bool | None = None


class User(Shape):
    id: int
    name: str
    is_admin: bool
    created_at: float


class NewKey(Shape):
    label: Title
    course_id: Number | None = None
    """Limits the key to one course, whose glossary and corrections its translations then use."""


class Key(Shape):
    id: int
    label: str
    owner: str
    course_id: int | None
    created_at: float
    key: str | None = None
    """Given only once, when it is made."""


@router.get("/users", response_model=list[User])
def list_users(call: Called) -> Response:
    with call.read() as (connection, caller):
        caller.require_admin()
        return Json(list(map(_user, accounts.list_users(connection))))


@router.post("/users", response_model=User, status_code=201)
async def add_user(call: Called, given: NewUser) -> Response:
    def work() -> Response:
        call.caller.require_admin()
        call.caller.require_session()
        password_hash = accounts.hashed(given.password)
        with call.write() as (connection, _):
            return Json(
                _user(accounts.add_user(connection, given.name, password_hash, given.is_admin)), 201
            )

    return await call.with_password(work)


@router.patch("/users/{user_id}", response_model=User)
async def change_user(call: Called, user_id: Id, given: UserChange) -> Response:
    """A new password ends the account's sessions."""

    def work() -> Response:
        call.caller.require_admin()
        call.caller.require_session()
        password_hash = None if given.password is None else accounts.hashed(given.password)
        with call.write() as (connection, _):
            if password_hash:
                accounts.set_password(connection, user_id, password_hash)
            if given.is_admin is not None:
                accounts.set_admin(connection, user_id, given.is_admin)
            return Json(_user(accounts.user_by_id(connection, user_id)))

    return await call.with_password(work)


@router.delete("/users/{user_id}", status_code=204, response_class=Response)
def remove_user(call: Called, user_id: Id) -> None:
    with call.write() as (connection, caller):
        caller.require_admin()
        accounts.remove_user(connection, accounts.user_by_id(connection, user_id).id)


@router.get("/keys", response_model=list[Key])
def list_keys(call: Called) -> Response:
    """One's own. An administrator of the server sees everyone's."""
    with call.read() as (connection, caller):
        caller.require_session()
        return Json([_key(key, key.owner) for key in credentials.list_keys(connection, caller)])


@router.post("/keys", response_model=Key, status_code=201)
def add_key(call: Called, given: NewKey) -> Response:
    """A key has its owner's rights. Send it as `Authorization: Bearer KEY`."""
    with call.write() as (connection, caller):
        user_id = caller.require_session()
        call.service.rates.take(KEYS, user_id)
        if given.course_id is not None:
            get_course(connection, caller, given.course_id, Role.VIEWER)
        key, secret = credentials.add_key(connection, user_id, given.label, given.course_id)
        return Json(_key(key, caller.name) | {"key": secret}, 201)


@router.delete("/keys/{key_id}", status_code=204, response_class=Response)
def revoke_key(call: Called, key_id: Id) -> None:
    with call.write() as (connection, caller):
        caller.require_session()
        credentials.revoke_key(connection, caller, key_id)


def _user(user: Row[Any]) -> dict[str, Any]:
    return fields_of(user, *User.model_fields)


def _key(key: Row[Any], owner: str) -> dict[str, Any]:
    return fields_of(key, "id", "label", "course_id", "created_at") | {"owner": owner}
