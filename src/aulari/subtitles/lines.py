"""The room that words take on the screen, and the best lines for a run of them."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import add
from typing import NamedTuple

import regex

from aulari.subtitles.breaks import AFTER_SENTENCE, break_costs
from aulari.subtitles.cues import Word
from aulari.subtitles.markup import Run, join_words, parse, render
from aulari.subtitles.norms import Norm, width

# Costs, on the scale of `breaks`.
LINE_BREAK_WEIGHT = 0.4
UNEVEN_LINES = 3.0
UNBALANCED = 10_000.0

MOST_LINES_WEIGHED = 20

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}。、，！？ー]"
_IS_UNSPACED = regex.compile(_UNSPACED).search
_PIECES = regex.compile(rf"(?={_UNSPACED})\X|(?:(?!{_UNSPACED})\X)+").findall


class Lines(NamedTuple):
    cost: float
    starts: tuple[int, ...]
    """The first word of each line but the first."""
    shortest: int
    longest: int


_NO_LINES = Lines(math.inf, (), 0, 0)


class Page:
    """A span of the words is `words[first:last]`."""

    def __init__(self, words: Sequence[Word], language: str | None, norm: Norm) -> None:
        texts = [word.text for word in words]
        self.words = words
        self.norm = norm
        self.breaks = break_costs(texts, language)
        for at, word in enumerate(words):
            self.breaks[at] = AFTER_SENTENCE if word.joint == "\n" else self.breaks[at]
        joints = [len(word.joint) for word in words]
        self.rights: list[int] = [0, *accumulate(map(add, joints, map(width, texts)))]
        """Where `words[:last]` ends, if all were on one line."""
        self.lefts: list[int] = list(map(add, self.rights, joints))
        inner_spaces = (len(text.split()) - 1 for text in texts)
        self.spaces: list[int] = [0, *accumulate(map(add, joints, inner_spaces))]
        self.line_ends = self._line_ends()
        """The end of the longest line that starts at each word. It has at least that word."""
        self._known: dict[tuple[int, int, int], Lines] = {}

    def length(self, first: int, last: int) -> int:
        return self.rights[last] - self.lefts[first]

    def count_words(self, first: int, last: int) -> int:
        """As a reader counts them: by the spaces."""
        return self.spaces[last] - self.spaces[first] + (not self.words[first].joint)

    def lines(self, first: int, last: int, most: int | None = None) -> Lines:
        """The best way to set a span in the fewest lines. More than `most` cost infinity."""
        count, at = 0, first
        while at < last:
            if count == (most or self.norm.lines):
                return _NO_LINES
            count, at = count + 1, self.line_ends[at]
        best = self._wrapped(first, last, count)
        if best.cost >= UNBALANCED and count < min(self.norm.lines, last - first):
            return min(best, self._wrapped(first, last, count + 1))
        return best

    def fits(self, first: int, last: int) -> bool:
        return last <= self._end_of_lines(first, self.norm.lines)

    def markup(self, first: int, last: int) -> str:
        """A span in its best lines, even if it needs more than the norm has."""
        lines = self.lines(first, last, MOST_LINES_WEIGHED)
        starts = set(lines.starts if lines.cost < math.inf else self._full_lines(first, last))
        words = [
            ("\n" if at in starts else word.joint, word.markup)
            for at, word in enumerate(self.words[first:last], first)
        ]
        text = "".join(map("".join, words))[len(words[0][0]) :]
        return join_words(words) if "<" in text else text

    def _line_ends(self) -> list[int]:
        forced = len(self.words)
        ends = [forced]
        for first in reversed(range(len(self.words))):
            fits = bisect_right(self.rights, self.lefts[first] + self.norm.line_length, first) - 1
            ends.append(min(max(fits, first + 1), forced))
            forced = first if self.words[first].joint == "\n" else forced
        return ends[::-1]

    def _end_of_lines(self, first: int, count: int) -> int:
        for _ in range(count):
            first = self.line_ends[first]
        return first

    def _full_lines(self, first: int, last: int) -> Iterator[int]:
        while (first := self.line_ends[first]) < last:
            yield first

    def _wrapped(self, first: int, last: int, count: int) -> Lines:
        """The best way to set a span in `count` lines, which are enough for it."""
        if count == 1:
            length = self.length(first, last)
            return Lines(0.0, (), length, length)
        if known := self._known.get((first, last, count)):
            return known
        best = _NO_LINES
        for at in range(min(self.line_ends[first], last - count + 1), first, -1):
            if self._end_of_lines(at, count - 1) < last:
                break
            cost = LINE_BREAK_WEIGHT * self.breaks[at]
            if cost > best.cost:
                continue
            top, rest = self.length(first, at), self._wrapped(at, last, count - 1)
            short, long = min(top, rest.shortest), max(top, rest.longest)
            cost += rest.cost % UNBALANCED + UNEVEN_LINES * (1 - short / long)
            cost += UNBALANCED * (short < self.norm.balance * long)
            if cost <= best.cost:
                best = Lines(cost, (at, *rest.starts), short, long)
        if self.norm.lines > 2 or count > 2:
            self._known[first, last, count] = best
        return best


def breakable(words: Iterable[Word]) -> Iterator[Word]:
    """`words`, with those in a script that has no spaces cut between their characters."""
    for word in words:
        if word.markup.isascii() or not _IS_UNSPACED(word.markup):
            yield word
            continue
        runs = [Run(piece, run.tags) for run in parse(word.markup) for piece in _PIECES(run.text)]
        for index, run in enumerate(runs):
            yield replace(word, markup=render([run]), joint="" if index else word.joint)


def joint_between(before: str, after: str) -> str:
    """What stands between two words where a line break is taken away."""
    is_unspaced = not after.isascii() and _IS_UNSPACED(before[-1:]) and _IS_UNSPACED(after[:1])
    return "" if is_unspaced else " "
