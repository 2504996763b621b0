"""Pairing what people wrote with the sentences that it translates, for a memory.

A wrong pair would come back in every later lecture, so what is in doubt is left out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from aulari.lecture.corrected import MOST_JOINED
from aulari.lecture.revising.holding import (
    Holder,
    by_layer,
    counts_of,
    holders_of,
    is_accounted_for,
    text_of,
)
from aulari.lecture.revising.landmarks import Showing, misplaced
from aulari.lecture.revising.records import Basis, Shown
from aulari.lecture.revising.spans import Span, overlap
from aulari.subtitles.breaks import ends_sentence
from aulari.subtitles.lines import joint_between
from aulari.subtitles.norms import width
from aulari.text.sentences import split_sentences

MOST_UNEQUAL = 3.0
"""How many times as long as the other a side may be."""
MOST_UNEQUAL_IN_DOUBT = 1.7
SPARE_CHARACTERS = 12
"""Short sentences differ more."""
LEAST_COVERED = 0.7
"""The share of its sentences' time that a text placed by its time must be shown for."""


class _Part(NamedTuple):
    """What one cue shows of the sentences `numbers`."""

    text: str
    numbers: Sequence[int]
    holder: Holder


@dataclass
class _Group:
    """The sentences from `first` to before `last`, and all that is shown of them."""

    first: int
    last: int
    parts: list[_Part]

    @property
    def numbers(self) -> range:
        return range(self.first, self.last)

    @property
    def text(self) -> str:
        text = ""
        for part in self.parts:
            text += joint_between(text, part.text) + part.text
        return text.strip()


def corrections(
    cues: Sequence[Shown], basis: Sequence[Basis], language: str
) -> list[tuple[str, str]]:
    """(source, translation) for each sentence, or smallest group of them, that was corrected."""
    return [
        pair
        for own, sentences in by_layer(cues, basis).values()
        if any(shown.is_corrected for shown in own)
        for pair in _Pairing(own, sentences, language).pairs()
    ]


class _Pairing:
    def __init__(self, cues: list[Shown], basis: list[Basis], language: str) -> None:
        self._basis, self._language = basis, language
        self._number_of = {sentence.key: number for number, sentence in enumerate(basis)}
        self._counts: Counter[int] = counts_of(cues)
        self._parts = [part for holder in holders_of(cues, basis) for part in self._cut(holder)]
        self._by_hand = {n for part in self._parts if part.holder.is_fixed for n in part.numbers}
        self._beside_strays = {
            number
            for at, stray in enumerate(self._parts)
            if not stray.numbers
            for part in self._parts[max(at - 1, 0) : at + 2]
            for number in part.numbers
        }

    def pairs(self) -> Iterator[tuple[str, str]]:
        groups = self._groups()
        showings = [Showing(one.numbers, [part.text for part in one.parts]) for one in groups]
        showings += [Showing(range(0), [part.text]) for part in self._parts if not part.numbers]
        doubted = set(misplaced(self._basis, showings))
        for group in groups:
            is_corrected = any(part.holder.shown.is_corrected for part in group.parts)
            if is_corrected and doubted.isdisjoint(group.numbers) and self._is_safe(group):
                made = "".join(self._basis[number].translation for number in group.numbers)
                if "".join(group.text.split()) != "".join(made.split()):
                    yield self._source(group), group.text

    def _source(self, group: _Group) -> str:
        return " ".join(sentence.source for sentence in self._basis[group.first : group.last])

    def _cut(self, holder: Holder) -> list[_Part]:
        """A person's cue is cut only if it has a full stop wherever its source has."""
        numbers = [self._number_of[key] for key in holder.keys]
        if not holder.is_fixed and all(count for _, count in holder.shown.holds):
            return [
                _Part(text_of(words), [self._number_of[key]], holder)
                for key, words in holder.parts()
            ]
        text = text_of(holder.words)
        if numbers[1:] and all(
            _stops(self._basis[n].source) == 1 and _is_closed(self._basis[n].source)
            for n in numbers[:-1]
        ):
            texts = split_sentences(text, self._language)
            if len(texts) == len(numbers):
                return [
                    _Part(own.strip(), [n], holder) for own, n in zip(texts, numbers, strict=True)
                ]
        return [_Part(text, numbers, holder)] if text else []

    def _groups(self) -> list[_Group]:
        sharing: list[_Group] = []
        for part in (part for part in self._parts if part.numbers):
            group = _Group(part.numbers[0], part.numbers[-1] + 1, [part])
            while sharing and group.first < sharing[-1].last:
                group = _joined(sharing.pop(), group)
            sharing.append(group)
        groups = sharing[:1]
        for before, group in pairwise(sharing):
            groups.append(_joined(groups.pop(), group) if self._may_mix(before, group) else group)
        return groups

    def _may_mix(self, one: _Group, following: _Group) -> bool:
        """Whether words may have been moved from one to the other."""
        if not (one.parts[-1].holder.is_fixed and following.parts[0].holder.is_fixed):
            return False
        is_closed = _is_closed(self._basis[one.last - 1].source) and _is_closed(one.parts[-1].text)
        return not is_closed or self._surplus(one) * self._surplus(following) < 0

    def _surplus(self, group: _Group) -> int:
        """How many more sentences are shown than were said."""
        return _stops(group.text) - _stops(self._source(group))

    def _is_safe(self, group: _Group) -> bool:
        numbers = group.numbers
        sentences = self._basis[group.first : group.last]
        held = {number for part in group.parts for number in part.numbers}
        if len(numbers) > MOST_JOINED or held != set(numbers):
            return False
        is_stale = any(sentence.is_stale for sentence in sentences)
        if is_stale and not all(part.holder.shown.is_corrected for part in group.parts):
            return False
        source, text = self._source(group), group.text
        may_have_more = self._is_lost(group.first - 1) or self._is_lost(group.last)
        is_traced = all(part.holder.is_traced for part in group.parts)
        is_traced &= all(is_accounted_for(sentence, self._counts) for sentence in sentences)
        if is_traced and not may_have_more and self._beside_strays.isdisjoint(numbers):
            return _are_alike(source, text, MOST_UNEQUAL)
        said = Span(sentences[0].start, sentences[-1].end)
        shown = Span(group.parts[0].holder.cue.start, group.parts[-1].holder.cue.end)
        return (
            _are_alike(source, text, MOST_UNEQUAL_IN_DOUBT)
            and overlap(said, shown) >= LEAST_COVERED * (said.end - said.start)
            and (_is_closed(text) or not _is_closed(source))
            and (_opens_small(source) or not _opens_small(text))
            and not (may_have_more and (self._surplus(group) or not _is_closed(source)))
        )

    def _is_lost(self, number: int) -> bool:
        """Whether cues of a sentence were removed, so that its words may be in a neighbour's."""
        if not 0 <= number < len(self._basis) or number in self._by_hand:
            return False
        return not is_accounted_for(self._basis[number], self._counts)


def _joined(one: _Group, following: _Group) -> _Group:
    one.parts += following.parts
    return _Group(min(one.first, following.first), max(one.last, following.last), one.parts)


def _stops(text: str) -> int:
    return sum(map(ends_sentence, text.split()))


def _is_closed(text: str) -> bool:
    return ends_sentence(text.split()[-1]) or text.endswith(("]", ")", "♪"))


def _opens_small(text: str) -> bool:
    return next(filter(str.isalnum, text), "").islower()


def _are_alike(source: str, text: str, ratio: float) -> bool:
    shorter, longer = sorted((width(source), width(text)))
    return longer <= ratio * shorter + SPARE_CHARACTERS
