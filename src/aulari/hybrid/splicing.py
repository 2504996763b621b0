"""New candidates from old ones: a translation, with stretches of others in place of its own."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from aulari.hybrid.proposals import Tokens

_MOST_UNEVEN = 2


class Edit(NamedTuple):
    start: int
    end: int
    tokens: Tokens

    @property
    def is_even(self) -> bool:
        """One that adds or drops many words is half of a move."""
        return abs(self.end - self.start - len(self.tokens)) <= _MOST_UNEVEN

    def touches(self, other: "Edit") -> bool:
        return self.start <= other.end and other.start <= self.end


def edits_toward(base: Tokens, other: Tokens) -> Iterator[Edit]:
    """One for each stretch in which the two differ."""
    for is_same, run in groupby(Indel.opcodes(base, other), lambda step: step.tag == "equal"):
        if not is_same:
            first, *_, last = [*(steps := list(run)), steps[-1]]
            yield Edit(first.src_start, last.src_end, other[first.dest_start : last.dest_end])


def spliced(base: Tokens, edits: Iterable[Edit]) -> Tokens:
    """No two of the edits may touch."""
    for start, end, tokens in sorted(edits, reverse=True):
        base = base[:start] + tokens + base[end:]
    return base


def together(base: Tokens, edits: Iterable[Edit]) -> Iterator[Tokens]:
    """With the first two edits that do not touch, with the first three, and so on."""
    taken: list[Edit] = []
    for edit in edits:
        if not any(map(edit.touches, taken)):
            taken.append(edit)
            if taken[1:]:
                yield spliced(base, taken)
