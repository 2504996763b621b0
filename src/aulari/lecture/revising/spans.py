"""Stretches of time, and finding those that meet."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

DRIFT = 0.75
"""The seconds by which a cue may reach into another sentence's time, as when it borrows some."""


class Timed(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


class Span(NamedTuple):
    start: float
    end: float


def middle(span: Timed) -> float:
    return (span.start + span.end) / 2


def overlap(one: Timed, other: Timed) -> float:
    """In seconds. Below 0, it is how far apart they are."""
    return min(one.end, other.end) - max(one.start, other.start)


def coincide(one: Timed, other: Timed) -> bool:
    """Whether they share more time than neighbours do."""
    return overlap(one, other) > min(
        DRIFT, (one.end - one.start) / 2, (other.end - other.start) / 2
    )


class Timetable:
    def __init__(self, spans: Sequence[Timed]) -> None:
        self._spans = spans
        self._order = sorted(range(len(spans)), key=lambda index: spans[index].start)
        self._starts = [spans[index].start for index in self._order]
        self._reaches = list(accumulate((spans[index].end for index in self._order), max))

    def near(self, span: Timed, seconds: float = 0.0) -> list[int]:
        """The indices of those that come within `seconds` of `span`, by their starts."""
        first = bisect_left(self._reaches, span.start - seconds)
        found = self._order[first : bisect_right(self._starts, span.end + seconds)]
        return [index for index in found if self._spans[index].end >= span.start - seconds]
