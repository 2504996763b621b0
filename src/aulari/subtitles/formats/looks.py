"""What all the formats with styles can say: emphasis, colour, speaker and placing."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from aulari.subtitles.cues import Cue
from aulari.subtitles.markup import VOICE, Run, Tag, escape, parse, tidy, unescape

EMPHASES = "bius"
"""Bold, italic, underlined and struck out, by their tags."""
WHITE = "#ffffff"
BOTTOM, TOP = 2, 8
"""Alignments are numbered as on a keypad."""
TOP_OF_THE_SCREEN = 1 / 3

WEBVTT_COLOURS = {
    "#ffffff": "white",
    "#00ff00": "lime",
    "#00ffff": "cyan",
    "#ff0000": "red",
    "#ffff00": "yellow",
    "#ff00ff": "magenta",
    "#0000ff": "blue",
    "#000000": "black",
}
COLOUR_CLASS = "color-"
"""With six hexadecimal digits, the class that Aulari gives any other colour in WebVTT."""

_WEBVTT_CLASSES = {name: colour for colour, name in WEBVTT_COLOURS.items()}
_NAMED_COLOURS = _WEBVTT_CLASSES | {
    "aqua": "#00ffff",
    "fuchsia": "#ff00ff",
    "gray": "#808080",
    "green": "#008000",
    "grey": "#808080",
    "maroon": "#800000",
    "navy": "#000080",
    "olive": "#808000",
    "orange": "#ffa500",
    "purple": "#800080",
    "silver": "#c0c0c0",
    "teal": "#008080",
}
_FONT_COLOUR = re.compile(r"""\bcolor\s?=\s?["']?(rgba?\([\d, .]*|#?\w+)""", re.IGNORECASE)
_ALIGNMENT = re.compile(r"\\an([1-9])")
_LINE = re.compile(r"\bline:(\d{1,3}(?:\.\d+)?)(%?)")
_LINES_ON_THE_SCREEN = 15


class Look(NamedTuple):
    """How some text is shown, and who says it."""

    emphases: frozenset[str] = frozenset()
    colour: str = WHITE
    speaker: str = ""

    def switched(self, emphasis: str, on: bool) -> "Look":
        emphases = self.emphases | {emphasis} if on else self.emphases - {emphasis}
        return self._replace(emphases=emphases)

    def tags(self) -> tuple[Tag, ...]:
        tags = [voice(self.speaker)] if self.speaker else []
        tags += [font(self.colour)] if self.colour != WHITE else []
        return (*tags, *(Tag(name) for name in EMPHASES if name in self.emphases))


def looks_of(markup: str) -> list[tuple[str, Look]]:
    """The text of `markup`, cut wherever its look changes."""
    pieces = groupby(parse(markup), key=lambda run: _look(run.tags))
    return [("".join(run.text for run in runs), look) for look, runs in pieces]


def markup_of(pieces: Iterable[tuple[str, Look]]) -> str:
    return tidy(Run(text, look.tags()) for text, look in pieces)


def sole_speaker(pieces: Iterable[tuple[str, Look]]) -> str:
    """Who says all of `pieces`, if one person does."""
    speakers = {look.speaker for text, look in pieces if text.strip()}
    return speakers.pop() if len(speakers) == 1 else ""


def voice(speaker: str) -> Tag:
    return Tag(VOICE, " " + escape(" ".join(speaker.split())))


def speaker_of(tag: Tag) -> str:
    return unescape(tag.detail.partition(" ")[2]) if tag.name == VOICE else ""


def font(colour: str) -> Tag:
    return Tag("font", f' color="{WEBVTT_COLOURS.get(colour, colour)}"')


def colour_of(tag: Tag) -> str | None:
    """The colour that a `<font>` or a class gives."""
    if tag.name == "font":
        found = _FONT_COLOUR.search(tag.detail)
        return read_colour(found[1]) if found else None
    for name in reversed(tag.detail.partition(" ")[0].lower().split(".")):
        if name in _WEBVTT_CLASSES or name.startswith(COLOUR_CLASS):
            return read_colour(name.removeprefix(COLOUR_CLASS))
    return None


def read_colour(text: str) -> str | None:
    """`#rrggbb` for a name, or for hexadecimal or `rgb(…)` with or without opacity."""
    text = text.strip().lower()
    if found := re.fullmatch(r"#?([0-9a-f]{6})(?:[0-9a-f]{2})?", text):
        return f"#{found[1]}"
    if re.fullmatch(r"#[0-9a-f]{3}", text):
        return "#" + "".join(2 * digit for digit in text[1:])
    if found := re.match(r"rgba?\( *(\d{1,3}) *, *(\d{1,3}) *, *(\d{1,3})", text):
        return "#" + "".join(f"{min(int(part), 255):02x}" for part in found.groups())
    return _NAMED_COLOURS.get(text)


def alignment(cue: Cue) -> int:
    """Where on the screen `cue` is, whichever format placed it."""
    if code := _ALIGNMENT.search(cue.overrides):
        return int(code[1])
    if line := _LINE.search(cue.settings):
        height = 100 if line[2] else _LINES_ON_THE_SCREEN
        return TOP if float(line[1]) / height < TOP_OF_THE_SCREEN else BOTTOM
    return BOTTOM


def is_at_the_top(cue: Cue) -> bool:
    return alignment(cue) >= TOP - 1


def alignment_code(number: int) -> str:
    """What SRT and ASS put before the text of a cue to place it."""
    return "" if number == BOTTOM else f"{{\\an{number}}}"


def _look(tags: Iterable[Tag]) -> Look:
    look = Look()
    for tag in tags:
        if tag.name in tuple(EMPHASES):
            look = look.switched(tag.name, True)
        look = Look(look.emphases, colour_of(tag) or look.colour, speaker_of(tag) or look.speaker)
    return look
