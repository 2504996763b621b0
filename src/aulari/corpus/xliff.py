"""Translation jobs in XLIFF, versions 1.0 to 1.2 and 2."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from aulari.corpus.inline import text_of
from aulari.corpus.units import UNTRANSLATED, Columns, Unit, completed, pairs_of
from aulari.text.files import stream_bytes
from aulari.text.xml import XML_LANG, Element, stream_units

_UNFINISHED = frozenset(["new", "needs-translation", "needs-l10n", "initial"])
_GUESSED = ("fuzzy-match", "rejected-")
"""Qualifiers of a target that was filled in from another sentence, or was found wrong."""


def read_pairs(path: str | Path, source: str, target: str) -> Columns:
    left_out: Counter[str] = Counter()
    units = _units(path, (source, target), left_out)
    return pairs_of(units, text_of, path, (source, target), left_out)


def _units(
    path: str | Path, languages: tuple[str, str], left_out: Counter[str]
) -> Iterator[Unit[Element]]:
    known: dict[tuple[str, str], tuple[str, str]] = {}
    parent, inherited = None, {}
    for unit in stream_units(stream_bytes(path), path, ["trans-unit", "unit"], root="xliff"):
        if unit.getparent() is not parent:
            parent, inherited = unit.getparent(), _inherited(unit)
        if unit.get("restype") == "x-gettext-domain-header":
            continue
        if unit.get("translate", inherited.get("translate")) == "no":
            left_out["not to be translated"] += 1
            continue
        space = unit.tag[: unit.tag.rfind("}") + 1]
        for holder in (
            unit.iterchildren(space + "segment") if unit.tag == space + "unit" else [unit]
        ):
            parts = {child.tag: child for child in holder}
            source, target = parts.get(space + "source"), parts.get(space + "target")
            if source is None or target is None:
                left_out[UNTRANSLATED] += 1
                continue
            if _is_unfinished(holder) or _is_unfinished(target):
                left_out["marked as unfinished"] += 1
                continue
            stated = (
                inherited.get("source-language") or inherited.get("srcLang"),
                inherited.get("target-language") or inherited.get("trgLang"),
            )
            codes = stated[0] or source.get(XML_LANG, ""), stated[1] or target.get(XML_LANG, "")
            if codes not in known:
                known[codes] = completed(codes, partial(_sample, unit, space), path, languages)
            for pair in _sentences(parts.get(space + "seg-source"), target) or [(source, target)]:
                yield known[codes], pair


def _inherited(unit: Element) -> dict[str, str]:
    """The attributes of the groups, the file and the root around it. The nearest holds."""
    outermost_first = reversed(list(unit.iterancestors()))
    return {str(name): str(value) for one in outermost_first for name, value in one.items()}


def _is_unfinished(element: Element) -> bool:
    state = element.get("state", "")
    is_unreviewed = state.startswith("needs-")
    is_guessed = is_unreviewed and element.get("state-qualifier", "").startswith(_GUESSED)
    return state in _UNFINISHED or is_guessed


def _sentences(source: Element | None, target: Element) -> list[tuple[Element, Element]]:
    """The segments of a paragraph in version 1.2, if both sides are cut alike."""
    if source is None:
        return []
    ones, others = (
        {mark.get("mid"): mark for mark in side.iter("{*}mrk") if mark.get("mtype") == "seg"}
        for side in (source, target)
    )
    return [(mark, others[mid]) for mid, mark in ones.items() if mid in others]


def _sample(unit: Element, space: str) -> str:
    """The sources that have been read so far."""
    return " ".join(source.text or "" for source in unit.getroottree().iter(space + "source"))
