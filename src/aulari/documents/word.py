"""The paragraphs of a Word document, as parts and back."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass

from lxml import etree

from aulari.documents.package import Element, name_of, named, value_of
from aulari.documents.parts import Part, Rewrite, Role
from aulari.documents.runs import (
    IS_CODE_FONT,
    LONGEST_NOTE,
    Format,
    format_of,
    formatted,
    with_styles,
)

_CONTAINERS = frozenset(
    ["hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "sdtContent", "dir", "bdo"]
)
_HEADERS = frozenset(["pPr", "rPr", "smartTagPr", "customXmlPr", "sdtPr", "sdtEndPr"])
_DROPPED = frozenset(["proofErr", "lastRenderedPageBreak", "softHyphen"])
_ROLES = {
    **dict.fromkeys(["tab", "ptab", "br", "cr", "oMathPara"], Role.BREAK),
    **dict.fromkeys(["footnoteReference", "endnoteReference"], Role.NOTE),
    **dict.fromkeys(["oMath", "fldSimple", "sym", "object", "ruby", "pgNum"], Role.WORD),
}
_AFTER_LANGUAGE = frozenset(["eastAsianLayout", "specVanish", "oMath", "rPrChange"])
_IS_CODE_STYLE = re.compile(
    r"(?<![a-z])code|c[oó]digo|verbatim|preformat|source text|macro text|^html (?:key|sam|var|typ)",
    re.IGNORECASE,
).search
_IS_PROSE_FIELD = re.compile(r"\s*(?:HYPERLINK|TOC)\b", re.IGNORECASE).match
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Styles:
    """Tells code from prose."""

    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._styles = {style.get(named(style, "styleId"), ""): style for style in styles}
        usual = [style for style in styles if style.get(named(style, "default")) in ("1", "true")]
        defaults = [] if root is None else root.findall(".//{*}rPrDefault")
        fonts = filter(None, (_font(each.find("{*}rPr")) for each in [*usual, *defaults]))
        self._is_typewritten = bool(IS_CODE_FONT(next(fonts, "")))

    def is_code(self, run: Element | None, paragraph: Element | None) -> bool:
        """By the properties of a run and of its paragraph."""
        names = [value_of(run, "rStyle"), value_of(paragraph, "pStyle")]
        styles = [style for name in names for style in self._lineage(name)]
        if any(map(_IS_CODE_STYLE, [*names, *(value_of(style, "name") for style in styles)])):
            return True
        fonts = filter(None, map(_font, [run, *(style.find("{*}rPr") for style in styles)]))
        return not self._is_typewritten and bool(IS_CODE_FONT(next(fonts, "")))

    def _lineage(self, name: str) -> Iterator[Element]:
        for _ in range(20):  # Styles may be based on each other in a circle.
            if (style := self._styles.get(name)) is None or not name:
                return
            yield style
            name = value_of(style, "basedOn")


def _font(properties: Element | None) -> str:
    return value_of(properties, "rFonts", "ascii") or value_of(properties, "rFonts", "asciiTheme")


@dataclass
class _Field:
    beginning: Element
    instruction: str = ""
    has_result: bool = False

    @property
    def is_kept(self) -> bool:
        return not (self.has_result and _IS_PROSE_FIELD(self.instruction))


class Story:
    """Reads paragraphs in their order, since a field may run from one into the next.

    The source of a part is a list of elements, or the one element that it opens or closes.
    """

    def __init__(self, styles: Styles, visit: Callable[[Element], None]) -> None:
        self._styles = styles
        self._visit = visit  # Goes through the text boxes in an element.
        self._fields: list[_Field] = []
        self._parts: list[Part] = []
        self._field: list[Element] | None = None
        self._properties: Element | None = None

    def rewrite(self, paragraph: Element, rewrite: Rewrite, language: str) -> bool:
        """Whether anything changed."""
        self._parts, self._field, self._properties = [], None, paragraph.find("{*}pPr")
        self._read(paragraph)
        usual, parts = with_styles(self._parts)
        rewritten = rewrite(parts)
        if rewritten != parts:
            _write(paragraph, formatted(usual, rewritten), language)
        return rewritten != parts

    def _read(self, container: Element) -> None:
        for child in container:
            name = name_of(child)
            if name in _HEADERS or name in _DROPPED:
                continue
            if name == "r":
                self._read_run(child)
            elif _holds_prose(child):
                self._field = None
                self._parts.append(Part(Role.OPEN, child, style=child))
                self._read(child)
                self._field = None
                self._parts.append(Part(Role.CLOSE, child, style=child))
            else:
                self._visit(child)
                self._add(_ROLES.get(name, Role.WORD if name == "sdt" else Role.HIDDEN), child)

    def _read_run(self, run: Element) -> None:
        properties = run.find("{*}rPr")
        for child in run:
            name = name_of(child)
            if name == "rPr" or name in _DROPPED:
                continue
            self._visit(child)
            text = "\u2011" if name == "noBreakHyphen" else (name == "t" and child.text) or ""
            role = self._role(child, text, properties)
            if role is Role.TEXT and not self._is_in_field():
                self._parts.append(Part(role, format_of(properties), text))
                continue
            alone = run.makeelement(run.tag, run.attrib, run.nsmap)  # type: ignore[arg-type]
            alone.extend(deepcopy(each) for each in (properties, child) if each is not None)
            if name == "fldChar":
                self._mark_field(child.get(named(child, "fldCharType")), alone)
                continue
            if name == "instrText" and self._fields:
                self._fields[-1].instruction += child.text or ""
            self._add(role, alone, text)

    def _role(self, child: Element, text: str, properties: Element | None) -> Role:
        name = name_of(child)
        if name not in ("t", "noBreakHyphen"):
            is_in_line = child.find(".//{*}inline") is not None
            return _ROLES.get(name, Role.WORD if is_in_line else Role.HIDDEN)
        if not text.strip():
            is_blank_to_fill = len(text) > 2 and value_of(properties, "u")
            return Role.BREAK if is_blank_to_fill else Role.TEXT
        is_raised = value_of(properties, "vertAlign") in ("subscript", "superscript")
        if is_raised and len(text) <= LONGEST_NOTE:
            return Role.NOTE
        return Role.WORD if self._styles.is_code(properties, self._properties) else Role.TEXT

    def _is_in_field(self) -> bool:
        return any(field.is_kept for field in self._fields)

    def _add(self, role: Role, element: Element, text: str = "") -> None:
        if not self._is_in_field():
            self._parts.append(Part(role, [element], text))
        elif self._field is None:
            self._field = [element]
            self._parts.append(Part(Role.BREAK, self._field))
        else:
            self._field.append(element)

    def _mark_field(self, kind: str | None, run: Element) -> None:
        """A field is one word, but a link or a table of contents is a style around its text."""
        if kind == "begin":
            self._fields.append(_Field(run))
        if not self._fields:
            self._add(Role.BREAK, run)
        elif not self._is_in_field():
            self._parts.append(Part(Role.CLOSE, [run], style=self._fields.pop().beginning))
        else:
            self._add(Role.WORD, run)
            field = self._fields.pop() if kind == "end" else self._fields[-1]
            field.has_result |= kind == "separate"
            if not self._is_in_field():
                if self._field and self._field[0] is field.beginning:
                    whole = Role.WORD if field.has_result else Role.HIDDEN
                    role = whole if kind == "end" else Role.OPEN
                    self._parts[-1] = Part(role, self._field, style=field.beginning)
                self._field = None


def _holds_prose(element: Element) -> bool:
    """A content control may show a date, a citation or a value that is stored elsewhere."""
    if name_of(element) == "fldSimple":
        return bool(_IS_PROSE_FIELD(element.get(named(element, "instr"), "")))
    kinds = {name_of(kind) for kind in element.iterfind("{*}sdtPr/*")}
    is_computed = kinds & {"dataBinding", "date", "citation", "dropDownList", "checkbox"}
    return name_of(element) in _CONTAINERS and not is_computed


def _write(paragraph: Element, parts: Iterator[Part], language: str) -> None:
    parents = [_emptied(paragraph)]
    for part in parts:
        if part.role is Role.TEXT:
            _add_run(parents[-1], part.source, part.text, language)
        elif isinstance(part.source, list):
            parents[-1].extend(part.source)
        elif part.role is Role.OPEN:
            parents[-1].append(part.source)
            parents.append(_emptied(part.source))
        else:
            parents.pop()


def _emptied(container: Element) -> Element:
    for child in [child for child in container if name_of(child) not in _HEADERS]:
        container.remove(child)
    return container


def _add_run(parent: Element, format: Format, text: str, language: str) -> None:
    run = etree.SubElement(parent, named(parent, "r"))
    given = format.properties
    properties = etree.Element(named(run, "rPr")) if given is None else deepcopy(given)
    run.append(properties)
    if (mark := properties.find("{*}lang")) is None:
        # Word insists on the order of the schema, in which its later extensions come last.
        earlier = [
            child
            for child in properties
            if child.tag == named(run, name_of(child)) and name_of(child) not in _AFTER_LANGUAGE
        ]
        properties.insert(len(earlier), mark := etree.Element(named(run, "lang")))
    mark.set(named(run, "val"), language)
    for piece in filter(None, re.split("(\u2011)", text)):
        if piece == "\u2011":
            etree.SubElement(run, named(run, "noBreakHyphen"))
        else:
            etree.SubElement(run, named(run, "t"), {_SPACE: "preserve"}).text = piece
