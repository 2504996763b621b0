"""What every route is given: the server, the request, and who made it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

import orjson
from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Path, Query, Request, Response
from sqlalchemy import Connection

from aulari.server.errors import Unidentified
from aulari.server.live.recognition import Recognition
from aulari.server.live.translating import Translating
from aulari.server.records.credentials import KEY, SESSION, identify
from aulari.server.records.rights import Caller
from aulari.server.site import Setup, Site
from aulari.server.translators import Translators
from aulari.server.web.rates import Rates
from aulari.server.work.lane import Lane

COOKIE = "aulari"
LARGEST_ID = 2**31 - 1
GIGABYTE = 10**9

Result = TypeVar("Result")
Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
IdInQuery = Annotated[int | None, Query(ge=1, le=LARGEST_ID)]
Before = Annotated[
    int | None, Query(ge=1, le=LARGEST_ID, description="The last id of the page before.")
]
Limit = Annotated[int, Query(ge=1, le=200)]


@dataclass
class Service:
    """What lasts as long as the server's process."""

    site: Site
    setup: Setup
    device: str = "auto"
    threads: int | None = None
    max_upload: int = 20 * GIGABYTE
    rates: Rates = field(default_factory=Rates)
    hashing: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(2))
    """Passwords take time and memory, and must not take the threads that serve pages."""
    slow: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(4))
    """Likewise for reading uploaded files."""

    def __post_init__(self) -> None:
        readers, writers = (2, 1) if self.site.database.is_local else (8, 8)
        self.reading, self.writing = CapacityLimiter(readers), CapacityLimiter(writers)
        equipment = self.device, self.threads
        self.translating = Translating(Translators(self.site, self.setup, *equipment))
        self.recognition = Recognition(Lane(self.site, *equipment), self.setup)


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content)


class Call:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.service: Service = request.app.state.service
        self.site = self.service.site
        self.api_key: str | None = None
        """Set it before anything else, if the key came in the body."""
        self._caller: Caller | None = None

    @property
    def address(self) -> str:
        return self.request.client.host if self.request.client else ""

    @property
    def caller(self) -> Caller:
        if self._caller is None:
            with self.read() as (_, caller):
                return caller
        return self._caller

    @contextmanager
    def read(self) -> Iterator[tuple[Connection, Caller]]:
        with self.site.database.read() as connection:
            self._caller = self._caller or self._identified(connection)
            yield connection, self._caller

    @contextmanager
    def write(self) -> Iterator[tuple[Connection, Caller]]:
        """For callers with an account. Others are refused before they can hold up a writer."""
        caller = self.caller
        caller.require_account()
        with self.site.database.write() as connection:
            yield connection, caller

    async def with_password(self, work: Callable[[], Result]) -> Result:
        return await to_thread.run_sync(work, limiter=self.service.hashing)

    async def slowly(self, work: Callable[[], Result]) -> Result:
        return await to_thread.run_sync(work, limiter=self.service.slow)

    def _identified(self, connection: Connection) -> Caller:
        scheme, _, secret = self.request.headers.get("authorization", "").partition(" ")
        if key := self.api_key or (secret.strip() if scheme.lower() == "bearer" else ""):
            if caller := identify(connection, KEY, key):
                return caller
            raise Unidentified("bad_key", "This API key is wrong, or has been revoked.")
        cookie = self.request.cookies.get(COOKIE)
        return (identify(connection, SESSION, cookie) if cookie else None) or Caller()


async def _call(request: Request) -> Call:
    return Call(request)


Called = Annotated[Call, Depends(_call)]
