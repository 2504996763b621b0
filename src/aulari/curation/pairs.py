"""Several corpora as one, in which each pair remembers its place."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.cleaning import tidy
from aulari.corpus.files import ParallelText, read_sides
from aulari.runtime import progress


class Pairs(NamedTuple):
    text: ParallelText
    names: list[str]
    firsts: list[int]
    """The row at which each corpus starts."""

    def place(self, row: int) -> tuple[str, int]:
        """The corpus of a row, and the pair's number in it, from 1."""
        corpus = bisect_right(self.firsts, row) - 1
        return self.names[corpus], row - self.firsts[corpus] + 1


def read_pairs(
    names: Sequence[str | Path], languages: tuple[str, str], *, tokenized: bool
) -> Pairs:
    pairs = Pairs(ParallelText([], []), list(map(str, names)), [])
    for name in names:
        pairs.firsts.append(len(pairs.text.source))
        sides = read_sides(name, *languages, tokenized=tokenized)
        if any(side.tagged for side in sides):
            progress.warn(f"{name} is tagged. Its words are taken without their lemmas and tags.")
        for lines, side in zip(pairs.text, sides, strict=True):
            lines.extend(side.lines)
    return pairs


def tidied(text: ParallelText, *, tokenized: bool) -> ParallelText:
    """The text as training would see it."""
    return text if tokenized else ParallelText(*(list(map(tidy, lines)) for lines in text))


def taken(text: ParallelText, rows: Iterable[int]) -> ParallelText:
    chosen = list(rows)
    return ParallelText(*([lines[row] for row in chosen] for lines in text))
