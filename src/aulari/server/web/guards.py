"""What is checked before any route runs, and what every answer is marked with."""

import re
from urllib.parse import urlsplit

from anyio import to_thread
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from aulari.server.errors import Forbidden, TooLarge, Unidentified
from aulari.server.web.calls import Call
from aulari.server.web.failures import LIBRE_TRANSLATE, answer_to

MAX_BODY = 16 * 10**6
"""In bytes, of any request that holds no recording."""
MAX_OF_A_STRANGER = 10**6
"""Since parsing JSON can take thirty times its size in memory."""

_TAKES_A_RECORDING = re.compile(r"/api/courses/\d+/lectures|/v1/audio/\w+").fullmatch
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors "
)
_MARKS = {
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"same-origin",
    b"cache-control": b"no-store",
    b"cross-origin-resource-policy": b"same-origin",
    b"content-security-policy": f"{_POLICY}'none'".encode(),
}
EMBEDDABLE = {
    "content-security-policy": f"{_POLICY}*",
    "cross-origin-resource-policy": "cross-origin",
}


class Guards:
    def __init__(self, app: ASGIApp, max_upload: int) -> None:
        self._app, self._max_upload = app, max_upload
        self._for_other_sites = CORSMiddleware(app, ["*"], ["GET", "POST"], ["authorization"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = {name for name, _ in message["headers"]}
                marks = [mark for mark in _MARKS.items() if mark[0] not in own]
                message["headers"] = [*message["headers"], *marks]
            await send(message)

        await (await self._checked(scope))(scope, receive, send_marked)

    async def _checked(self, scope: Scope) -> ASGIApp:
        """What is to answer the request."""
        path, headers, app = scope["path"], Headers(scope=scope), self._app
        is_change = scope["method"] not in ("GET", "HEAD")
        if path in LIBRE_TRANSLATE and _is_cross_site(headers):
            # Other sites' pages and browser extensions may translate, but only with a key.
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"cookie"]
            app = self._for_other_sites
        elif is_change and _is_cross_site(headers):
            message = "A page of another site may not change anything here."
            return answer_to(path, Forbidden("cross_site", message))
        limit = self._max_upload if _TAKES_A_RECORDING(path) else MAX_BODY
        size = int(headers.get("content-length", 0))
        may_be_large = size > MAX_OF_A_STRANGER or "transfer-encoding" in headers
        if may_be_large and limit == MAX_BODY and not await to_thread.run_sync(_has_account, scope):
            limit = MAX_OF_A_STRANGER
        if size > limit:
            message = f"The request is over {limit / 10**6:,g} MB, the limit."
            return answer_to(path, TooLarge("too_large", message, limit=limit))
        return RequestBodyLimitMiddleware(app, limit) if is_change else app


def _has_account(scope: Scope) -> bool:
    try:
        return Call(Request(scope)).caller.id is not None
    except Unidentified:
        return False


def _is_cross_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, and pages cannot forge that. Programs say nothing.

    Over plain HTTP they send only `Origin`.
    """
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    if (origin := headers.get("origin")) is None:
        return False
    try:
        return urlsplit(origin).netloc.lower() != headers.get("host", "").lower()
    except ValueError:
        return True
