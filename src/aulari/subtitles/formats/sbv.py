"""YouTube's SBV and its ancestor SubViewer: SRT with no numbers, and a comma for the arrow."""

import re
from pathlib import Path

from aulari.subtitles.cues import Subtitles
from aulari.subtitles.formats import srt
from aulari.subtitles.formats.plain_text import with_speakers
from aulari.subtitles.formats.timed_lines import Line
from aulari.subtitles.formats.times import TIME, clock
from aulari.subtitles.markup import WORD_JOINER

TIMING = rf"({TIME})[^\S\n]*,[^\S\n]*({TIME})()"

_BROKEN_TIMING = re.compile(r"-?\w{1,4}:\w{1,3}:\w{1,3}[.,]\w{1,9}(?: ?[,;]\s?[\d:][\w:.,]*|,)?$")
_LINE_BREAK = re.compile(r"\[(br\])", re.IGNORECASE)


class _Lines(srt.SrtLines):
    timing = re.compile(TIMING)
    example = "0:01:02.500,0:01:04.000"

    def may_name_a_cue(self, text: str) -> bool:
        return False

    def is_damaged(self, line: Line, may_be_text: bool) -> bool:
        is_broken = line.after_blank and _BROKEN_TIMING.match(line.text)
        return bool(is_broken) or super().is_damaged(line, may_be_text)

    def decode(self, text: str) -> str:
        return super().decode(_LINE_BREAK.sub("\n", text))


def read(text: str, path: Path) -> Subtitles:
    return Subtitles(list(_Lines(text, path).cues()))


def write(subtitles: Subtitles) -> str:
    blocks = []
    for cue, text in zip(subtitles.cues, with_speakers(subtitles.cues), strict=True):
        timing = ",".join(clock(time).removeprefix("0") for time in (cue.start, cue.end))
        blocks.append(srt.block([timing], _LINE_BREAK.sub(rf"[{WORD_JOINER}\1", srt.protect(text))))
    return "".join(blocks)
