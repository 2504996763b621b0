"""The formats that subtitles are written in, and which of them a file's name asks for."""

from collections.abc import Callable
from pathlib import Path

from aulari.runtime.errors import InputError
from aulari.subtitles.cues import Subtitles
from aulari.subtitles.formats import ass, json_cues, plain_text, sbv, srt, ttml_writing, webvtt
from aulari.subtitles.formats.times import clock
from aulari.text.files import plain_suffix

__all__ = ["OTHER_EXTENSIONS", "WRITERS", "clock", "extension", "format_of"]

WRITERS: dict[str, Callable[[Subtitles], str]] = {
    "vtt": webvtt.write,
    "srt": srt.write,
    "ttml": ttml_writing.write,
    "txt": plain_text.write,
    "json": json_cues.write,
    "sbv": sbv.write,
    "ass": ass.write,
}
OTHER_EXTENSIONS = {"dfxp": "ttml", "itt": "ttml", "xml": "ttml", "ssa": "ass", "sub": "sbv"}


def extension(path: str | Path) -> str:
    """`talk.SRT.gz` gives `srt`."""
    return plain_suffix(Path(path)).lower().removeprefix(".")


def format_of(path: str | Path) -> str:
    """The format in which to write `path`."""
    format = OTHER_EXTENSIONS.get(extension(path), extension(path))
    if format not in WRITERS:
        endings = ", ".join(f".{name}" for name in WRITERS)
        raise InputError(
            f"Cannot tell which format {path} should have. End it in one of {endings}."
        )
    return format
