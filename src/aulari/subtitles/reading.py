"""Reading SRT and WebVTT, which are both lines of times with text between them.

The usual libraries lose things without a word: `srt` takes a last line `42` for the next cue's
number and reads `,5` as 5 ms; `webvtt-py` drops any cue whose times it cannot read.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.subtitles.cues import Cue, Subtitles
from aulari.subtitles.markup import join_words, parse, render, split_words
from aulari.subtitles.rolling import unroll
from aulari.subtitles.writing import WORD_JOINER, extension
from aulari.text.files import read_text

READABLE = ("vtt", "srt")
MAX_SIZE = 10_000_000
"""In bytes, and in characters once decompressed. An hour of speech is about 100,000."""


_TIME = r"\d{1,4}:\d{1,3}(?::\d{1,3}(?:[.,:]\d{1,9})?|[.,]\d{1,9})"
_TIMING = re.compile(rf"({_TIME})\s*[-–—]{{1,3}} ?>\s*({_TIME})(?:\s+(.*))?")
_BROKEN_TIMING = re.compile(
    rf"-?\d\S{{0,9}}:\S{{1,9}}[:.,].{{0,30}}-->|.{{0,30}}-->\s*{_TIME}|{_TIME}\W+{_TIME}$"
)
_NUMBER = re.compile(r"([0-9]{1,9})\.?")
_COMMENT = re.compile(r"NOTE(\s|$)|(STYLE|REGION)$")
_INLINE_TIME = re.compile(rf"<{_TIME}>")
# Terminal colours, control characters, and the byte-order marks inside files that were joined.
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_SWITCH = re.compile(r"\{\\([biu])([01])\}")
_OVERRIDE = re.compile(r"\{\\[^{}\n]*\}")


class _Line(NamedTuple):
    number: int
    text: str
    after_blank: bool
    indented: str


def read_subtitles(path: str | Path) -> Subtitles:
    """The cues of an SRT or WebVTT file, in the file's order."""
    path = Path(path)
    if extension(path) not in READABLE:
        raise InputError(
            f"Cannot read {path}: Aulari reads subtitles in SRT (.srt) and WebVTT (.vtt). "
            "Save it as one of those."
        )
    is_too_large = path.is_file() and path.stat().st_size > MAX_SIZE
    if is_too_large or len(text := read_text(path)) > MAX_SIZE:
        raise InputError(
            f"{path} is over {MAX_SIZE // 10**6} MB, the limit for subtitles. Split it."
        )
    is_webvtt = extension(path) == "vtt" or text.lstrip().startswith("WEBVTT")
    return _Reader(path, is_webvtt).read(text)


