"""Reading TTML and its drafts (DFXP): each paragraph is a cue."""

import math
import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.subtitles.cues import Attributes, Cue, Subtitles
from aulari.subtitles.formats.languages import Labelled, in_one_language, known_language
from aulari.subtitles.formats.looks import TOP, Look, alignment_code, markup_of
from aulari.subtitles.formats.times import in_order
from aulari.subtitles.formats.ttml_head import (
    MAX_DEPTH,
    Element,
    Head,
    Style,
    attributes_of,
    children,
    name_of,
    parse_xml,
)
from aulari.subtitles.formats.ttml_times import Timebase
from aulari.text.xml import local

SECONDS_OF_AN_ENDLESS_CUE = 5.0

_TIMES = frozenset(["begin", "end", "dur"])
_NOT_KEPT = _TIMES | {"timeContainer", "id", "lang", "space", "agent", "animate"}
_NOT_TEXT = frozenset(
    [
        "metadata",
        "set",
        "animate",
        "region",
        "image",
        "audio",
        "title",
        "desc",
        "copyright",
        "agent",
    ]
)
_HTML_STYLES = {
    "i": {"fontStyle": "italic"},
    "b": {"fontWeight": "bold"},
    "u": {"textDecoration": "underline"},
}


@dataclass(frozen=True)
class _Context:
    """What an element has, with all that it inherits."""

    language: str = ""
    keeps_lines: bool = False
    region: str = ""
    speaker: str = ""
    styles: tuple[Style, ...] = ()
    kept: tuple[Attributes, ...] = ()
    begin: float = 0.0
    end: float = math.inf
    is_timed: bool = False


class _Piece(NamedTuple):
    text: str
    look: Look
    context: _Context


def read(text: str, path: Path, language: str | None) -> Subtitles:
    root = parse_xml(text, path)
    if name_of(root) != "tt":
        raise InputError(
            f"{path} is not TTML: its root is <{local(root.tag)}>, not <tt>. "
            "Save the subtitles as TTML, SRT or WebVTT."
        )
    reader = _Reader(root, path)
    outermost = replace(reader.inherit(root, _Context()), styles=(), kept=())
    for body in list(children(root, "body")):
        _unnest_paragraphs(body)
        reader.walk(body, outermost, 0.0, None)
        body.clear()
        root.remove(body)
    cues, found = in_one_language(_ended(reader.cues), language, path)
    found = found or known_language(outermost.language)
    return Subtitles(_named_once(cues), found, ttml_head=etree.tostring(root, encoding="unicode"))


