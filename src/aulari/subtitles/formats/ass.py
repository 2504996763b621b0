"""Advanced SubStation Alpha and the older SSA: a script of styles and events."""

import re
from collections.abc import Sequence
from pathlib import Path

from aulari.runtime.errors import InputError
from aulari.subtitles.cues import Cue, Subtitles
from aulari.subtitles.formats.ass_text import is_on, read_bgr, read_text_field, write_text_field
from aulari.subtitles.formats.languages import stated_language, with_language
from aulari.subtitles.formats.looks import (
    BOTTOM,
    TOP,
    TOP_OF_THE_SCREEN,
    WHITE,
    Look,
    alignment,
    alignment_code,
    looks_of,
    markup_of,
)
from aulari.subtitles.formats.times import TIME, clock, in_order, to_seconds

MAX_COLUMNS = 50

_STYLE_FORMAT = (
    "Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, "
    "Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, "
    "Alignment, MarginL, MarginR, MarginV, Encoding"
)
_EVENT_FORMAT = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_EVENTS = f"[Events]\nFormat: {_EVENT_FORMAT}"
_NEW_SCRIPT = f"""\
[Script Info]
ScriptType: v4.00+
WrapStyle: 0
PlayResX: 1280
PlayResY: 720
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: {_STYLE_FORMAT}
Style: Default,Arial,48,&H00FFFFFF,&H000000FF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,2,0,\
2,40,40,36,1

{_EVENTS}"""
_NEW_EVENT = {"style": "Default", "marked": "Marked=0", "name": "", "effect": ""}
_EMPHASES = {"bold": "b", "italic": "i", "underline": "u", "strikeout": "s"}
_KINDS_OF_EVENT = ("dialogue", "comment", "picture", "sound", "movie", "command")
_SSA_ALIGNMENTS = {1: 1, 2: 2, 3: 3, 5: 7, 6: 8, 7: 9, 9: 4, 10: 5, 11: 6}
_ALIGNMENT = re.compile(r"\\a(n?)(\d{1,2})")
_HEIGHT = re.compile(r"\\(?:pos|move)\([^,()]*, *(-?\d{1,6})")


def read(text: str, path: Path) -> Subtitles:
    script = _Script(text, path)
    if script.end_of_events is None:
        raise InputError(
            f"{path} has no [Events] section, so it is cut short or is not ASS. Save it again."
        )
    cues = {index: cue for index in script.dialogues if (cue := script.cue(index))}
    kept = (index for index in range(len(script.lines)) if index not in cues)
    rest = "\n".join(map(script.standard_line, kept)).strip()
    return Subtitles(list(cues.values()), stated_language(rest), ass_script=rest)


def write(subtitles: Subtitles) -> str:
    text = with_language(subtitles.ass_script or _NEW_SCRIPT, subtitles.language)
    script = _Script(text, Path("the ASS script"))
    events = [script.event(cue) for cue in subtitles.cues]
    if (end := script.end_of_events) is None:
        return "\n".join([*script.lines, "", _EVENTS, *events]) + "\n"
    return "\n".join([*script.lines[:end], *events, *script.lines[end:]]) + "\n"