class _Reader:
    def __init__(self, path: Path, is_webvtt: bool) -> None:
        self.path = path
        self.is_webvtt = is_webvtt

    def read(self, text: str) -> Subtitles:
        timings, between = self.cut_at_timings(text)
        identifiers = self.take_identifiers(timings, between)
        header = self.header(between[0], has_cues=bool(timings))
        cues: list[Cue] = []
        notes: tuple[str, ...] = ()
        for timing, identifier, lines in zip(timings, identifiers, between[1:], strict=True):
            payload, following_notes = self.payload_and_notes(lines, next_number=len(cues) + 2)
            cues.append(replace(self.cue(timing, payload), identifier=identifier, notes=notes))
            notes = following_notes
        cues = unroll(cues, has_word_times=bool(_INLINE_TIME.search(text)))
        if not cues:
            warn(f"{self.path} has no cues.")
        return Subtitles(cues, header=header, closing_notes=notes)

    def cut_at_timings(self, text: str) -> tuple[list[_Line], list[list[_Line]]]:
        """The n lines of times, and the n + 1 runs of other lines around them."""
        timings: list[_Line] = []
        between: list[list[_Line]] = [[]]
        after_blank = True
        for number, raw in enumerate(re.split("[\r\n]", _UNPRINTABLE.sub("", text)), 1):
            line = _Line(number, raw.strip(), after_blank, raw.rstrip())
            after_blank = not line.text
            if _TIMING.fullmatch(line.text):
                timings.append(line)
                between.append([])
            elif _BROKEN_TIMING.match(line.text):
                raise self.error(line, "cannot read the times", self.advice())
            elif line.text:
                between[-1].append(line)
        return timings, between

    def take_identifiers(self, timings: list[_Line], between: list[list[_Line]]) -> list[str]:
        """Removes from `between` each line that names or numbers the next cue."""
        identifiers = []
        expected = 1
        for timing, lines in zip(timings, between, strict=False):
            identifier = ""
            if lines and not lines[-1].text.startswith("WEBVTT"):
                last, adjacent = lines[-1], not timing.after_blank
                number = _NUMBER.fullmatch(last.text)
                in_place = adjacent and last.after_blank and (number or self.is_webvtt)
                in_sequence = number and int(number[1]) == expected
                if in_place or (in_sequence and (adjacent or last.after_blank)):
                    identifier = lines.pop().text
                    expected = int(number[1]) if number else expected
            identifiers.append(identifier if self.is_webvtt else "")
            expected += 1
        return identifiers

    def header(self, lines: list[_Line], has_cues: bool) -> str:
        blocks = []
        for block in _blocks(lines):
            if self.is_webvtt and (block[0].text.startswith("WEBVTT") or _is_comment(block)):
                blocks.append(_text_of(block))
            elif has_cues:
                warn(f"{self.path}, line {block[0].number}: left out text before the first cue.")
            else:
                raise self.error(block[0], "no times precede", self.advice())
        if not blocks or not blocks[0].startswith("WEBVTT"):
            blocks.insert(0, "WEBVTT")
        return "\n\n".join(blocks)

    def payload_and_notes(
        self, lines: list[_Line], next_number: int
    ) -> tuple[str, tuple[str, ...]]:
        """A cue's text, which may have blank lines in it, and the comments after it."""
        payload: list[_Line] = []
        notes: list[str] = []
        for block in _blocks(lines):
            first = block[0]
            number = _NUMBER.fullmatch(first.text)
            if self.is_webvtt and first.after_blank and (notes or _is_comment(block)):
                notes.append(("" if _is_comment(block) else "NOTE ") + _text_of(block))
            elif payload and number and (len(block) > 1 or int(number[1]) == next_number):
                raise self.error(first, "no times follow the cue number", self.advice())
            else:
                payload += block
        return _text_of(payload), tuple(notes)

    def cue(self, timing: _Line, payload: str) -> Cue:
        _, first, second, settings, _ = _TIMING.split(timing.text)
        start, end = _seconds(first), _seconds(second)
        if end < start:
            raise self.error(timing, "the cue ends before it starts", "Correct its times.")
        if self.is_webvtt:
            markup = _tidy(_INLINE_TIME.sub("", payload))
            return Cue(start, end, markup, settings=settings or "")
        if settings and not settings.upper().startswith(("X1:", "ALIGN:", "POSITION:", "LINE:")):
            payload = f"{settings}\n{payload}"
        payload = _SWITCH.sub(lambda m: f"<{m[1]}>" if m[2] == "1" else f"</{m[1]}>", payload)
        runs = parse(_OVERRIDE.sub("", payload), lambda text: text.replace(WORD_JOINER, ""))
        return Cue(start, end, _tidy(render(runs)), overrides="".join(_OVERRIDE.findall(payload)))

    def advice(self) -> str:
        example = "00:01:02.500 --> 00:01:04.000"
        return (
            f"Give each cue a line like {example if self.is_webvtt else example.replace('.', ',')}."
        )

    def error(self, line: _Line, cause: str, way_out: str) -> InputError:
        return InputError(
            f"{self.path}, line {line.number}: {cause}: {line.text[:60]!r}. {way_out}"
        )


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    blocks: list[list[_Line]] = []
    for line in lines:
        if line.after_blank or not blocks:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _is_comment(block: list[_Line]) -> bool:
    return bool(_COMMENT.match(block[0].text))


def _text_of(lines: list[_Line]) -> str:
    return "\n".join(line.indented for line in lines).lstrip()


def _tidy(markup: str) -> str:
    """With single spaces, no empty line and every tag closed."""
    return join_words(split_words(markup))


def _seconds(time: str) -> float:
    clock, _, fraction = re.sub(r"^(\d+:\d+:\d+):", r"\1.", time).replace(",", ".").partition(".")
    whole = sum(int(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))
    return round(float(f"{whole}.{fraction}"), 3)
