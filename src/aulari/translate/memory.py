"""The corrections that one translator has been told, in their order."""

import unicodedata
from collections.abc import Iterator
from threading import RLock
from typing import NamedTuple

from aulari.neural.links import links_by_position
from aulari.runtime.errors import InputError
from aulari.text.hypothesis import Hypothesis
from aulari.translate.assembly import Translation, with_margins
from aulari.translate.changes import Pair, Tokens
from aulari.translate.corrected_terms import CorrectedTerms
from aulari.translate.engine import Engine, Learns
from aulari.translate.source import MAX_PIECE, SourceText

MAX_CORRECTIONS = 1_000_000
_REMEMBERED = {"Remembered0": [1.0]}
_MOST_UNEQUAL = 4
"""If one side has over so many times the other's tokens, the pair teaches no phrases."""


class _Correction(NamedTuple):
    text: str
    pairs: list[Pair]  # Its sentences, with their sources.


class Memory:
    """Hold its `lock` to change it, and from `study` to the end of a translation."""

    def __init__(self, engine: Engine) -> None:
        self.lock = RLock()
        self.engine = engine
        self.terms = CorrectedTerms(engine.drafter if isinstance(engine, Learns) else engine)
        self._corrections: dict[str, _Correction] = {}
        self._pieces: dict[Tokens, Tokens] = {}
        self._is_studied = True

    def __len__(self) -> int:
        return len(self._corrections)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return ((source, correction.text) for source, correction in self._corrections.items())

    def add(self, source: str, correction: str, read: tuple[SourceText, SourceText]) -> None:
        sources, targets = (list(map(tuple, side.pieces())) for side in read)
        if len(sources) != len(targets):
            sources, targets = [tuple(read[0].tokens)], [tuple(read[1].tokens)]
        if not self.remove(source) and len(self) >= MAX_CORRECTIONS:
            raise InputError(
                f"A memory holds up to {MAX_CORRECTIONS:,} corrections. Use `aulari adapt`."
            )
        pairs = [pair for pair in zip(sources, targets, strict=True) if all(pair)]
        self._corrections[_key(source)] = _Correction(correction.strip(), pairs)
        self._is_studied = False

    def remove(self, source: str) -> bool:
        was_there = self._corrections.pop(_key(source), None) is not None
        self._is_studied &= not was_there
        return was_there

    def study(self, threads: int) -> None:
        """Brings `engine` and `terms` up to date. Many corrections are best studied together."""
        if self._is_studied:
            return
        pairs = [pair for each in self._corrections.values() for pair in each.pairs]
        self._pieces, lessons = dict(pairs), list(filter(_teaches, pairs))
        if isinstance(self.engine, Learns):
            self.engine = self.engine.knowing(lessons, threads)
        self.terms.study(lessons, threads)
        self._is_studied = True

    def whole(self, text: str) -> Translation | None:
        if not self._corrections or not (correction := self._corrections.get(_key(text))):
            return None
        links = links_by_position(len(text.split()), len(correction.text.split()))
        return Translation(with_margins(correction.text, text), 0.0, links, _REMEMBERED)

    def piece(self, tokens: list[str]) -> Hypothesis | None:
        """For a corrected sentence that comes again among others, or with other tags."""
        if not self._pieces or not (found := self._pieces.get(tuple(tokens))):
            return None
        return Hypothesis(list(found), 0.0, links_by_position(len(tokens), len(found)), _REMEMBERED)


def _key(source: str) -> str:
    """Line breaks and tabs count, as the correction has its own."""
    return " ".join(filter(None, unicodedata.normalize("NFC", source).strip().split(" ")))


def _teaches(pair: Pair) -> bool:
    shorter, longer = sorted(map(len, pair))
    return longer <= min(2 * MAX_PIECE, _MOST_UNEQUAL * max(shorter, 2))
