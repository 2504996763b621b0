"""WebVTT, whose tags and escapes are those of `markup`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from aulari.subtitles.cues import Cue, Subtitles
from aulari.subtitles.formats.languages import stated_language, with_language
from aulari.subtitles.formats.looks import COLOUR_CLASS, WEBVTT_COLOURS, colour_of, is_at_the_top
from aulari.subtitles.formats.timed_lines import Line, TimedLines, is_times, text_of
from aulari.subtitles.formats.times import TIME, clock
from aulari.subtitles.markup import Tag, parse, retag, tidy

INLINE_TIME = re.compile(rf"<{TIME}>")

_COMMENT = re.compile(r"NOTE(\s|$)|(STYLE|REGION)$")
_OWN_COLOUR = re.compile(rf"<c\.{COLOUR_CLASS}([0-9a-f]{{6}})>")


class _Lines(TimedLines):
    example = "00:01:02.500 --> 00:01:04.000"

    def may_name_a_cue(self, text: str) -> bool:
        return not text.startswith("WEBVTT")


def read(text: str, path: Path) -> Subtitles:
    lines = _Lines(text, path)
    header = _header(lines)
    cues = []
    notes: tuple[str, ...] = ()
    for number, entry in enumerate(lines.entries, 1):
        blocks, following_notes = _payload_and_notes(entry.blocks)
        markup = tidy(parse(INLINE_TIME.sub("", lines.payload(blocks, number))))
        cues.append(
            Cue(entry.start, entry.end, markup, entry.identifier, entry.after_times, notes=notes)
        )
        notes = following_notes
    return Subtitles(cues, stated_language(header[0]), "\n\n".join(header), notes)


def write(subtitles: Subtitles) -> str:
    blocks = []
    for cue in subtitles.cues:
        settings = cue.settings or ("line:0" if is_at_the_top(cue) else "")
        timing = f"{clock(cue.start)} --> {clock(cue.end)} {settings}".rstrip()
        text = map(_unlike_times, retag(cue.markup, _tags).split("\n"))
        blocks += [*cue.notes, "\n".join(filter(None, [cue.identifier, timing, *text]))]
    metadata, *header = subtitles.header.split("\n\n")
    header += _style_sheet("".join(blocks), subtitles.header)
    metadata = with_language(metadata, subtitles.language)
    return "\n\n".join([metadata, *header, *blocks, *subtitles.closing_notes]) + "\n"


def _header(lines: _Lines) -> list[str]:
    blocks = []
    for block in lines.opening:
        if block[0].text.startswith("WEBVTT") or _is_comment(block):
            blocks.append(text_of(block))
        else:
            lines.leave_out(block)
    return blocks if blocks and blocks[0].startswith("WEBVTT") else ["WEBVTT", *blocks]


def _payload_and_notes(blocks: list[list[Line]]) -> tuple[list[list[Line]], tuple[str, ...]]:
    """The blocks of a cue's text, and the comments after it."""
    for index, first in enumerate(blocks):
        if first[0].after_blank and _is_comment(first):
            notes = [("" if _is_comment(b) else "NOTE ") + text_of(b) for b in blocks[index:]]
            return blocks[:index], tuple(notes)
    return blocks, ()


def _is_comment(block: list[Line]) -> bool:
    return bool(_COMMENT.match(block[0].text))


def _tags(tags: Iterable[Tag]) -> Iterator[Tag]:
    for tag in tags:
        if tag.name not in ("font", "s"):
            yield tag
        elif colour := colour_of(tag):
            yield Tag("c", "." + WEBVTT_COLOURS.get(colour, COLOUR_CLASS + colour[1:]))


def _style_sheet(cues: str, header: str) -> list[str]:
    """A block that defines the colours of `cues` for which WebVTT has no name."""
    defined = set(header.split("\n"))
    colours = dict.fromkeys(_OWN_COLOUR.findall(cues))
    rules = [f"::cue(.{COLOUR_CLASS}{colour}) {{ color: #{colour}; }}" for colour in colours]
    rules = [rule for rule in rules if rule not in defined]
    return ["\n".join(["STYLE", *rules])] if rules else []


def _unlike_times(line: str) -> str:
    return line.replace(":", "&#58;", 1) if is_times(line) else line
