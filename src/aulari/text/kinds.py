"""What kind of file a name stands for, told without loading the reader of that kind."""

import re
from pathlib import Path

from aulari.text.files import plain_suffix

_SUBTITLES = ("ass", "dfxp", "itt", "sbv", "scc", "smi", "srt", "ssa", "stl", "sub", "ttml", "vtt")
_SIGNS_OF_SUBTITLES = {"json": rb'"cues"\s*:\s*\[', "xml": rb"<(?:\w+:)?tt[\s>]"}
_BYTES_THAT_TELL = 4096


def is_subtitle_file(path: str | Path) -> bool:
    """Whether `path` is named as subtitles are, even in a format that cannot be read.

    JSON and XML hold many things, so there the start of the file decides.
    """
    extension = plain_suffix(path).removeprefix(".")
    if extension in _SIGNS_OF_SUBTITLES:
        return re.search(_SIGNS_OF_SUBTITLES[extension], _start_of(Path(path))) is not None
    return extension in _SUBTITLES


def _start_of(path: Path) -> bytes:
    """Without the zeros of UTF-16. Whoever reads the file reports why it cannot be opened."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_BYTES_THAT_TELL).replace(b"\0", b"")
    except OSError:
        pass
    return b""
