"""What Word and PowerPoint share: a paragraph is a row of runs, each with its own format."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from aulari.documents.package import Element, name_of
from aulari.documents.parts import Part, Role

IS_CODE_FONT = re.compile(
    r"courier|consol|\bmono\b|mono$|menlo|monaco|monospace|typewriter|\bcode\b|cascadia"
    r"|\bmath\b|^symbol$|wingdings",
    re.IGNORECASE,
).search
LONGEST_NOTE = 12
"""Raised or lowered text of more characters is prose."""
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# Office splits runs for these, though nothing shows.
_UNSEEN = frozenset(
    ["lang", "altLang", "noProof", "dirty", "err", "smtClean", "smtId", "hint", "bmk", "webHidden"]
)


@dataclass(frozen=True)
class Format:
    properties: Element | None
    key: object
    """Equal for formats that look the same."""


def format_of(properties: Element | None) -> Format:
    return Format(properties, ((), ()) if properties is None else _key(properties))


def _key(element: Element) -> tuple[object, ...]:
    seen = [(k, v) for k, v in element.items() if str(k).rpartition("}")[2] not in _UNSEEN]
    children = ((name_of(child), _key(child)) for child in element if name_of(child) not in _UNSEEN)
    kept = [child for child in children if child != ("rFonts", ((), ()))]
    return tuple(sorted(seen)), tuple(kept)


def with_styles(parts: list[Part]) -> tuple[Format, list[Part]]:
    """The usual format of texts whose sources are their formats, and every other as a style."""
    sizes: Counter[object] = Counter()
    formats = {}
    depth = 0
    for part in parts:
        depth += (part.role is Role.OPEN) - (part.role is Role.CLOSE)
        if part.role is Role.TEXT:
            formats[part.source.key] = part.source
            is_link = depth > 0 or "hlinkClick" in str(part.source.key)
            sizes[part.source.key] += 0 if is_link else len(part.text.strip()) + 1
    usual = formats[sizes.most_common(1)[0][0]] if sizes else format_of(None)
    styled: list[Part] = []
    for key, run in groupby(parts, lambda p: p.source.key if p.role is Role.TEXT else usual.key):
        if key == usual.key:
            styled += run
        else:
            opening, closing = (Part(r, formats[key], style=key) for r in (Role.OPEN, Role.CLOSE))
            styled += [opening, *run, closing]
    return usual, styled


def formatted(usual: Format, parts: list[Part]) -> Iterator[Part]:
    """Undoes `with_styles`, and joins the texts that have one format."""
    current, texts = usual, []
    for part in [*parts, None]:
        if part and (part.role is Role.TEXT or part.source is None):
            texts.append(part.text)
            continue
        if text := NOT_IN_XML.sub("", "".join(texts)):
            yield Part(Role.TEXT, current, text)
        texts = []
        if part and isinstance(part.source, Format):
            current = part.source if part.role is Role.OPEN else usual
        elif part:
            yield part