class _Script:
    """The lines of a script, and what they define."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.lines = [line.strip() for line in re.split("[\r\n]", text)]
        self.info: dict[str, str] = {}
        self.looks: dict[str, Look] = {}
        self.alignments: dict[str, int] = {}
        self.dialogues: list[int] = []
        self.events: set[int] = set()
        """The lines of events of any kind, and that of their format."""
        self.end_of_events: int | None = None
        self.columns = _columns(_EVENT_FORMAT)
        self._style_columns = _columns(_STYLE_FORMAT)
        section = ""
        for index, line in enumerate(self.lines):
            if re.fullmatch(r"\[[\w +]+\]", line):
                section = line[1:-1].strip().lower()
                self.end_of_events = index + 1 if section == "events" else self.end_of_events
            elif line and not line.startswith((";", "!:")):
                self._take(index, section)

    def _take(self, index: int, section: str) -> None:
        key, _, value = self.lines[index].partition(":")
        key = key.strip().lower()
        if key == "format" and value.count(",") >= MAX_COLUMNS:
            raise self._error(index, f"there are over {MAX_COLUMNS} fields", "Correct the line.")
        if key == "format" and section == "events":
            self.columns = _columns(value)
            self.events.add(index)
            self.end_of_events = index + 1
            if not {"start", "end", "text"} <= set(self.columns):
                raise self._error(index, "Start, End or Text is missing", f"Use {_EVENT_FORMAT}.")
        elif key == "format":
            self._style_columns = _columns(value)
        elif key == "style":
            fields = zip(self._style_columns, map(str.strip, value.split(",")), strict=False)
            self._define(dict(fields), is_ssa=section == "v4 styles")
        elif key in _KINDS_OF_EVENT and (key == "dialogue" or section == "events"):
            self.dialogues += [index] if key == "dialogue" else []
            self.events.add(index)
            self.end_of_events = index + 1
        elif section == "events":
            way_out = (
                r"Keep each event on one line that starts with Dialogue:, with \N for a break."
            )
            raise self._error(index, "this is not an event", way_out)
        elif section == "script info":
            self.info[key] = value.strip()

    def _define(self, style: dict[str, str], is_ssa: bool) -> None:
        name = _style_name(style.get("name", ""))
        emphases = frozenset(tag for key, tag in _EMPHASES.items() if is_on(style.get(key, "")))
        self.looks[name] = Look(emphases, read_bgr(style.get("primarycolour", ""), 10) or WHITE)
        self.alignments[name] = _keypad(style.get("alignment", ""), is_ssa)

    def cue(self, index: int) -> Cue | None:
        """None for a drawing, which has nothing to read."""
        fields = self._fields(index)
        times = [fields.pop("start"), fields.pop("end")]
        if not all(re.fullmatch(TIME, time) for time in times):
            raise self._error(index, "cannot read the times", "Write them like 0:01:02.50.")
        style = self._style_of(fields)
        base = self.looks.get(style, Look())._replace(speaker=fields.pop("name", ""))
        text = read_text_field(fields["text"], base, self.looks, self.info.get("wrapstyle") != "2")
        markup = markup_of(text.pieces)
        if text.has_drawing and not markup:
            return None
        return Cue(
            *in_order(to_seconds(times[0]), to_seconds(times[1]), self.path, f"line {index + 1}"),
            markup,
            overrides=alignment_code(self._alignment(text.codes, style)),
            ass_fields=tuple((fields | {"text": text.codes}).items()),
        )

    def event(self, cue: Cue) -> str:
        fields = {"text": alignment_code(alignment(cue))} | dict(cue.ass_fields)
        pieces = looks_of(cue.markup)
        speaker = pieces[0][1].speaker if pieces and "name" in self.columns else ""
        base = self.looks.get(self._style_of(fields), Look())._replace(speaker=speaker)
        fields |= {
            "start": _centiseconds(cue.start),
            "end": _centiseconds(cue.end),
            "name": speaker.replace(",", ";"),
            "text": fields["text"] + write_text_field(pieces, base),
        }
        return _line("Dialogue", fields, self.columns)

    def standard_line(self, index: int) -> str:
        """A line with its fields in the usual order, since many programs ignore the Format line."""
        line = self.lines[index]
        format = _EVENT_FORMAT.replace("Layer", "Marked" if "marked" in self.columns else "Layer")
        if index not in self.events or not set(self.columns) <= set(_columns(format)):
            return line
        kind = line.partition(":")[0]
        if kind.strip().lower() == "format":
            return f"Format: {format}"
        if line.count(",") < len(self.columns) - 1:
            return line
        return _line(kind, self._fields(index), _columns(format))

    def _fields(self, index: int) -> dict[str, str]:
        """Only the text may have commas in it."""
        before = self.columns.index("text")
        *values, rest = self.lines[index].partition(":")[2].split(",", before)
        values += rest.rsplit(",", len(self.columns) - before - 1)
        if len(values) < len(self.columns):
            cause = f"the event has {len(values)} of its {len(self.columns)} fields"
            raise self._error(index, cause, f"Give it {', '.join(self.columns)}.")
        return dict(zip(self.columns, map(str.strip, values), strict=True))

    def _style_of(self, fields: dict[str, str]) -> str:
        name = _style_name(fields.get("style", ""))
        return name if name in self.looks else "default"

    def _alignment(self, codes: str, style: str) -> int:
        # Beside a position, an alignment says only which corner of the text is there.
        if height := _HEIGHT.search(codes):
            screen = re.match(r"\d{1,6}", self.info.get("playresy", ""))
            is_high = screen and int(height[1]) < TOP_OF_THE_SCREEN * int(screen[0])
            return TOP if is_high else BOTTOM
        if code := _ALIGNMENT.search(codes):
            return _keypad(code[2], is_ssa=not code[1])
        return self.alignments.get(style, BOTTOM)

    def _error(self, index: int, cause: str, way_out: str) -> InputError:
        return InputError(
            f"{self.path}, line {index + 1}: {cause}: {self.lines[index][:60]!r}. {way_out}"
        )


def _line(kind: str, fields: dict[str, str], columns: Sequence[str]) -> str:
    return f"{kind}: " + ",".join((_NEW_EVENT | fields).get(column, "0") for column in columns)


def _columns(format: str) -> Sequence[str]:
    names = [name.strip().lower() for name in format.split(",")]
    return ["name" if name == "actor" else name for name in names]


def _style_name(name: str) -> str:
    return name.lstrip("*").lower()


def _keypad(value: str, is_ssa: bool) -> int:
    number = int(value) if re.fullmatch(r"\d{1,2}", value) else BOTTOM
    if is_ssa:
        return _SSA_ALIGNMENTS.get(number, BOTTOM)
    return number if 1 <= number <= 9 else BOTTOM


def _centiseconds(seconds: float) -> str:
    return clock(round(seconds, 2)).removeprefix("0")[:-1]
