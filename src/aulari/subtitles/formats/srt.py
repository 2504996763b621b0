"""SubRip, with the tags and the codes in braces that players have added to it.

It has no tag for a speaker, and a name in the text would lengthen lines that are laid out already.
So a voice is written as `<font title="Ana">`, which changes nothing on the screen.
"""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from aulari.subtitles.cues import Cue, Subtitles
from aulari.subtitles.formats.looks import (
    EMPHASES,
    alignment,
    alignment_code,
    colour_of,
    font,
    speaker_of,
    voice,
)
from aulari.subtitles.formats.timed_lines import NUMBER, TimedLines, is_times
from aulari.subtitles.formats.times import clock
from aulari.subtitles.markup import TAG, WORD_JOINER, Run, Tag, parse, render, tidy, unescape

_SWITCH = re.compile(r"\{\\([biu])([01])\}")
_OVERRIDE = re.compile(r"\{\\[^{}\n]*\}")
_SPEAKER = re.compile(r'font title="([^"]+)"')
_PLACING = ("X1:", "ALIGN:", "POSITION:", "LINE:")


class SrtLines(TimedLines):
    example = "00:01:02,500 --> 00:01:04,000"

    def may_name_a_cue(self, text: str) -> bool:
        return bool(NUMBER.fullmatch(text))

    def cues(self) -> Iterator[Cue]:
        for block in self.opening:
            self.leave_out(block)
        for number, entry in enumerate(self.entries, 1):
            payload = self.payload(entry.blocks, number)
            if not entry.after_times.upper().startswith(_PLACING):
                payload = f"{entry.after_times}\n{payload}"
            payload = _SWITCH.sub(lambda m: f"<{m[1]}>" if m[2] == "1" else f"</{m[1]}>", payload)
            runs = parse(_OVERRIDE.sub("", payload), self.decode)
            markup = tidy(Run(text, _with_voice(tags)) for text, tags in runs)
            yield Cue(entry.start, entry.end, markup, overrides="".join(_OVERRIDE.findall(payload)))

    def decode(self, text: str) -> str:
        return text.replace(WORD_JOINER, "")


def read(text: str, path: Path) -> Subtitles:
    return Subtitles(list(SrtLines(text, path).cues()))


def write(subtitles: Subtitles) -> str:
    blocks = []
    for number, cue in enumerate(subtitles.cues, 1):
        timing = f"{clock(cue.start, ',')} --> {clock(cue.end, ',')}"
        runs = (Run(text, tuple(_tags(tags))) for text, tags in parse(cue.markup))
        text = (cue.overrides or alignment_code(alignment(cue))) + render(runs, protect)
        blocks.append(block([str(number), timing], text))
    return "".join(blocks)


def block(heading: list[str], text: str) -> str:
    """A cue's lines, of which only those of `heading` can be taken for times."""
    lines = [
        line.replace(":", WORD_JOINER + ":").replace("-->", f"--{WORD_JOINER}>")
        if is_times(line)
        else line
        for line in text.split("\n")
    ]
    return "\n".join(filter(None, [*heading, *lines])) + "\n\n"


def protect(text: str) -> str:
    """`text` with nothing in it that would be taken for a tag or a code."""
    text = TAG.sub(lambda tag: f"<{WORD_JOINER}{tag[0][1:]}", text)
    return text.replace("{\\", f"{{{WORD_JOINER}\\")


def _with_voice(tags: tuple[Tag, ...]) -> tuple[Tag, ...]:
    """`tags` with the innermost font that names a speaker as their voice."""
    names = {tag: name[1] for tag in tags if (name := _SPEAKER.fullmatch(tag.name + tag.detail))}
    if not names:
        return tags
    others = (tag for tag in tags if tag not in names and not speaker_of(tag))
    return (voice(unescape([*names.values()][-1])), *others)


def _tags(tags: Iterable[Tag]) -> Iterator[Tag]:
    for tag in tags:
        if speaker := speaker_of(tag):
            name = html.escape(speaker, quote=False).replace('"', "&quot;")
            yield Tag("font", f' title="{name}"')
        if tag.name == "font":
            yield tag
        elif colour := colour_of(tag):
            yield font(colour)
        if tag.name in tuple(EMPHASES):
            yield Tag(tag.name)
