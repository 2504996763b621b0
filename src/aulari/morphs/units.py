"""Morphs as the tokens of a text, and such tokens as words again.

A prefix ends in a space and a suffix starts with one. No token of a text does, so no word is ever
taken for an affix.
"""

from collections.abc import Sequence

import numpy as np

from aulari.morphs.generation import Generator
from aulari.morphs.parts import Morphs
from aulari.runtime.arrays import BoolArray, UInt8Array
from aulari.text.rows import Sentences

MARK = " "
STEM, PREFIX, SUFFIX, SIGN = range(4)
"""A sign, such as a comma or an address, takes no affix."""


def kind_of(unit: str) -> int:
    if unit.startswith(MARK) or unit.endswith(MARK):
        return SUFFIX if unit.startswith(MARK) else PREFIX
    return STEM if unit.isalnum() else SIGN


def kinds_of(units: Sequence[str]) -> UInt8Array:
    return np.fromiter(map(kind_of, units), np.uint8, len(units))


def units_of(word: str, morphs: Morphs) -> list[str]:
    """`morphs`, which are those of `word` in lower case, with its capitals."""
    if not (morphs.prefixes or morphs.suffixes):
        return [word]
    parts, done = [], 0
    for part in *morphs.prefixes, morphs.stem, *morphs.suffixes:
        parts.append(part.upper() if word.isupper() else _cased_like(part, word[done:]))
        done += len(part)
    stem = len(morphs.prefixes)
    return [*(p + MARK for p in parts[:stem]), parts[stem], *(MARK + p for p in parts[stem + 1 :])]


def word_of(units: Sequence[str], generator: Generator) -> str:
    """The word that one stem makes with its affixes, with their capitals."""
    if len(units) == 1:
        return units[0]
    prefixes, suffixes = (
        tuple(unit.strip(MARK).lower() for unit in units if kind_of(unit) == kind)
        for kind in (PREFIX, SUFFIX)
    )
    word = generator.word(Morphs(prefixes, units[len(prefixes)].lower(), suffixes))
    written = "".join(units).replace(MARK, "")
    if word == written.lower():
        return written
    return word.upper() if written.isupper() else _cased_like(word, written)


def group(text: Sentences, kinds: UInt8Array) -> tuple[BoolArray, BoolArray]:
    """For each unit of `text`, whether it is kept, and whether it starts a word.

    An affix is kept only if it reaches a stem of its sentence through affixes of its own kind.
    """
    kind, places = kinds[text.words], np.arange(len(text.words))
    first, end = (np.repeat(edges, text.lengths) for edges in (text.starts[:-1], text.starts[1:]))
    before = np.maximum.accumulate(np.where(kind == SUFFIX, -1, places))
    after = np.minimum.accumulate(np.where(kind == PREFIX, len(kind), places)[::-1])[::-1]
    host = np.where(kind == SUFFIX, before, after)
    has_host = (first <= host) & (host < end) & (kind.take(host, mode="clip") == STEM)
    is_kept = has_host | (kind == SIGN)
    follows_prefix = np.roll((kind == PREFIX) & has_host, 1)
    return is_kept, is_kept & (kind != SUFFIX) & ~follows_prefix


def _cased_like(text: str, model: str) -> str:
    letters = (
        own.upper() if other.isupper() else own for own, other in zip(text, model, strict=False)
    )
    return "".join(letters) + text[len(model) :]
