"""How often things may be tried. The counts are in memory only, so no address is ever stored."""

import math
import time
from typing import NamedTuple

from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from aulari.server.errors import TooOften


class Rate(NamedTuple):
    what: str
    limit: RateLimitItem


GUESSES = Rate("wrong passwords", parse("10 per 15 minutes"))
"""For one account from one address, so that a stranger's guesses do not lock its owner out."""
GUESSES_AT_A_NAME = Rate("wrong passwords for this account", parse("100 per hour"))
GUESSES_FROM_AN_ADDRESS = Rate("wrong passwords from this address", parse("100 per 15 minutes"))
UPLOADS = Rate("uploads", parse("1000 per hour"))
KEYS = Rate("new keys", parse("100 per hour"))
PLAYS = Rate("plays from this address", parse("1000 per minute"))


class Rates:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def take(self, rate: Rate, *who: object) -> None:
        """Counts one, and refuses if that is one too many."""
        if not self.count(rate, *who):
            self.check(rate, *who)

    def count(self, rate: Rate, *who: object) -> bool:
        return self._limiter.hit(rate.limit, rate.what, repr(who))

    def check(self, rate: Rate, *who: object) -> None:
        ends, left = self._limiter.get_window_stats(rate.limit, rate.what, repr(who))
        if not left:
            raise TooOften(rate.what, max(math.ceil(ends - time.time()), 1))

    def forgive(self, rate: Rate, *who: object) -> None:
        self._limiter.clear(rate.limit, rate.what, repr(who))
