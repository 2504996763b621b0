"""Writing TTML, under the head of the document that was read, if there was one."""

import re
from itertools import count
from pathlib import Path

from lxml import etree

from aulari.subtitles.cues import Attributes, Cue, Subtitles
from aulari.subtitles.formats.looks import WEBVTT_COLOURS, is_at_the_top, looks_of, sole_speaker
from aulari.subtitles.formats.times import clock
from aulari.subtitles.formats.ttml_head import (
    TT,
    XML,
    Element,
    Head,
    attributes_of,
    children,
    parse_xml,
    style_between,
)
from aulari.subtitles.markup import UNPRINTABLE
from aulari.text.xml import local

_NAMESPACES = {"tts": f"{TT}#styling", "ttm": f"{TT}#metadata"}
_AGENT = f"{{{TT}#metadata}}agent"
_ID = f"{{{XML}}}id"
_REGION = 'tts:origin="5% 5%" tts:extent="90% 90%" tts:textAlign="center" tts:displayAlign'
_NEW_HEAD = f"""\
<tt xmlns="{TT}" xmlns:tts="{TT}#styling">
  <head>
    <layout>
      <region xml:id="bottom" {_REGION}="after"/>
      <region xml:id="top" {_REGION}="before"/>
    </layout>
  </head>
</tt>"""
# Times are written in seconds of the recording, and only xml:space's default allows indents.
_NO_LONGER_TRUE = ("timeBase", "dropMode", "markerMode", "clockMode", "space")


def write(subtitles: Subtitles) -> str:
    document = _Document(subtitles.ttml_head or _NEW_HEAD)
    document.root.set(f"{{{XML}}}lang", subtitles.language or "")
    for cue in subtitles.cues:
        region = (("region", "top" if is_at_the_top(cue) else "bottom"),)
        new: tuple[Attributes, ...] = ((), (), () if subtitles.ttml_head else region, ())
        document.add(cue, (subtitles.ttml_head and cue.ttml_attributes) or new)
    return document.text()


class _Document:
    def __init__(self, head: str) -> None:
        self.root = parse_xml(head, Path("the TTML head"))
        for name in map(str, self.root.keys()):
            if local(name) in _NO_LONGER_TRUE:
                del self.root.attrib[name]
        for element in self.root.iterfind(".//*[@id]"):  # As the drafts had it.
            element.set(_ID, element.get("id", ""))
            del element.attrib["id"]
        self.head = Head(self.root)
        self.agents = {name: identifier for identifier, name in self.head.speakers.items()}
        self.identifiers = {attributes_of(element).get("id") for element in self.root.iter()}
        self.numbers = count(1)
        self.metadata: Element | None = None
        self.open: list[tuple[Attributes, Element]] = []
        """The body and the divisions around the last paragraph."""

    def add(self, cue: Cue, levels: tuple[Attributes, ...]) -> None:
        *containers, own, of_span = levels
        paragraph = self.child(self.container(containers), "p", ())
        if re.fullmatch(r"[A-Za-z_][\w.-]*", cue.identifier, re.ASCII):
            if cue.identifier not in self.identifiers:
                paragraph.set(_ID, cue.identifier)
            self.identifiers.add(cue.identifier)
        for name, value in (("begin", clock(cue.start)), ("end", clock(cue.end)), *own):
            paragraph.set(name, value)
        pieces = looks_of(UNPRINTABLE.sub("", cue.markup))
        if speaker := sole_speaker(pieces):
            paragraph.set(_AGENT, self.agent(speaker))

        said = [{local(name): value for name, value in level} for level in levels]
        region = next((each["region"] for each in reversed(said) if "region" in each), "")
        base = self.head.look(region, map(self.head.style, said))
        for text, look in pieces:
            style = style_between(base, look).items()
            span = dict(of_span) | {
                f"{{{TT}#styling}}{name}": WEBVTT_COLOURS.get(value, value) for name, value in style
            }
            if look.speaker and not speaker:
                span[_AGENT] = self.agent(look.speaker)
            self.append(
                self.child(paragraph, "span", (*span.items(),)) if span else paragraph, text
            )

    def container(self, levels: list[Attributes]) -> Element:
        """The innermost of a body and divisions with these attributes."""
        for depth, attributes in enumerate(levels):
            if depth == len(self.open) or (depth and self.open[depth][0] != attributes):
                parent, name = (self.open[depth - 1][1], "div") if depth else (self.root, "body")
                self.open[depth:] = [(attributes, self.child(parent, name, attributes))]
        del self.open[len(levels) :]
        return self.open[-1][1]

    def child(self, parent: Element, name: str, attributes: Attributes) -> Element:
        namespace = self.root.tag.removesuffix(local(self.root.tag))
        return etree.SubElement(parent, namespace + name, dict(attributes))

    def append(self, parent: Element, text: str) -> None:
        for index, line in enumerate(re.sub("[\v\f]", " ", text).split("\n")):
            last = self.child(parent, "br", ()) if index else next(reversed(parent), None)
            if last is None:
                parent.text = (parent.text or "") + line
            else:
                last.tail = (last.tail or "") + line

    def agent(self, speaker: str) -> str:
        """The identifier of `speaker`, who is added to the head if need be."""
        if speaker not in self.agents:
            if self.metadata is None:
                if (head := next(children(self.root, "head"), None)) is None:
                    self.root.insert(0, head := self.child(self.root, "head", ()))
                self.metadata = self.child(head, "metadata", ())
                head.insert(0, self.metadata)
            names = (f"speaker{number}" for number in self.numbers)
            self.agents[speaker] = next(name for name in names if name not in self.identifiers)
            self.identifiers.add(self.agents[speaker])
            attributes = {_ID: self.agents[speaker], "type": "person"}
            agent = etree.SubElement(self.metadata, _AGENT, attributes)
            etree.SubElement(agent, f"{{{TT}#metadata}}name", type="full").text = speaker
        return self.agents[speaker]

    def text(self) -> str:
        if not self.open:
            self.container([(), ()])
        prefixes = [prefix for prefix in self.root.nsmap if prefix]
        etree.cleanup_namespaces(self.root, _NAMESPACES, prefixes)
        _indent(self.root, "\n")
        xml = etree.tostring(self.root, encoding="unicode")
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def _indent(element: Element, margin: str) -> None:
    """Stops at paragraphs, in which a space between two spans would be text."""
    if len(element) and local(element.tag) in ("tt", "head", "metadata", "body", "div"):
        element.text = (element.text or "").strip() + margin + "  "
        for child in element:
            _indent(child, margin + "  ")
            child.tail = (child.tail or "").strip() + margin + "  "
        child.tail = (child.tail or "").strip() + margin
