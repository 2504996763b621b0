"""When each sentence starts and how fast it is spoken: the cheapest path through all of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aulari.lecture.script import Line

RATES = np.arange(90, 141, 5) / 100
"""As multiples of the voice's own."""
HEAD_STARTS = np.array([0.0, 0.1, 0.2, 0.3])
"""How many seconds before its time a sentence may start."""
PAUSE = 0.2
"""The shortest between two sentences, in seconds."""
TIME_STEP = 0.05
"""Paths that end closer together than this are one."""

# Costs for each second.
OFF_ITS_START = 0.2
OFF_ITS_END = 0.15
PAST_THE_RECORDING = 10.0
# Costs for the square of a number of seconds, or of the logarithm of a rate.
FAR_FROM_ITS_START = 1.0
OFF_THE_VOICES_RATE = 10.0
CHANGE_OF_RATE = 10.0

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Placement:
    """A line as it is spoken in the track."""

    line: Line
    start: float
    end: float
    rate: float

    @property
    def delay(self) -> float:
        return self.start - self.line.start


class _Paths(NamedTuple):
    """Ways to speak the lines so far, each with how it speaks the last of them."""

    cost: Floats
    start: Floats
    end: Floats
    rate: Floats
    parent: NDArray[np.int64]


def fit(lines: Sequence[Line], lengths: Sequence[float], until: float | None) -> list[Placement]:
    """Places `lines`, which take `lengths` seconds at the voice's rate, in order and apart.

    The recording ends at `until`. What the highest rate cannot fit runs late.
    """
    paths = _Paths(
        np.zeros(1), np.zeros(1), np.full(1, -math.inf), np.ones(1), np.zeros(1, np.int64)
    )
    steps = []
    for index, (line, length) in enumerate(zip(lines, lengths, strict=True)):
        is_last = index == len(lines) - 1
        paths = _extended(paths, line, length)
        if is_last and until is not None:
            overrun = np.maximum(paths.end - max(until, line.end), 0)
            paths = paths._replace(cost=paths.cost + PAST_THE_RECORDING * overrun)
        needed_by = math.inf if is_last else lines[index + 1].start - HEAD_STARTS[-1] - PAUSE
        paths = _promising(paths, needed_by)
        steps.append(paths)

    placements = []
    best = int(paths.cost.argmin())
    for line, step in zip(reversed(lines), reversed(steps), strict=True):
        placements.append(
            Placement(line, float(step.start[best]), float(step.end[best]), float(step.rate[best]))
        )
        best = step.parent[best]
    return placements[::-1]


def _extended(paths: _Paths, line: Line, length: float) -> _Paths:
    """Each path, followed by `line` at each rate and with each head start."""
    grid = np.meshgrid(np.arange(len(paths.cost)), RATES, HEAD_STARTS)
    parent, rate, head_start = (axis.ravel() for axis in grid)
    start = np.maximum(paths.end[parent] + PAUSE, np.maximum(line.start - head_start, 0))
    end = start + length / rate
    # The longer the pause, the less a change of rate across it is heard.
    closeness = 1 / np.maximum(start - paths.end[parent], 1)
    cost = (
        paths.cost[parent]
        + OFF_ITS_START * np.abs(start - line.start)
        + FAR_FROM_ITS_START * (start - line.start) ** 2
        + OFF_ITS_END * np.abs(end - line.end)
        + OFF_THE_VOICES_RATE * np.log(rate) ** 2
        + CHANGE_OF_RATE * closeness * np.log(rate / paths.rate[parent]) ** 2
    )
    return _Paths(cost, start, end, rate, parent)


def _promising(paths: _Paths, needed_by: float) -> _Paths:
    """For each rate, the paths that are cheaper than all that leave the next line more room."""
    lateness = np.ceil(np.maximum(paths.end - needed_by, 0) / TIME_STEP)
    order = np.lexsort((paths.cost, lateness))
    kept = []
    for rate in RATES:
        alike = order[paths.rate[order] == rate]
        cheapest = np.minimum.accumulate(paths.cost[alike])
        kept.append(alike[np.diff(cheapest, prepend=math.inf) < 0])
    return _Paths._make(column[np.concatenate(kept)] for column in paths)
