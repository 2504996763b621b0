"""A paragraph of any kind of document, as a flat list of parts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import Any

LINK = "a"
"""The style of a link, in HTML and in Markdown."""


class Role(Enum):
    TEXT = auto()
    WORD = auto()  # Not translated, but a word of its sentence: code, a formula, a picture.
    NOTE = auto()  # Hangs on the word before it: a footnote mark, an exponent.
    HIDDEN = auto()  # Takes no room: a comment, a bookmark.
    BREAK = auto()  # Stays where it is, and no sentence runs across it.
    OPEN = auto()  # A style or a link begins.
    CLOSE = auto()


@dataclass(frozen=True, eq=False)
class Part:
    role: Role
    source: Any = None
    """What the document's format needs to write it again. New text has none."""
    text: str = ""
    """What a reader sees of it."""
    style: object = None
    """Equal in an OPEN and its CLOSE."""


Rewrite = Callable[[list[Part]], list[Part]]
"""Gives a paragraph new text. Every other part comes back exactly once."""


def new_text(text: str) -> Part:
    return Part(Role.TEXT, text=text)


def visible(parts: Iterable[Part]) -> str:
    return "".join(part.text for part in parts)


def has_words(parts: Iterable[Part]) -> bool:
    return any(part.role is Role.TEXT and any(map(str.isalpha, part.text)) for part in parts)


def partners(parts: list[Part]) -> dict[int, int]:
    """Where each style ends, by where it begins, if it is well nested and crosses no break."""
    ends: dict[int, int] = {}
    unclosed: list[int] = []
    for at, part in enumerate(parts):
        if part.role is Role.OPEN:
            unclosed.append(at)
        elif part.role is Role.CLOSE and unclosed and parts[unclosed[-1]].style == part.style:
            ends[unclosed.pop()] = at
        elif part.role in (Role.CLOSE, Role.BREAK):
            unclosed.clear()
    return ends


def stretches(parts: list[Part]) -> Iterator[list[Part]]:
    """All the parts, cut before and after breaks and the ends of styles that have no partner."""
    ends = partners(parts)
    paired = {*ends, *ends.values()}

    def is_fixed(at: int) -> bool:
        return parts[at].role in (Role.BREAK, Role.OPEN, Role.CLOSE) and at not in paired

    for _, run in groupby(range(len(parts)), is_fixed):
        yield from _links_apart([parts[at] for at in run])


def _links_apart(parts: list[Part]) -> list[list[Part]]:
    """A row of links with no words between them is a menu, not a sentence."""
    ends = partners(parts)
    cuts, depth = [0], 0
    for at, part in enumerate(parts):
        if at in ends and part.style == LINK and not depth:
            cuts += at, ends[at] + 1
        depth += (part.role is Role.OPEN) - (part.role is Role.CLOSE)
    pieces = [parts[start:end] for start, end in pairwise([*cuts, len(parts)])]
    return [parts] if any(map(has_words, pieces[::2])) else pieces
