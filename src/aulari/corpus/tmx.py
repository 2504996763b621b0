"""Translation memories in TMX, versions 1.1 to 1.4."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from aulari.corpus.inline import text_of
from aulari.corpus.units import Columns, Unit, pairs_of
from aulari.text.files import stream_bytes
from aulari.text.xml import XML_LANG, Element, stream_units


def read_pairs(path: str | Path, source: str, target: str) -> Columns:
    return pairs_of(_units(path), text_of, path, (source, target), Counter())


def read_terms(path: str | Path) -> Iterator[tuple[int, tuple[str, ...], list[str]]]:
    """Each unit's line, its languages and its text in each."""
    for codes, segments in _units(path):
        if segments:
            yield cast(int, segments[0].sourceline), codes, [text_of(one, path) for one in segments]


def _units(path: str | Path) -> Iterator[Unit[Element]]:
    seg = ""
    for unit in stream_units(stream_bytes(path), path, ["tu"], root="tmx"):
        seg = seg or unit.tag.removesuffix("tu") + "seg"
        codes, segments = [], []
        for variant in unit:
            for child in variant:
                if child.tag == seg:
                    codes.append(variant.get(XML_LANG) or variant.get("lang") or "")
                    segments.append(child)
        yield tuple(codes), segments
