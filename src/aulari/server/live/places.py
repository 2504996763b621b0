"""A bound on the requests that wait for one model."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from aulari.server.errors import TooOften, Unavailable


class Places:
    """No account can take them all. Use them from the event loop only."""

    def __init__(self, in_all: int, for_each: int, seconds_to_retry: int) -> None:
        self._in_all, self._for_each, self._seconds = in_all, for_each, seconds_to_retry
        self._taken: Counter[int] = Counter()

    @contextmanager
    def taken_by(self, account: int) -> Iterator[None]:
        if self._taken[account] >= self._for_each:
            raise TooOften(f"requests at once: the limit is {self._for_each}", self._seconds)
        if self._taken.total() >= self._in_all:
            message = f"The server is busy. Try again in {self._seconds} seconds."
            raise Unavailable("busy", message, retry_after=self._seconds)
        self._taken[account] += 1
        try:
            yield
        finally:
            self._taken[account] -= 1
