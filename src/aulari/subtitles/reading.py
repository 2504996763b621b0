"""Reading a subtitle file, in the format that its content shows, whatever its name says."""

import re
from dataclasses import replace
from pathlib import Path

from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.subtitles.cues import Subtitles
from aulari.subtitles.formats import ass, json_cues, sbv, srt, ttml_reading, webvtt
from aulari.subtitles.formats.timed_lines import ARROW
from aulari.subtitles.formats.times import TIME
from aulari.subtitles.markup import UNPRINTABLE
from aulari.subtitles.rolling import unroll
from aulari.subtitles.writing import OTHER_EXTENSIONS, WRITERS, extension, format_of
from aulari.text.files import read_text

READABLE = ("vtt", "srt", "ttml", "json", "sbv", "ass", "dfxp", "ssa")
"""The extensions that are sure to stand for a format that can be read."""
MAX_SIZE = 10_000_000
"""In bytes, and in characters once decompressed. An hour of speech is about 100,000."""

_READERS = {
    "vtt": webvtt.read,
    "srt": srt.read,
    "sbv": sbv.read,
    "ass": ass.read,
    "json": json_cues.read,
}
# The first line that one of these matches tells the format.
_SIGNS = re.compile(
    r"(?:^|(?<=\r))[^\S\r\n]*(?:"
    r"(?P<vtt>WEBVTT)"
    r"|(?P<ass>(?i:\[(?:script info|events|v4\+? styles)\]|dialogue: ?[\w=]+,\d+:))"
    r"|(?P<ttml><\?xml|<(?:\w+:)?tt[\s>])"
    r'|(?P<json>\{\s*")'
    r"|(?P<MicroDVD>\{\d+\}\{\d*\})|(?P<SAMI>(?i:<sami>))|(?P<SCC>Scenarist_SCC)"
    rf"|(?P<srt>(?P<start>{TIME}){ARROW})"
    rf"|(?P<sbv>{sbv.TIMING}))",
    re.MULTILINE,
)


def read_subtitles(path: str | Path, language: str | None = None) -> Subtitles:
    """The cues of a file, in its order. `language` picks one if the file holds several."""
    path = Path(path)
    if extension(path) not in (*WRITERS, *OTHER_EXTENSIONS):
        raise _unreadable(path, "its extension is not that of a format that Aulari reads")
    is_too_large = path.is_file() and path.stat().st_size > MAX_SIZE
    if is_too_large or len(text := read_text(path)) > MAX_SIZE:
        raise InputError(
            f"{path} is over {MAX_SIZE // 10**6} MB, the limit for subtitles. Split it."
        )
    text = UNPRINTABLE.sub("", text)
    format = _format_in(text, path) if text.strip() else None
    if format is None:
        subtitles = Subtitles()
    elif format == "ttml":
        subtitles = ttml_reading.read(text, path, language)
    else:
        subtitles = _READERS[format](text, path)
    if not subtitles.cues:
        warn(f"{path} has no cues.")
    has_word_times = bool(webvtt.INLINE_TIME.search(text))
    return replace(subtitles, cues=unroll(subtitles.cues, has_word_times), format=format)


def _format_in(text: str, path: Path) -> str:
    named = format_of(path)
    sign = _SIGNS.search(text)
    if sign and sign.lastgroup == "srt" and named == "vtt" and "," not in sign["start"]:
        return "vtt"
    format = str(sign.lastgroup) if sign else named
    if format not in READABLE:
        raise _unreadable(path, f"it is in {format}" if sign else "it is text with no times")
    return format


def _unreadable(path: Path, cause: str) -> InputError:
    return InputError(
        f"Cannot read {path}: {cause}. Save the subtitles as SRT (.srt), WebVTT (.vtt), "
        "SBV (.sbv), ASS (.ass) or TTML (.ttml)."
    )
