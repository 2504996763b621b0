"""Cues: their file formats, the norms that they keep and their layout."""

from aulari.subtitles.cues import Cue, Subtitles, Word
from aulari.subtitles.faults import Fault, find_faults
from aulari.subtitles.layout import cut_into_cues
from aulari.subtitles.norms import TED, Norm, find_norm
from aulari.subtitles.reading import READABLE, read_subtitles
from aulari.subtitles.writing import WRITERS, format_of

__all__ = [
    "READABLE",
    "TED",
    "WRITERS",
    "Cue",
    "Fault",
    "Norm",
    "Subtitles",
    "Word",
    "cut_into_cues",
    "find_faults",
    "find_norm",
    "format_of",
    "read_subtitles",
]
