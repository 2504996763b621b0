"""Putting cues that others timed in order, so that none hide each other and each lasts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from aulari.subtitles.cues import Cue
from aulari.subtitles.norms import TED, Norm

TOGETHER = 0.5
"""Overlapping cues that start within this many seconds are shown as one."""

_SETTING = re.compile(r"(line|position|size):(-?\d{1,9}(?:\.\d+)?)(%?)")
_OWN_PLACE = re.compile(r"(?:region|vertical):\S+|\\(?:pos|move)\([^()]*\)")
_KEYPAD = re.compile(r"\\an([1-9])")
_ROWS = ("top", "middle", "")
_LINES_ON_A_SCREEN = 15


def place_of(cue: Cue) -> str:
    """Roughly where on the screen a cue is. The usual place, at the bottom, is the empty string."""
    if not (cue.settings or cue.overrides):
        return ""
    if own := _OWN_PLACE.search(f"{cue.settings} {cue.overrides}"):
        return own[0]
    if key := _KEYPAD.search(cue.overrides):
        return _ROWS[(9 - int(key[1])) // 3]
    shares = {
        name: float(number) / 100 if percent else float(number) / _LINES_ON_A_SCREEN % 1
        for name, number, percent in _SETTING.findall(cue.settings)
    }
    row = _ROWS[min(max(int(3 * shares.get("line", 1)), 0), 2)]
    if shares.get("size", 1) > 0.5 or shares.get("position", 0.5) == 0.5:
        return row
    return row + (" left" if shares["position"] < 0.5 else " right")


def layers(cues: Sequence[Cue]) -> list[list[Cue]]:
    """The main run of cues, then those of each place that is used at the same time, as by signs."""
    placed = [(cue, place_of(cue)) for cue in sorted(cues, key=attrgetter("start"))]
    shared: set[str] = set()
    showing, showing_at = -math.inf, ""
    for cue, place in placed:
        if cue.start < showing and place != showing_at:
            shared |= {place, showing_at}
        if cue.end > showing:
            showing, showing_at = cue.end, place
    shared -= {place for place, _ in Counter(place for _, place in placed).most_common(1)}
    found: dict[str | None, list[Cue]] = {None: []}
    for cue, place in placed:
        found.setdefault(place if place in shared else None, []).append(cue)
    return list(found.values())


def without_empty(cues: Iterable[Cue]) -> tuple[list[Cue], tuple[str, ...]]:
    """The cues that have text, which take over the others' notes; and the notes left at the end."""
    kept = []
    notes: list[str] = []
    for cue in cues:
        if not cue.text.strip():
            notes += cue.notes
        else:
            kept.append(replace(cue, notes=(*notes, *cue.notes)) if notes else cue)
            notes = []
    return kept, tuple(notes)


def one_at_a_time(cues: Iterable[Cue], norm: Norm = TED) -> list[Cue]:
    """`cues` by their starts, each ending before the next."""
    groups: list[list[Cue]] = []
    for cue in sorted(cues, key=attrgetter("start")):
        if groups and _joins(groups[-1][0], cue):
            groups[-1].append(cue)
        else:
            groups.append([cue])
    starts = [group[0].start for group in groups] + [math.inf]
    return [_merged(group, until, norm) for group, until in zip(groups, starts[1:], strict=True)]


def _joins(first: Cue, cue: Cue) -> bool:
    overlaps = cue.start < first.end or cue.start == first.start
    return overlaps and cue.start - first.start < TOGETHER


def _merged(group: list[Cue], until: float, norm: Norm) -> Cue:
    first = group[0]
    end = max(cue.end for cue in group)
    end = min(end if end > first.start else round(first.start + (norm.min_seconds or 1), 3), until)
    if len(group) == 1:
        return first if end == first.end else replace(first, end=end)
    return replace(
        first,
        end=end,
        markup="\n".join(cue.markup for cue in group),
        notes=tuple(note for cue in group for note in cue.notes),
        words=(),
    )
