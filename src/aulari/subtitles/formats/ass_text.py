r"""The Text field of an ASS event, with its codes in braces, such as `{\i1\pos(10,20)}`."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from aulari.subtitles.formats.looks import EMPHASES, Look
from aulari.subtitles.markup import WORD_JOINER

_TOKEN = re.compile(r"(\\[{}Nnh]|\{[^{}]*\})")
_ESCAPES = {r"\{": "{", r"\}": "}", r"\N": "\n", r"\h": "\xa0"}
# The brackets of `\t(…)` hold further codes, and these may have brackets too.
_CODE = re.compile(r"\\[^\\(]*(?:\((?:[^()]|\([^()]*\)?)*\)?)?")
_NAME = re.compile(
    r"\\\s*(alpha|an|a|be|blur|[xy]?bord|b|i?clip|[1-4]?c|[1-4]a|fade?|fa[xy]|fe|fn|fr[xyz]?|fsc[xy]"
    r"|fsp?|i|k[fot]?|K|move|org|pbo|pos|p|q|r|[xy]?shad|s|t|u|)(.*)"
)
_OF_THE_WHOLE_EVENT = ("a", "an", "clip", "fad", "fade", "iclip", "move", "org", "pos", "q")
_KARAOKE = ("k", "K", "kf", "ko", "kt")
_SPEAKER = r"{\-Name:"
"""An event has one name. Players skip a code that they do not know, so this can give the next."""


class EventText(NamedTuple):
    pieces: list[tuple[str, Look]]
    codes: str
    """Those that hold for all of the text, and that a `Look` does not cover."""
    has_drawing: bool


def read_text_field(field: str, base: Look, styles: Mapping[str, Look], wraps: bool) -> EventText:
    r"""`base` is the look of the event's style. Where a player `wraps` lines, `\n` is a space."""
    escapes = _ESCAPES | {r"\n": " " if wraps and r"\q2" not in field else "\n"}
    reader = _Reader(base, styles)
    for index, token in enumerate(_TOKEN.split(field)):
        if index % 2 == 0 or token in escapes:
            reader.add(escapes.get(token, token).replace(WORD_JOINER, ""))
        elif token.startswith(_SPEAKER):
            reader.look = reader.look._replace(speaker=token[len(_SPEAKER) : -1].strip())
        else:
            for code in _CODE.findall(token[1:-1]):
                reader.obey(code)
    codes = "".join(code for codes in reader.kept.values() for code in codes)
    return EventText(reader.pieces, f"{{{codes}}}" if codes else "", reader.has_drawing)


def write_text_field(pieces: Iterable[tuple[str, Look]], look: Look) -> str:
    """`pieces` with the codes by which each differs from the one before, the first from `look`."""
    parts = []
    base = look
    for text, following in pieces:
        if text.strip():
            parts.append(_changes(look, following))
            look = following
        parts.append(_escaped(text))
    # Nothing outlasts an event, but converters expect what was switched on to be switched off.
    return "".join(parts) + _changes(look, look._replace(emphases=look.emphases & base.emphases))


def read_bgr(text: str, base: int = 16) -> str | None:
    """`#rrggbb` for `&HAABBGGRR&`, or for SSA's number in `base`."""
    if not (found := re.match(r"[\s(]*(&?H|&|)(-?[0-9a-f]{1,10})", text, re.IGNORECASE)):
        return None
    base = base if not found[1] and found[2].lstrip("-").isdecimal() else 16
    return "#" + (int(found[2], base) & 0xFFFFFF).to_bytes(3, "little").hex()


def is_on(value: str) -> bool:
    """Styles say -1 and codes say 1, and bold may be a weight."""
    number = re.match(r"\s*-?(\d{1,4})", value)
    return number is not None and (int(number[1]) == 1 or int(number[1]) >= 600)


class _Reader:
    def __init__(self, base: Look, styles: Mapping[str, Look]) -> None:
        self.base = self.style = self.look = base
        self.styles = styles
        self.pieces: list[tuple[str, Look]] = []
        self.kept: dict[str, list[str]] = {}
        self.passing: set[str] = set()
        """The names of the codes that were changed after the text began."""
        self.has_text = self.is_drawing = self.has_drawing = False

    def add(self, text: str) -> None:
        if self.is_drawing or not text:
            return
        self.pieces.append((text, self.look))
        if text.strip():
            self.has_text = True
            while self.passing:
                self.kept.pop(self.passing.pop(), None)

    def obey(self, code: str) -> None:
        _, name, value, _ = _NAME.split(code.rstrip(), maxsplit=1)
        if name in tuple(EMPHASES):
            on = is_on(value) if value else name in self.style.emphases
            self.look = self.look.switched(name, on)
        elif name in ("c", "1c"):
            self.look = self.look._replace(colour=read_bgr(value) or self.style.colour)
        elif name == "r":
            self.style = self.styles.get(value.strip().lower(), self.base)
            self.look = self.style._replace(speaker=self.look.speaker)
            self.passing |= self.kept.keys() - _OF_THE_WHOLE_EVENT
        elif name == "p":
            self.is_drawing = value.strip() not in ("", "0")
            self.has_drawing |= self.is_drawing
        elif name in _OF_THE_WHOLE_EVENT or not (self.has_text or name in _KARAOKE):
            self.kept.setdefault(name, []).append(code)
            self.passing.discard(name)
        else:
            self.passing.add(name)


def _changes(before: Look, after: Look) -> str:
    switched = before.emphases ^ after.emphases
    codes = [f"\\{name}{int(name in after.emphases)}" for name in EMPHASES if name in switched]
    if before.colour != after.colour:
        codes.append(f"\\c&H{bytes.fromhex(after.colour[1:])[::-1].hex().upper()}&")
    name = re.sub(r"[{}\\]", "", after.speaker)
    turn = f"{_SPEAKER} {name}}}" if before.speaker != after.speaker else ""
    return turn + (f"{{{''.join(codes)}}}" if codes else "")


def _escaped(text: str) -> str:
    text = re.sub(r"\\(?=[Nnh{}\n]|\Z)", f"\\\\{WORD_JOINER}", text)
    # libass shows `\{` as a brace. To other players it opens codes, which the `}` ends at once.
    return text.replace("{", r"\{{}").replace("\n", r"\N")
