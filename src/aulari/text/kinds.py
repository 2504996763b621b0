"""What kind of file a name stands for, told without loading the reader of that kind."""

from pathlib import Path

from aulari.text.files import plain_suffix

_SUBTITLES = ("ass", "dfxp", "sbv", "scc", "smi", "srt", "ssa", "stl", "sub", "ttml", "vtt")


def is_subtitle_file(path: str | Path) -> bool:
    """Whether `path` is named as subtitles are, even in a format that cannot be read."""
    return plain_suffix(path).removeprefix(".") in _SUBTITLES
