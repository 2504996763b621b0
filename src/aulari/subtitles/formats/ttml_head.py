"""A TTML document's XML, and the styles, regions and speakers that its head defines.

Elements and attributes go by their local names, so that the drafts' namespaces are read too.
"""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from lxml import etree

from aulari.runtime.errors import InputError
from aulari.subtitles.formats.looks import TOP_OF_THE_SCREEN, WHITE, Look, read_colour
from aulari.text.xml import ill_formed, local

Element = etree._Element
Style = dict[str, str]

TT = "http://www.w3.org/ns/ttml"
XML = "http://www.w3.org/XML/1998/namespace"
MAX_DEPTH = 50
"""Of elements, and of styles that refer to styles."""

_DRAFT_NAMESPACE = re.compile(
    r"""(xmlns(?::[\w.-]+)?\s*=\s*["'])http://www\.w3\.org/2006/\d\d/ttaf1(#style(?=["']))?"""
)
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_OUTSIDE_DEFINITIONS = re.compile(r"<!ENTITY|<!DOCTYPE\s+[\w:.-]+\s+(?:SYSTEM|PUBLIC)")
_HTML_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z]\w{1,31};")
_PROPERTIES = frozenset(
    ["fontStyle", "fontWeight", "textDecoration", "color", "origin", "extent", "displayAlign"]
)
_DECORATIONS = {"u": ("underline", "noUnderline"), "s": ("lineThrough", "noLineThrough")}
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?)(%|rh|px|c|)")


def parse_xml(text: str, path: Path) -> Element:
    """The root of `text`, which is decoded already, whatever its declaration says."""
    if found := _OUTSIDE_DEFINITIONS.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(
            f"{path}, line {line}: Aulari reads no entities or DTDs that a file declares. "
            "Remove the DOCTYPE, and write out the text of each entity."
        )
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _DRAFT_NAMESPACE.sub(lambda m: m[1] + TT + ("#styling" if m[2] else ""), text)
    text = _HTML_ENTITY.sub(lambda entity: html.escape(html.unescape(entity[0])), text)
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # Files in several languages repeat their identifiers.
    )
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise ill_formed(path, error.lineno, error.msg) from None


def name_of(element: Element) -> str:
    return local(element.tag).lower()


def attributes_of(element: Element) -> dict[str, str]:
    return {local(str(name)): str(value) for name, value in element.items()}


def children(parent: Element, name: str) -> Iterator[Element]:
    return (child for child in parent if name_of(child) == name)


class Head:
    """What the content of the document `root` can refer to."""

    def __init__(self, root: Element) -> None:
        self.speakers: dict[str, str] = {}
        self._definitions: dict[tuple[str, str], Element] = {}
        self._resolved: dict[tuple[str, str], Style] = {}
        self._initial: Style = {}
        for element in (each for head in children(root, "head") for each in head.iter()):
            kind, identifier = name_of(element), attributes_of(element).get("id", "")
            if kind == "agent" and identifier:
                names = (" ".join((name.text or "").split()) for name in children(element, "name"))
                self.speakers[identifier] = next(names, "") or identifier
            elif kind == "initial":
                self._initial |= self.style(attributes_of(element))
            elif identifier:
                self._definitions[kind, identifier] = element
        parameters = attributes_of(root)
        self._heights = {
            "%": 100.0,
            "rh": 100.0,
            "px": _vertical(parameters.get("extent", ""))[0],
            "c": _vertical(parameters.get("cellResolution", "32 15"))[0],
        }

    def style(self, attributes: Mapping[str, str], depth: int = 0) -> Style:
        """What an element says of its style, by reference and inline."""
        style: Style = {}
        for reference in attributes.get("style", "").split():
            style |= self._defined("style", reference, depth + 1)
        return style | {name: attributes[name] for name in _PROPERTIES & attributes.keys()}

    def look(self, region: str, styles: Iterable[Style]) -> Look:
        """The look of text in `region`, inside elements with `styles`, outermost first."""
        look = Look()
        for style in (self._initial, self._defined("region", region), *styles):
            look = _restyled(look, style)
        return look

    def speaker(self, agents: str) -> str:
        return " & ".join(self.speakers.get(agent.lstrip("#"), agent) for agent in agents.split())

    def is_at_the_top(self, region: str, styles: Iterable[Style]) -> bool:
        place = dict(self._defined("region", region))
        for style in styles:
            place |= style
        if not place.keys() & {"origin", "displayAlign"}:
            return False
        top = self._share(place.get("origin", "0% 0%"))
        height = self._share(place.get("extent", "")) or 1 - top
        down = {"center": 0.5, "after": 1.0}.get(place.get("displayAlign", ""), 0.0)
        return top + down * height < TOP_OF_THE_SCREEN

    def _share(self, lengths: str) -> float:
        """The second of two lengths, over the height of the screen."""
        length, unit = _vertical(lengths)
        if height := self._heights.get(unit):
            return length / height
        return min(length, 1.0)

    def _defined(self, kind: str, identifier: str, depth: int = 0) -> Style:
        key = (kind, identifier)
        if key not in self._resolved and key in self._definitions and depth < MAX_DEPTH:
            self._resolved[key] = {}  # Ends a loop of references.
            attributes = attributes_of(self._definitions[key])
            style = self.style({"style": attributes.pop("style", "")}, depth)
            for nested in children(self._definitions[key], "style"):
                style |= self.style(attributes_of(nested), depth)
            self._resolved[key] = style | self.style(attributes)
        return self._resolved.get(key, {})


def _vertical(lengths: str) -> tuple[float, str]:
    found = _LENGTH.fullmatch("".join(lengths.split()[1:2]))
    return (float(found[1]), found[2]) if found else (0.0, "")


def _restyled(look: Look, style: Style) -> Look:
    if "fontStyle" in style:
        look = look.switched("i", style["fontStyle"].strip().lower() in ("italic", "oblique"))
    if "fontWeight" in style:
        look = look.switched("b", style["fontWeight"].strip().lower() == "bold")
    decorations = style.get("textDecoration", "").split()
    for emphasis, (on, off) in _DECORATIONS.items():
        if {on, off, "none"} & set(decorations):
            look = look.switched(emphasis, on in decorations)
    if "color" in style:
        look = look._replace(colour=read_colour(style["color"]) or WHITE)
    return look


def style_between(base: Look, look: Look) -> Style:
    """What a span must say to have `look` where text would have `base`."""
    switched, on = base.emphases ^ look.emphases, look.emphases
    decorations = [names[key not in on] for key, names in _DECORATIONS.items() if key in switched]
    style = {
        "fontStyle": "i" in switched and ("italic" if "i" in on else "normal"),
        "fontWeight": "b" in switched and ("bold" if "b" in on else "normal"),
        "textDecoration": " ".join(decorations),
        "color": base.colour != look.colour and look.colour,
    }
    return {name: value for name, value in style.items() if value}
