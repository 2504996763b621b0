"""Timed words, cues, and the subtitles that they make. Times are in seconds."""

from dataclasses import dataclass, field
from pathlib import Path

from aulari.store.atomic import refuse_to_replace
from aulari.subtitles.markup import plain
from aulari.subtitles.review import Review
from aulari.text.files import open_output

Attributes = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Word:
    """A word with its punctuation and, if known, the time in which it is said."""

    markup: str
    start: float | None = None
    end: float | None = None
    joint: str = " "
    """What precedes it: a space, a line break that must stay, or nothing (as in Chinese)."""
    confidence: float | None = None
    """From 0 to 1: how sure the recogniser is of it."""

    @property
    def text(self) -> str:
        return plain(self.markup)


@dataclass(frozen=True)
class Cue:
    """What is on the screen from `start` to `end`."""

    start: float
    end: float
    markup: str
    """The lines, with tags and escapes as in WebVTT."""
    identifier: str = ""
    settings: str = ""
    """WebVTT's placing, such as `align:start line:0`."""
    overrides: str = ""
    r"""The placing of any other format, in the codes of SRT, such as `{\an8}`."""
    notes: tuple[str, ...] = ()
    """The WebVTT comments that precede the cue."""
    words: tuple[Word, ...] = ()
    """The words of `markup` with their own times, if a recogniser gave them."""
    ass_fields: Attributes = ()
    """The style, layer, margins and effect of an ASS event, and the codes before its text."""
    ttml_attributes: tuple[Attributes, ...] = ()
    """Those of TTML's body, divisions and paragraph, and of a span that all the text is in."""

    @property
    def text(self) -> str:
        """The lines as a viewer reads them."""
        return plain(self.markup)


@dataclass
class Subtitles:
    """The cues of one recording in one language."""

    cues: list[Cue] = field(default_factory=list)
    language: str | None = None
    header: str = "WEBVTT"
    """Everything before the first cue of a WebVTT file: metadata, styles, regions, comments."""
    closing_notes: tuple[str, ...] = ()
    ass_script: str = ""
    """All of an ASS file but its cues: information, styles, comments, drawings, fonts."""
    ttml_head: str = ""
    """A TTML document without its body."""
    format: str | None = field(default=None, compare=False)
    """That of the file that they were read from, whatever its name said."""
    review: Review | None = field(default=None, compare=False, repr=False)
    """If a calibrated model has just translated them. No format stores it."""

    def render(self, format: str) -> str:
        """The text of a file in `format`: vtt, srt, ttml, txt, json, sbv or ass."""
        from aulari.subtitles.writing import WRITERS  # The formats import this module.

        return WRITERS[format](self)

    def save(self, path: str | Path, force: bool = False) -> None:
        """Writes the format that `path` ends in. Only `force` replaces a file that exists."""
        from aulari.subtitles.writing import format_of

        text = self.render(format_of(path))
        refuse_to_replace(Path(path), force)
        with open_output(path) as file:
            file.write(text)
