"""When cues come and go: with their speech, and for longer where they need it to be read.

A cue that lacks time first takes the silence after it, then some before it, and last what its
neighbours can spare. Times are counted in whole ticks, so that rounding breaks no rule.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from aulari.subtitles.faults import ROUNDING
from aulari.subtitles.norms import Norm

MILLISECOND = 0.001
LEAD = 0.5
"""How many seconds before its speech a cue may come."""
LAG = 0.7
"""How many seconds a cue may keep the next one of its sentence waiting."""
LINGER = 0.3
SMALL_GAP = 0.5
"""A shorter blank between two cues is seen as a flicker."""
NEIGHBOURS = 3
"""How many cues on each side may move to lend time."""

_LATER, _EARLIER = 1, -1


class Spoken(NamedTuple):
    """When the words of a cue are said, and the bounds that other sentences set."""

    start: float
    end: float
    earliest: float
    latest: float
    characters: int
    words: int


def tick_of(format: str) -> float:
    """The finest time that a format holds."""
    return 0.01 if format == "ass" else MILLISECOND


def schedule(
    cues: Sequence[Spoken], norm: Norm, *, tick: float = MILLISECOND, linger: bool = False
) -> list[tuple[float, float]]:
    """A start and an end for each of `cues`. To `linger` is to stay a moment after the speech."""
    times = _Times(cues, norm, tick)
    shortest = [norm.shortest(cue.words) for cue in cues]
    reading = [norm.reading_time(cue.characters, cue.words) for cue in cues]
    to_read = list(map(max, shortest, reading))
    times.meet(shortest, leaving=to_read)
    times.meet(shortest, leaving=shortest)
    times.meet(to_read, leaving=to_read)
    if linger:
        times.linger([cue.end for cue in cues])
    return [
        (round(start * tick, 3), round(end * tick, 3))
        for start, end in zip(times.starts, times.ends, strict=True)
    ]


class _Times:
    def __init__(self, cues: Sequence[Spoken], norm: Norm, tick: float) -> None:
        self.tick = tick
        self.gap = self.at_least(norm.gap)
        self.longest = math.floor(min(norm.longest, 1e9) / tick + 1e-6)
        self.starts: list[int] = []
        for cue in cues:
            self.starts.append(
                max(self.nearest(cue.start), self.starts[-1] + 1 if self.starts else 0)
            )
        self.ends: list[int] = []
        self.bounds: dict[int, list[int]] = {_EARLIER: [], _LATER: []}
        for index, (cue, start) in enumerate(zip(cues, self.starts, strict=True)):
            end, latest = min(self.nearest(cue.end), start + self.longest), self.nearest(cue.latest)
            for following in self.starts[index + 1 : index + 2]:
                frames = round((following - end) * tick * norm.frame_rate)
                end = following - self.gap if end > following or frames < norm.gap_frames else end
                latest = min(latest, following + self.nearest(LAG)) - self.gap
            earliest = self.nearest(max(cue.earliest, 0)) + (self.gap if index else 0)
            self.ends.append(max(end, start + 1))
            self.bounds[_EARLIER].append(max(earliest, start - self.nearest(LEAD)))
            self.bounds[_LATER].append(latest)
        self.edges = {_EARLIER: self.starts, _LATER: self.ends}

    def nearest(self, seconds: float) -> int:
        return round(min(seconds, 1e12) / self.tick)

    def at_least(self, seconds: float) -> int:
        return math.ceil(seconds / self.tick - 1e-6)

    def duration(self, cue: int) -> int:
        return self.ends[cue] - self.starts[cue]

    def meet(self, needs: list[float], leaving: list[float]) -> None:
        """Gives each cue the seconds that it `needs`, `leaving` theirs to those that lend."""
        lacking = {
            cue: min(self.at_least(need), self.longest)
            for cue, need in enumerate(needs)
            if self.duration(cue) * self.tick < need - ROUNDING
        }
        floors = [max(self.at_least(seconds), 1) for seconds in leaving] if lacking else []
        for side in (_LATER, _EARLIER):
            for cue, need in lacking.items():
                free = self.reach(cue, side, floors, 0)
                self.move(cue, side, min(need - self.duration(cue), free), floors)
        for cue, need in lacking.items():
            if (lack := need - self.duration(cue)) <= 0:
                continue
            after, before = (
                self.reach(cue, side, floors, NEIGHBOURS) for side in (_LATER, _EARLIER)
            )
            # A loan that leaves the fault in place would only put more cues out of step.
            if after + before >= lack:
                self.move(cue, _LATER, min(lack, after), floors)
                self.move(cue, _EARLIER, lack - after, floors)

    def blank(self, cue: int, side: int) -> int:
        return side * (self.edges[-side][cue + side] - self.edges[side][cue])

    def reach(self, cue: int, side: int, floors: list[int], lenders: int) -> int:
        """How far a cue's edge on that `side` can move outwards."""
        limit = max(side * (self.bounds[side][cue] - self.edges[side][cue]), 0)
        other = cue + side
        if not limit or not 0 <= other < len(self.starts):
            return limit
        room = max(self.blank(cue, side) - self.gap, 0)
        if lenders:
            room += max(self.duration(other) - floors[other], 0)
            room += self.reach(other, side, floors, lenders - 1)
        return min(limit, room)

    def move(self, cue: int, side: int, ticks: int, floors: list[int]) -> None:
        other = cue + side
        if ticks <= 0:
            return
        push = ticks - max(self.blank(cue, side) - self.gap, 0) if 0 <= other < len(floors) else 0
        self.edges[side][cue] += side * ticks
        if push > 0:
            spare = max(self.duration(other) - floors[other], 0)
            self.edges[-side][other] += side * push
            self.move(other, side, push - spare, floors)

    def linger(self, spoken_ends: list[float]) -> None:
        limits = [start - self.gap for start in self.starts[1:]] + self.bounds[_LATER][-1:]
        for cue, (spoken, limit) in enumerate(zip(spoken_ends, limits, strict=True)):
            end = max(self.ends[cue], self.nearest(spoken + LINGER))
            end = limit if limit - end < self.nearest(SMALL_GAP) else end
            self.ends[cue] = max(self.ends[cue], min(end, self.starts[cue] + self.longest))
