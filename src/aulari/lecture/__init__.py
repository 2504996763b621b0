"""A recording or its subtitles in, subtitles in other languages out."""

from aulari.lecture.batch import Batch
from aulari.lecture.settings import Settings
from aulari.lecture.subtitling import subtitle
from aulari.lecture.translation import translate_subtitle_file, translate_subtitles

__all__ = ["Batch", "Settings", "subtitle", "translate_subtitle_file", "translate_subtitles"]
