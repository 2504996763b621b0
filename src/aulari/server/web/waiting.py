"""Long work for a request, which is not worth finishing once its client has gone."""

import asyncio
from collections.abc import Awaitable

from fastapi import Request
from starlette.requests import ClientDisconnect

from aulari.server.web.calls import Result


async def while_connected(request: Request, work: Awaitable[Result]) -> Result:
    """Read the request's body first."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(_left(request))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect()
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def _left(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