class _Reader:
    def __init__(self, root: Element, path: Path) -> None:
        self.path = path
        self.head = Head(root)
        self.timebase = Timebase(attributes_of(root))
        self.known_language = cache(known_language)
        self.cues: list[Labelled] = []

    def walk(
        self, element: Element, parent: _Context, origin: float, pieces: list[_Piece] | None
    ) -> float:
        """Reads `element`, whose times count from `origin`, and returns the time when it ends.

        Inside a paragraph, text goes to `pieces`.
        """
        if len(parent.kept) >= MAX_DEPTH:
            raise self.error(element, f"elements lie over {MAX_DEPTH} deep", "Nest them less.")
        context = self.timed(element, self.inherit(element, parent), origin)
        has_text = any(text and text.strip() for text in (element.text, *(e.tail for e in element)))
        is_cue = pieces is None and name_of(element) in ("p", "span")
        if pieces is None and not is_cue and has_text:
            warn(f"{self.path}, line {element.sourceline}: left out text that is in no <p>.")
        pieces = [] if is_cue else pieces

        is_sequence = element.get("timeContainer") == "seq"
        from_zero = not is_sequence and self.counts_from_zero(element, context)
        origin = context.begin
        ends = []
        self.add(element.text, context, pieces)
        for child in element:
            if name_of(child) == "br":
                self.add("\n", replace(context, keeps_lines=True), pieces)
            elif name_of(child) not in _NOT_TEXT:
                base = 0.0 if from_zero and child.get("begin") else origin
                ends.append(self.walk(child, context, base, pieces))
                origin = ends[-1] if is_sequence and ends[-1] < math.inf else origin
            self.add(child.tail, context, pieces)
        if is_cue:
            self.add_cues(element, context, pieces or [])
        says_its_end = element.get("end") or element.get("dur")
        return context.end if says_its_end or has_text else max(ends, default=context.begin)

    def inherit(self, element: Element, parent: _Context) -> _Context:
        own = attributes_of(element)
        kept = ((str(k), str(v)) for k, v in element.items() if local(str(k)) not in _NOT_KEPT)
        return replace(
            parent,
            language=own.get("lang", parent.language),
            keeps_lines=own["space"] == "preserve" if "space" in own else parent.keeps_lines,
            region=own.get("region", parent.region),
            speaker=self.head.speaker(own.get("agent", "")) or parent.speaker,
            styles=(*parent.styles, _HTML_STYLES.get(name_of(element)) or self.head.style(own)),
            kept=(*parent.kept, tuple(kept)),
        )

    def timed(self, element: Element, context: _Context, origin: float) -> _Context:
        begin, end, duration = (self.time(element, name) for name in ("begin", "end", "dur"))
        start = origin + (begin or 0.0)
        ends = [] if end is None else [origin + end]
        ends += [] if duration is None else [start + duration]
        # What starts after its parent ends would never be shown, which nobody means.
        ends += [context.end] if start < context.end or start == context.begin else []
        is_timed = context.is_timed or (begin, end, duration) != (None, None, None)
        return replace(context, begin=start, end=min(ends, default=math.inf), is_timed=is_timed)

    def time(self, element: Element, name: str) -> float | None:
        if not (text := element.get(name, "").strip()) or text == "indefinite":
            return None
        if (seconds := self.timebase.seconds(text)) is None:
            way_out = "Write it like 00:01:02.500 or, if it counts frames, state ttp:frameRate."
            raise self.error(element, f"cannot read the time {text[:40]!r}", way_out)
        return seconds

    def counts_from_zero(self, element: Element, context: _Context) -> bool:
        """Whether the children's times make sense only from the start of the recording."""
        if not context.begin or context.end == math.inf:
            return False
        begins = [time for child in element if (time := self.time(child, "begin")) is not None]
        is_too_late = context.begin + max(begins, default=-math.inf) >= context.end
        return is_too_late and min(begins) >= context.begin

    def add(self, text: str | None, context: _Context, pieces: list[_Piece] | None) -> None:
        if text and pieces is not None:
            look = self.head.look(context.region, context.styles)._replace(speaker=context.speaker)
            text = text if context.keeps_lines else re.sub("[\r\n]", " ", text)
            pieces.append(_Piece(text, look, context))

    def add_cues(self, paragraph: Element, context: _Context, pieces: list[_Piece]) -> None:
        has_times = bool(_TIMES & attributes_of(paragraph).keys())
        for group in [pieces] if has_times else _shown_together(pieces):
            said = [piece.context for piece in group if piece.text.strip()]
            timed = [each for each in said or [context] if each.is_timed]
            if said and not timed:
                way_out = 'Give it times, like begin="00:01:02.500" end="00:01:04.000".'
                raise self.error(paragraph, "the paragraph has no times", way_out)
            if not timed:
                continue
            start, end = min(each.begin for each in timed), max(each.end for each in timed)
            spans = {each.kept[len(context.kept) :][:1] for each in said}
            first = said[0] if said else context
            is_top = self.head.is_at_the_top(first.region, first.styles)
            cue = Cue(
                *in_order(
                    round(start, 3), round(end, 3), self.path, f"line {paragraph.sourceline}"
                ),
                markup_of((piece.text, piece.look) for piece in group),
                attributes_of(paragraph).get("id", "").strip(),
                overrides=alignment_code(TOP) if is_top else "",
                ttml_attributes=(
                    *context.kept,
                    *((spans.pop() if len(spans) == 1 else ()) or [()]),
                ),
            )
            self.cues.append((cue, self.known_language(context.language)))

    def error(self, element: Element, cause: str, way_out: str) -> InputError:
        return InputError(f"{self.path}, line {element.sourceline}: {cause}. {way_out}")


def _unnest_paragraphs(body: Element) -> None:
    """A misplaced `</p>` puts paragraphs inside another. Text after one of them is its own."""
    for last in list(body.iter("{*}p")):
        for inner in list(last.iterdescendants("{*}p")):
            etree.SubElement(inner, "span").text, inner.tail = inner.tail, None
            last.addnext(inner)
            last = inner


def _shown_together(pieces: list[_Piece]) -> list[list[_Piece]]:
    """`pieces`, cut before each span that starts when all before it have ended."""
    groups: list[list[_Piece]] = [[]]
    end = None
    for piece in pieces:
        if piece.text.strip():
            if end is not None and piece.context.begin >= end:
                groups.append([])
            end = max(end or 0.0, piece.context.end)
        groups[-1].append(piece)
    return groups


def _ended(cues: list[Labelled]) -> list[Labelled]:
    """A cue with no end lasts until the next in its language."""
    starts: dict[str | None, list[float]] = {}
    for cue, language in sorted(cues, key=lambda labelled: labelled[0].start):
        starts.setdefault(language, []).append(cue.start)
    ended = []
    for cue, language in cues:
        if cue.end == math.inf:
            following = bisect_right(starts[language], cue.start)
            later = starts[language][following : following + 1]
            cue = replace(cue, end=min(later, default=cue.start + SECONDS_OF_AN_ENDLESS_CUE))
        ended.append((cue, language))
    return ended


def _named_once(cues: list[Cue]) -> list[Cue]:
    first = {cue.identifier: cue for cue in reversed(cues)}
    return [cue if first[cue.identifier] is cue else replace(cue, identifier="") for cue in cues]
