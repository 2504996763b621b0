"""Which sentences of a transcript have changed since they were translated.

Words are compared, not sentences. Where a sentence ends also depends on pauses, on lines, on the
length of those before it and on the memory, and none of that is a change of what was said.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from aulari.lecture.revising.records import Basis
from aulari.lecture.revising.spans import Timetable, coincide
from aulari.lecture.revising.spoken import Layer
from aulari.subtitles.breaks import ends_sentence


class Stretch(NamedTuple):
    """The basis' sentences `old`, where the layer now has `words`."""

    old: range
    words: range
    is_same: bool = False
    """Then it is one sentence."""


class _Match(NamedTuple):
    """`length` words in a row that are the same."""

    old: int
    new: int
    length: int


class Changes:
    def __init__(self, basis: Sequence[Basis], layer: Layer) -> None:
        self.basis, self.layer = basis, layer
        sentences = [sentence.source.split(" ") for sentence in basis]
        self._words = [word for words in sentences for word in words]
        self._borders = [0, *accumulate(map(len, sentences))]
        self._sentence_of = [number for number, words in enumerate(sentences) for _ in words]
        self._origins: dict[int, int] = {}
        """For each word of the layer that the basis has, its position there."""
        for old, new, length in self._matches():
            self._origins.update((new + n, old + n) for n in range(length))
        self.stretches = list(self._stretches())

    @property
    def are_none(self) -> bool:
        return all(each.is_same and not self.has_moved(each) for each in self.stretches)

    def has_moved(self, same: Stretch) -> bool:
        return self.layer.has_moved(self.basis[same.old.start], same.words.start, same.words.stop)

    def blocks(
        self, stretch: Stretch, new: Sequence[Basis], borders: Sequence[int]
    ) -> Iterator[tuple[Sequence[Basis], range]]:
        """The smallest groups of old sentences, and of the `new` that take their place."""
        old = self.basis[stretch.old.start : stretch.old.stop]
        times = Timetable(old)
        links = [
            {n for n in times.near(sentence) if coincide(old[n], sentence)}
            | {self._sentence_of[at] - stretch.old.start for at in self._kept(*span)}
            for sentence, span in zip(new, pairwise(borders), strict=True)
        ]
        links = [{n for n in own if 0 <= n < len(old)} for own in links]
        if len(old) == len(new):
            linked = set().union(*links)
            links = [own or {n} - linked for n, own in enumerate(links)]
        lowest = [min(own, default=len(old)) for own in reversed(links)]
        lowest_from = list(accumulate(lowest, min, initial=len(old)))[::-1]
        first_old = first_new = reach = 0
        for n, own in enumerate(links):
            if n == first_new and own:
                yield from (([gone], range(n, n)) for gone in old[first_old : lowest_from[n]])
                first_old = lowest_from[n]
            reach = max([reach, first_old, *(number + 1 for number in own)])
            if reach <= lowest_from[n + 1]:
                yield old[first_old:reach], range(first_new, n + 1)
                first_old, first_new = reach, n + 1
        yield from (([gone], range(len(new), len(new))) for gone in old[first_old:])

    def _kept(self, first: int, last: int) -> Iterator[int]:
        return (self._origins[at] for at in range(first, last) if at in self._origins)

    def _matches(self) -> Iterator[_Match]:
        """Time tells repeated sentences apart. Then whole sentences count, and last words."""
        old, new = self._words, self.layer.words
        if old == new:
            yield _Match(0, 0, len(old))
            return
        matches = [_Match(0, 0, 0), *self._in_place(), _Match(len(old), len(new), 0)]
        for borders in (
            (self._borders, self.layer.borders),
            (range(len(old) + 1), range(len(new) + 1)),
        ):
            between = [
                found for pair in pairwise(matches) for found in self._between(*pair, *borders)
            ]
            matches = sorted(matches + between)
        yield from matches

    def _between(
        self, before: _Match, after: _Match, old: Sequence[int], new: Sequence[int]
    ) -> Iterator[_Match]:
        """Matches of the units that have the borders `old` and `new`."""
        old = old[bisect_left(old, before.old + before.length) : bisect_right(old, after.old)]
        new = new[bisect_left(new, before.new + before.length) : bisect_right(new, after.new)]
        units = (
            [" ".join(words[first:last]) for first, last in pairwise(borders)]
            for words, borders in ((self._words, old), (self.layer.words, new))
        )
        for a, b, size in Levenshtein.editops(next(units), next(units)).as_matching_blocks():
            if size:
                yield _Match(old[a], new[b], old[a + size] - old[a])

    def _in_place(self) -> Iterator[_Match]:
        word_at = {start: at for at, start in enumerate(self.layer.starts)}
        done = 0
        for sentence, (first, last) in zip(self.basis, pairwise(self._borders), strict=True):
            at = word_at.get(sentence.start, -1)
            if at >= done and self.layer.words[at : at + last - first] == self._words[first:last]:
                yield _Match(first, at, last - first)
                done = at + last - first

    def _stretches(self) -> Iterator[Stretch]:
        position = {old: new for new, old in self._origins.items()}
        cuts = self._cuts()
        done = at = 0
        for number, (first, last) in enumerate(pairwise(self._borders)):
            start = position.get(first, -1)
            words = range(start, start + last - first)
            is_whole = list(self._kept(words.start, words.stop)) == list(range(first, last))
            if is_whole and words.start in cuts and words.stop in cuts:
                if done < number or at < start:
                    yield Stretch(range(done, number), range(at, start))
                yield Stretch(range(number, number + 1), words, is_same=True)
                done, at = number + 1, words.stop
        if done < len(self.basis) or at < len(self.layer.words):
            yield Stretch(range(done, len(self.basis)), range(at, len(self.layer.words)))

    def _cuts(self) -> set[int]:
        """Where an unchanged sentence may start or end.

        That is between any two words that were neighbours, unless they are in a changed sentence
        whose own punctuation says how far it goes.
        """
        words, origins = self.layer.words, self._origins
        if self._words == words:
            return set(self._borders)
        cuts = set(self.layer.borders)
        for sentence, (first, last) in zip(
            self.layer.sentences, pairwise(self.layer.borders), strict=True
        ):
            intact = [
                at
                for at in range(first + 1, last)
                if origins.get(at - 1, -2) + 1 == origins.get(at)
            ]
            is_firm = ends_sentence(words[last - 1]) or sentence.prefix or sentence.suffix
            if not is_firm or len(intact) == last - first - 1:
                cuts.update(intact)
        return cuts
