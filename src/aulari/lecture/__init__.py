"""A recording or its subtitles in, subtitles in other languages out."""

from aulari.lecture.batch import Skipped, subtitle_files
from aulari.lecture.subtitling import subtitle
from aulari.lecture.translation import translate_subtitle_file, translate_subtitles

__all__ = [
    "Skipped",
    "subtitle",
    "subtitle_files",
    "translate_subtitle_file",
    "translate_subtitles",
]
