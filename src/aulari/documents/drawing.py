"""The paragraphs of slides, charts and diagrams, as parts and back."""

from copy import deepcopy
from math import sqrt

from lxml import etree

from aulari.documents.package import Element, name_of, named
from aulari.documents.parts import Part, Rewrite, Role
from aulari.documents.runs import (
    IS_CODE_FONT,
    LONGEST_NOTE,
    Format,
    format_of,
    formatted,
    with_styles,
)

_WHOLE = 100_000
_SMALLEST_SCALE = 0.6
_FULL_BOX = 200
"""A box with so many characters is taken to have no room to spare."""


def rewrite_paragraph(paragraph: Element, rewrite: Rewrite, language: str) -> bool:
    """Whether anything changed."""
    content = [child for child in paragraph if name_of(child) not in ("pPr", "endParaRPr")]
    usual, parts = with_styles(list(map(_part, content)))
    rewritten = rewrite(parts)
    if rewritten == parts:
        return False
    for child in content:
        paragraph.remove(child)
    start = len(paragraph.findall("{*}pPr"))
    paragraph[start:start] = [
        _run(paragraph, part.source, part.text, language) if part.role is Role.TEXT else part.source
        for part in formatted(usual, rewritten)
    ]
    return True


def length_of(box: Element) -> int:
    return sum(len(text.text or "") for text in box.iter("{*}t"))


def fit(box: Element, old_length: int) -> None:
    """Lets text that grew shrink to its box.

    PowerPoint works out the scale only when the text is next edited, so a box that was full gets
    an estimate: the one at which the text covers the area that it did.
    """
    settings, length = box.find("{*}bodyPr"), length_of(box)
    if settings is None or settings.get("wrap") == "none" or length <= old_length:
        return
    old = next((child for child in settings if name_of(child).lower().endswith("autofit")), None)
    new = etree.Element(named(settings, "normAutofit"))
    scale = 1.0
    if old is not None:
        if name_of(old) == "normAutofit":
            new = deepcopy(old)
        settings.remove(old)
    if new.get("fontScale", "").isdecimal():
        scale = int(new.get("fontScale", "")) / _WHOLE
    if scale < 1 or old_length >= _FULL_BOX or (old is not None and name_of(old) == "spAutoFit"):
        scale *= max(sqrt(old_length / length), _SMALLEST_SCALE)
        new.set("fontScale", str(max(round(scale * 100), 1) * 1000))
    settings.insert(len(settings.findall("{*}prstTxWarp")), new)


def _part(child: Element) -> Part:
    text = child.findtext("{*}t") or ""
    if name_of(child) != "r":
        return Part(Role.BREAK if name_of(child) == "br" else Role.WORD, child, text)
    properties = child.find("{*}rPr")
    if properties is not None and text.strip():
        if properties.get("baseline", "0").strip("0%") and len(text) <= LONGEST_NOTE:
            return Part(Role.NOTE, child, text)
        if any(IS_CODE_FONT(font.get("typeface", "")) for font in properties.iter("{*}latin")):
            return Part(Role.WORD, child, text)
    return Part(Role.TEXT, format_of(properties), text)


def _run(paragraph: Element, format: Format, text: str, language: str) -> Element:
    run = etree.Element(named(paragraph, "r"))
    given = format.properties
    properties = etree.Element(named(run, "rPr")) if given is None else deepcopy(given)
    properties.set("lang", language)
    for checked in "dirty", "err":
        properties.attrib.pop(checked, "")
    run.append(properties)
    etree.SubElement(run, named(run, "t")).text = text
    return run
