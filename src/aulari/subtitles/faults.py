"""What breaks a norm, cue by cue."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from aulari.subtitles.cues import Cue, Subtitles
from aulari.subtitles.norms import TED, Norm, width
from aulari.subtitles.overlaps import place_of

RULES = (
    "empty",
    "order",
    "overlap",
    "lines",
    "line-length",
    "balance",
    "max-duration",
    "gap",
    "min-duration",
    "reading-speed",
)
"""The gravest first."""

ROUNDING = 0.0005
"""Files hold milliseconds, so 0.833 s is 5/6 of a second."""

Breach = tuple[str, float, float, str]


class Fault(NamedTuple):
    cue: int
    """Its place among the cues, from 1."""
    start: float
    rule: str
    value: float
    limit: float
    unit: str


def find_faults(subtitles: Subtitles, norm: Norm = TED) -> list[Fault]:
    """The faults of each cue in turn. An overlap or a short gap is the earlier cue's."""
    cues = subtitles.cues
    norm = norm.for_language(subtitles.language)
    between = dict(_between_cues(cues, norm))
    faults = []
    for index, cue in enumerate(cues):
        text = cue.text
        breaches: list[Breach] = [("empty", 0, 1, "characters")]
        if text.strip():
            breaches = [*line_breaches(text, norm), *_time_breaches(cue, text, norm)]
        if index and cue.start < cues[index - 1].start:
            breaches.append(("order", cue.start, cues[index - 1].start, "s"))
        if index in between:
            breaches.append(between[index])
        faults += [
            Fault(index + 1, cue.start, rule, round(value, 3), round(limit, 3), unit)
            for rule, value, limit, unit in sorted(breaches, key=lambda one: RULES.index(one[0]))
        ]
    return faults


def count_by_rule(faults: Iterable[Fault]) -> dict[str, int]:
    counts = Counter(fault.rule for fault in faults)
    return {rule: counts[rule] for rule in RULES if counts[rule]}


def summarise(faults: Iterable[Fault]) -> str:
    """Such as `balance 2, reading-speed 14`."""
    return ", ".join(f"{rule} {count:,}" for rule, count in count_by_rule(faults).items())


def line_breaches(text: str, norm: Norm) -> Iterator[Breach]:
    lengths = [width(line) for line in text.split("\n")]
    if len(lengths) > norm.lines:
        yield "lines", len(lengths), norm.lines, "lines"
    if max(lengths) > norm.line_length:
        yield "line-length", max(lengths), norm.line_length, "characters"
    if min(lengths) < norm.balance * max(lengths):
        yield "balance", min(lengths) / max(lengths), norm.balance, "of the longest line"


def _time_breaches(cue: Cue, text: str, norm: Norm) -> Iterator[Breach]:
    seconds = cue.end - cue.start
    characters, words = width(text), len(text.split())
    if seconds > norm.longest + ROUNDING:
        yield "max-duration", seconds, norm.longest, "s"
    if seconds < norm.shortest(words) - ROUNDING or seconds <= 0:
        yield "min-duration", seconds, max(norm.shortest(words), 0.001), "s"
    if 0 < seconds < norm.reading_time(characters, 0) - ROUNDING:
        yield "reading-speed", characters / seconds, norm.characters_per_second, "characters/s"
    elif 0 < seconds < norm.reading_time(0, words) - ROUNDING:
        yield "reading-speed", 60 * words / seconds, norm.words_per_minute, "words/min"


def _between_cues(cues: list[Cue], norm: Norm) -> Iterator[tuple[int, Breach]]:
    """Cues in different places on the screen do not get in each other's way."""
    following: dict[str, Cue] = {}
    for index, cue in sorted(enumerate(cues), key=lambda entry: entry[1].start)[::-1]:
        if not cue.text.strip():
            continue
        place = place_of(cue)
        if after := following.get(place):
            gap = after.start - cue.end
            # To the nearest frame, so that two frames of 25 or 30 a second pass for two of 24.
            frames = round(gap * norm.frame_rate)
            if gap < -ROUNDING:
                yield index, ("overlap", -gap, 0, "s")
            elif frames < norm.gap_frames:
                yield index, ("gap", frames, norm.gap_frames, "frames")
        following[place] = cue
