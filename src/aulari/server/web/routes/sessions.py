"""Signing in and out, and the first administrator."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field
from sqlalchemy import Connection, Row

from aulari.server.errors import Forbidden, Unidentified
from aulari.server.records import accounts, credentials
from aulari.server.records.rights import Caller, Role
from aulari.server.web.calls import COOKIE, Call, Called, Json
from aulari.server.web.rates import GUESSES, GUESSES_AT_A_NAME, GUESSES_FROM_AN_ADDRESS
from aulari.server.web.shapes import RoleName, Shape
from aulari.server.web.turns import TakingTurns, quick

router = APIRouter(route_class=TakingTurns, prefix="/api", tags=["Sessions"])

Name = Annotated[str, Field(max_length=200)]
Password = Annotated[str, Field(max_length=accounts.LONGEST_PASSWORD)]


class SignIn(Shape):
    name: Name
    password: Password


class FirstAdministrator(SignIn):
    token: Name
    """From the link that `aulari serve` prints."""


class NewPassword(Shape):
    current: Password
    new: Password


class Me(Shape):
    name: str
    is_admin: bool
    role: RoleName | None
    """The highest in any course."""


class Session(Shape):
    user: Me | None
    languages: list[str]
    """Those that the server translates between."""
    max_upload: int
    """In bytes."""


@router.get("/session", response_model=Session)
@quick
def get_session(call: Called) -> Response:
    """Who is asking, and what the server offers."""
    return _session(call, call.caller)


@router.post("/session", response_model=Session)
async def sign_in(call: Called, given: SignIn) -> Response:
    """Sets the session's cookie. Programs use an API key instead."""

    def work() -> Response:
        if not (user := _checked(call, given.name, given.password)):
            raise Unidentified("wrong_password", "The name or the password is wrong.")
        with call.site.database.write() as connection:
            if accounts.user_by_id(connection, user.id).password_hash != user.password_hash:
                raise Unidentified("wrong_password", "The password has just been changed.")
            return _started(call, connection, user.id)

    return await call.with_password(work)


@router.delete("/session", status_code=204)
def sign_out(call: Called) -> Response:
    if call.caller.has_session:
        with call.write() as (connection, _):
            credentials.end_session(connection, call.request.cookies[COOKIE])
    response = Response(status_code=204)
    response.delete_cookie(COOKIE)
    return response


@router.put("/session/password", response_model=Session)
async def change_password(call: Called, given: NewPassword) -> Response:
    """Ends the account's other sessions."""

    def work() -> Response:
        user_id = call.caller.require_session()
        if not _checked(call, call.caller.name, given.current):
            raise Forbidden("wrong_password", "The current password is wrong.")
        password_hash = accounts.hashed(given.new)
        with call.write() as (connection, _):
            accounts.set_password(connection, user_id, password_hash)
            return _started(call, connection, user_id)

    return await call.with_password(work)


@router.post("/setup", response_model=Session)
async def add_first_administrator(call: Called, given: FirstAdministrator) -> Response:
    """Works once."""

    def work() -> Response:
        call.service.rates.take(GUESSES_FROM_AN_ADDRESS, call.address)
        password_hash = accounts.hashed(given.password)
        with call.site.database.write() as connection:
            credentials.use_setup(connection, given.token)
            user = accounts.add_user(connection, given.name, password_hash, is_admin=True)
            return _started(call, connection, user.id)

    return await call.with_password(work)


def _checked(call: Call, name: str, password: str) -> Row[Any] | None:
    """The account, if that is its password."""
    rates, name = call.service.rates, accounts.plain_name(name)
    wider = (GUESSES_AT_A_NAME, name), (GUESSES_FROM_AN_ADDRESS, call.address)
    for rate, who in wider:
        rates.check(rate, who)
    rates.take(GUESSES, name, call.address)
    with call.site.database.read() as connection:
        user = accounts.find_user(connection, name)
    if accounts.is_password_of(user, password):
        rates.forgive(GUESSES, name, call.address)
        return user
    for rate, who in wider:
        rates.count(rate, who)
    return None


def _started(call: Call, connection: Connection, user_id: int) -> Response:
    secret = credentials.start_session(connection, user_id)
    response = _session(
        call, credentials.identify(connection, credentials.SESSION, secret) or Caller()
    )
    is_secure = call.request.url.scheme == "https" or call.request.headers.get(
        "origin", ""
    ).startswith("https:")
    response.set_cookie(
        COOKIE, secret, credentials.SESSION_SECONDS, secure=is_secure, httponly=True
    )
    return response


def _session(call: Call, caller: Caller) -> Response:
    role = Role.ADMINISTRATOR if caller.is_admin else max(caller.roles.values(), default=None)
    user = {"name": caller.name, "is_admin": caller.is_admin, "role": role and role.label}
    offers = {"languages": call.service.setup.languages, "max_upload": call.service.max_upload}
    return Json({"user": user if caller.id else None, **offers})
