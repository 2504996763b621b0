"""Where a route runs. Threads take turns at the interpreter, so few of them do more than many."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

from anyio import to_thread
from fastapi.routing import APIRoute

Route = TypeVar("Route", bound=Callable[..., Any])

_QUICK: set[Callable[..., Any]] = set()


def quick(route: Route) -> Route:
    """For a read of about a millisecond. SQLite's never wait, so they need no thread."""
    _QUICK.add(route)
    return route


class TakingTurns(APIRoute):
    """Reads and changes have threads of their own, so that neither holds the other up."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        async def placed(**given: Any) -> Any:
            call, work = given["call"], partial(endpoint, **given)
            if endpoint in _QUICK and call.site.database.is_local:
                return work()
            is_read = call.request.method == "GET"
            return await to_thread.run_sync(
                work, limiter=call.service.reading if is_read else call.service.writing
            )

        is_placed = inspect.iscoroutinefunction(endpoint)
        super().__init__(path, endpoint if is_placed else wraps(endpoint)(placed), **options)
