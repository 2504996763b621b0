"""The text of a TMX or XLIFF segment, on one line and without its inline codes."""

import html.entities
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from aulari.runtime.errors import InputError
from aulari.text.xml import Element, local

_PAIRED_CODES = frozenset(["bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em"])
_LONE_CODES = frozenset(["ph", "ut", "x"])

# Where a code stood. XML holds no such characters.
_JOINT, _GAP = "\x01", "\x02"
_TAG = re.compile(r"\s*</?[A-Za-z][^<>]*(?<!/)>\s*|[{}]|\{\\.*")
_BREAK = re.compile(r"</?(br|p|li|div|t[dhr]|h[1-6r]|img|tab)\b|\\(par|line|tab)\b", re.I)
_BREAK_TYPES = frozenset(["lb", "pb", "xlf:lb", "xlf:pb"])
_BEFORE_A_STOP = re.compile(r" [\x01\x02]+(?=[,.)](?!\w))")
_BETWEEN_WORDS = re.compile(r"(?<=[\w.,:;!?…)\]»”])\x01*\x02[\x01\x02]*+(?=[\w¿¡(«“])")
_SPACES = re.compile(r"[ \t\r\n]+")


def single_spaced(text: str) -> str:
    """Spaces that do not break stay as they are."""
    if "\n" in text or "  " in text or "\t" in text or "\r" in text:
        text = _SPACES.sub(" ", text)
    return text.strip()


def text_of(segment: Element, path: str | Path) -> str:
    """A code that stands for something, such as a line break, still keeps two words apart."""
    if not len(segment):
        return single_spaced(segment.text or "")
    text = _BETWEEN_WORDS.sub(" ", _BEFORE_A_STOP.sub("", "".join(_parts(segment, path))))
    return single_spaced(text.replace(_JOINT, "").replace(_GAP, ""))


def _parts(element: Element, path: str | Path) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if not isinstance(child.tag, str):
            yield _entity(child, path)
        elif (name := local(child.tag)) in _PAIRED_CODES or name in _LONE_CODES:
            yield _GAP if _parts_words(child, name) else _JOINT
        elif name == "cp":
            yield _character(child.get("hex", ""))
        elif name == "br":
            yield " "
        elif child.get("mtype") != "x-sdl-deleted":  # A tracked change.
            yield from _parts(child, path)
        yield child.tail or ""


def _parts_words(code: Element, name: str) -> bool:
    native = code.text or code.get("equiv-text") or code.get("disp") or ""
    kind = code.get("subType") or code.get("ctype") or code.get("type")
    if kind in _BREAK_TYPES or _BREAK.search(native):
        return True
    return name in _LONE_CODES and not _TAG.fullmatch(native)


def _entity(reference: Element, path: str | Path) -> str:
    """One that a DTD, which is never opened, may declare. Those of HTML are known."""
    written = reference.text or ""
    if written[1:] not in html.entities.html5:
        raise InputError(
            f"{path}, line {reference.sourceline}: Aulari opens no DTD, so it does not know "
            f"{written}. Write out the text that it stands for."
        )
    return html.unescape(written)


def _character(code: str) -> str:
    """XLIFF writes so what XML cannot hold, which is mostly control characters."""
    number = int(code, 16) if re.fullmatch(r"[\da-fA-F]{1,6}", code) else 0
    return chr(number) if number <= sys.maxunicode and chr(number).isprintable() else " "
