"""Times as subtitle files write them."""

import re
from pathlib import Path

from aulari.runtime.progress import warn

TIME = r"\d{1,4}:\d{1,3}(?::\d{1,3}(?:[.,:]\d{1,9})?|[.,]\d{1,9})"
MAX_SECONDS = 10_000 * 3600


def clock(seconds: float, point: str = ".") -> str:
    """61.5 gives `00:01:01.500`."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def to_seconds(time: str) -> float:
    """The value of a `TIME`."""
    whole, _, fraction = re.sub(r"^(\d+:\d+:\d+):", r"\1.", time).replace(",", ".").partition(".")
    count = sum(int(part) * 60**place for place, part in enumerate(reversed(whole.split(":"))))
    return round(float(f"{count}.{fraction}"), 3)


def in_order(start: float, end: float, path: Path, place: str) -> tuple[float, float]:
    """A cue that ends before it starts keeps its text and its start, for layout to time anew."""
    if end < start:
        warn(f"{path}, {place}: the cue ends before it starts, so only its start is kept.")
    return start, max(start, end)
