"""What SRT, WebVTT and SBV share: they are lines of times with text between them.

The usual libraries lose things without a word: `srt` takes a last line `42` for the next cue's
number and reads `,5` as 5 ms; `webvtt-py` drops any cue whose times it cannot read.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.subtitles.formats.times import TIME, in_order, to_seconds

ARROW = r"[^\S\n]*[-–—]{1,3} ?>[^\S\n]*"
NUMBER = re.compile(r"([0-9]{1,9})\.?")

_BROKEN_ARROW = re.compile(rf"-?\d\S{{0,9}}:\S{{1,9}}[:.,].{{0,30}}-->|.{{0,30}}-->\s*{TIME}")
_NO_ARROW = re.compile(rf"{TIME}\W+{TIME}$")


class Line(NamedTuple):
    number: int
    text: str
    after_blank: bool
    indented: str


class Entry(NamedTuple):
    """A cue before its text is understood."""

    identifier: str
    start: float
    end: float
    after_times: str
    blocks: list[list[Line]]
    """The lines up to the next cue, cut at blank lines."""


class TimedLines(ABC):
    """The lines of one file."""

    timing = re.compile(rf"({TIME}){ARROW}({TIME})(?:\s+(.*))?")
    example: str

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        timings, between = self._cut_at_timings(text)
        identifiers = self._take_identifiers(timings, between)
        self.opening = _blocks(between[0])
        self.entries = list(map(self._entry, identifiers, timings, between[1:]))

    @abstractmethod
    def may_name_a_cue(self, text: str) -> bool:
        """Whether a line between a blank line and a cue's times is its identifier."""

    def is_damaged(self, line: Line, may_be_text: bool) -> bool:
        """Whether `line` was meant to be a cue's times."""
        return bool(_BROKEN_ARROW.match(line.text) or (not may_be_text and is_times(line.text)))

    def leave_out(self, block: list[Line]) -> None:
        """Reports text before the first cue."""
        if not self.entries:
            raise self._error(block[0], "no times precede")
        warn(f"{self.path}, line {block[0].number}: left out text before the first cue.")

    def payload(self, blocks: list[list[Line]], number: int) -> str:
        """The text of cue `number`, which may have blank lines in it."""
        for block in blocks[1:]:
            found = NUMBER.fullmatch(block[0].text)
            if found and (len(block) > 1 or int(found[1]) == number + 1):
                raise self._error(block[0], "no times follow the cue number")
        return text_of(line for block in blocks for line in block)

    def _cut_at_timings(self, text: str) -> tuple[list[Line], list[list[Line]]]:
        """The n lines of times, and the n + 1 runs of other lines around them."""
        timings: list[Line] = []
        between: list[list[Line]] = [[]]
        before = ""
        for number, raw in enumerate(re.split("[\r\n]", text), 1):
            line = Line(number, raw.strip(), not before, raw.rstrip())
            if self.timing.fullmatch(line.text):
                timings.append(line)
                between.append([])
            elif self.is_damaged(line, may_be_text=bool(before) and not NUMBER.fullmatch(before)):
                raise self._error(line, "cannot read the times")
            elif line.text:
                between[-1].append(line)
            before = line.text
        return timings, between

    def _take_identifiers(self, timings: list[Line], between: list[list[Line]]) -> list[str]:
        """Removes from `between` each line that names or numbers the next cue."""
        identifiers = []
        expected = 1
        for timing, lines in zip(timings, between, strict=False):
            identifier = ""
            if lines and self.may_name_a_cue(lines[-1].text):
                last, adjacent = lines[-1], not timing.after_blank
                number = NUMBER.fullmatch(last.text)
                in_sequence = number and int(number[1]) == expected
                if (adjacent and last.after_blank) or (
                    in_sequence and (adjacent or last.after_blank)
                ):
                    identifier = lines.pop().text
                    expected = int(number[1]) if number else expected
            identifiers.append(identifier)
            expected += 1
        return identifiers

    def _entry(self, identifier: str, timing: Line, lines: list[Line]) -> Entry:
        _, first, second, rest, _ = self.timing.split(timing.text)
        times = in_order(to_seconds(first), to_seconds(second), self.path, f"line {timing.number}")
        return Entry(identifier, *times, rest or "", _blocks(lines))

    def _error(self, line: Line, cause: str) -> InputError:
        return InputError(
            f"{self.path}, line {line.number}: {cause}: {line.text[:60]!r}. "
            f"Give each cue a line like {self.example}."
        )


def is_times(line: str) -> bool:
    """Whether a line of text could be taken for a cue's times."""
    return bool(_BROKEN_ARROW.match(line) or _NO_ARROW.match(line))


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(line.indented for line in lines).lstrip()


def _blocks(lines: list[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in lines:
        if line.after_blank or not blocks:
            blocks.append([])
        blocks[-1].append(line)
    return blocks
