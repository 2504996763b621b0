"""Every failure as JSON with a message, in the form that the caller's API has."""

import errno
import logging
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import IntegrityError, OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from aulari.runtime.errors import InputError
from aulari.server.errors import Conflict, Refusal, Unavailable
from aulari.server.web.calls import Json

LIBRE_TRANSLATE = ("/translate", "/suggest", "/detect", "/languages")
_CODES = {404: "absent", 405: "method", 413: "too_large"}

_logger = logging.getLogger("aulari")


def answer_failures(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return answer_to(request.url.path, error)

    known = InputError, RequestValidationError, HTTPException, ClientDisconnect, OSError
    for kind in (*known, IntegrityError, OperationalError, Exception):
        app.add_exception_handler(kind, handle)


def answer_to(path: str, error: Exception) -> Response:
    status, refusal = _understood(error)
    message, headers = str(refusal), dict(getattr(error, "headers", None) or {})
    if seconds := refusal.details.get("retry_after"):
        headers["retry-after"] = str(seconds)
    body: dict[str, Any] = {"error": message, "code": refusal.code, **refusal.details}
    if path in LIBRE_TRANSLATE:
        status, body = 403 if status == 401 else status, {"error": message}
    elif path.startswith("/v1/"):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        body = {"error": {"message": message, "type": kind, "param": None, "code": refusal.code}}
    if status == 401:
        headers["www-authenticate"] = "Bearer"
    return Json(body, status, headers)


def _understood(error: Exception) -> tuple[int, Refusal]:
    match error:
        case Refusal():
            return error.status, error
        case InputError() | ClientDisconnect():
            return 400, Refusal("input", str(error).encode(errors="replace").decode())
        case RequestValidationError():
            return 400, Refusal("invalid", _first_fault(error))
        case HTTPException():
            return error.status_code, Refusal(
                _CODES.get(error.status_code, "invalid"), error.detail
            )
        case IntegrityError():
            return _understood(
                Conflict("changed", "Someone else has just changed this. Try again.")
            )
        case OperationalError():
            _logger.warning("The database refused: %s", error.orig)
            return _understood(Unavailable("unavailable", "The database is away. Try again soon."))
        case OSError(errno=errno.ENOSPC):
            return 507, Refusal("disk_full", "The server's disk is full. Tell its administrator.")
        case OSError():
            _logger.error("A request failed.", exc_info=error)
    return 500, Refusal(
        "fault", "A fault in Aulari stopped this. The server's log has the details."
    )


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
    return f"{place}: {fault['msg']}.".encode(errors="replace").decode()
