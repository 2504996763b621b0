"""Drafts of the cues to make: new translations, and the words that stay of the cues they upset."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import NamedTuple

from aulari.lecture.clauses import Translated
from aulari.lecture.revising.holding import Holder
from aulari.lecture.revising.records import Basis
from aulari.lecture.revising.spans import Timetable, coincide, middle
from aulari.lecture.revising.spoken import Layer
from aulari.lecture.revising.windows import merged, retimed
from aulari.lecture.spread import spread
from aulari.subtitles import Norm
from aulari.subtitles.layout import MAX_PAUSE
from aulari.subtitles.reflow import Draft
from aulari.subtitles.word_times import even_pace

ELBOW_ROOM = 0.2
"""The seconds on each side of its middle that a draft always gets."""
DISTANT = 10.0
"""A cue that is more seconds from a draft is never in its way."""


@dataclass
class Said:
    """A sentence of the new basis, and what is to become of its cues."""

    basis: Basis
    words: range
    """In its layer."""
    translated: Translated | None = None
    """What replaces them."""
    moved_from: Basis | None = None


class _Piece(NamedTuple):
    draft: Draft
    origin: Holder | None
    """None for new words."""


class Drafter:
    def __init__(self, layer: Layer, said: Sequence[Said], language: str, norm: Norm) -> None:
        self._layer, self._said, self._language, self._norm = layer, said, language, norm
        self._rank = {each.basis.key: rank for rank, each in enumerate(said)}
        self._apart = {each.first for each in layer.sentences if each.stands_apart}

    def draft(self, holders: Sequence[Holder]) -> tuple[list[Draft], set[Holder]]:
        """The drafts, in the order of their sentences, and the cues that they take the place of."""
        free = [holder for holder in holders if not holder.is_fixed]
        times = Timetable([holder.cue for holder in free])
        pieces: list[_Piece] = []
        upset: set[Holder] = set()
        latest, more = list(self._new()), set(filter(self._must_change, free))
        while latest or more:
            upset |= more
            latest += [piece for holder in more for piece in self._kept(holder)]
            pieces += latest
            near = ((free[n], one) for one, _ in latest for n in times.near(one.cue, DISTANT))
            more = {holder for holder, draft in near if self._is_in_the_way(holder, draft)} - upset
            latest = []
        staying = sorted(middle(holder.cue) for holder in holders if holder not in upset)
        return self._joined(pieces, staying), upset

    def _must_change(self, holder: Holder) -> bool:
        ranks = (self._rank.get(key) for key, _ in holder.shown.holds)
        return any(rank is None or self._said[rank].moved_from for rank in ranks)

    def _is_in_the_way(self, holder: Holder, draft: Draft) -> bool:
        """Whether it takes the draft's time, or would be on the wrong side of it."""
        cue, centre = holder.cue, middle(draft.cue)
        first, last = (self._rank[draft.sentences[at]] for at in (0, -1))
        ranks = [self._rank.get(key, first) for key, count in holder.shown.holds if count]
        return (
            coincide(cue, draft.cue)
            or (min(ranks) < last and cue.end > centre - ELBOW_ROOM)
            or (max(ranks) > first and cue.start < centre + ELBOW_ROOM)
        )

    def _joined(self, pieces: list[_Piece], staying: list[float]) -> list[Draft]:
        """Not across a cue that stays, at one of those times."""

        def place(piece: _Piece) -> tuple[int, float]:
            return self._rank[piece.draft.sentences[0]], (piece.origin or piece.draft).cue.start

        pieces.sort(key=place)
        drafts: list[Draft] = []
        sides = [bisect(staying, middle(piece.draft.cue)) for piece in pieces]
        for at, piece in enumerate(pieces):
            is_joined = (
                at and sides[at - 1] == sides[at] and self._share_a_cue(pieces[at - 1], piece)
            )
            drafts.append(merged(drafts.pop(), piece.draft) if is_joined else piece.draft)
        return drafts

    def _new(self) -> Iterator[_Piece]:
        for is_new, group in groupby(self._said, lambda each: each.translated is not None):
            if is_new:
                yield from (_Piece(draft, None) for draft in self._spread(list(group)))

    def _spread(self, run: list[Said]) -> Iterator[Draft]:
        """Over as much of the transcript's cues as these neighbours take."""
        translations = [each.translated for each in run if each.translated]
        first, last = translations[0].sentence.words[0].cue, translations[-1].sentence.words[-1].cue
        if len(run) == len(self._said):
            first, last = 0, len(self._layer.cues) - 1
        cues = self._layer.cues[first : last + 1]
        if not self._layer.opens_cue(run[0].words.start):
            start = max(min(run[0].basis.start, cues[0].end - ELBOW_ROOM), cues[0].start)
            cues[0] = replace(cues[0], start=start, identifier="", notes=())
        if not self._layer.opens_cue(run[-1].words.stop):
            end = min(max(run[-1].basis.end, cues[-1].start + ELBOW_ROOM), cues[-1].end)
            cues[-1] = replace(cues[-1], end=end)
        for at, translated in enumerate(translations):
            words = [replace(word, cue=word.cue - first) for word in translated.sentence.words]
            translations[at] = translated._replace(
                sentence=replace(translated.sentence, words=words)
            )
        for draft in spread(cues, translations, self._language, self._norm, fixed=False):
            yield replace(draft, sentences=[run[number].basis.key for number in draft.sentences])

    def _kept(self, holder: Holder) -> Iterator[_Piece]:
        cue, parts = holder.cue, list(holder.parts())
        times = even_pace([word.text for word in holder.words], cue.start, cue.end)
        edges = [times[at] for at in accumulate((len(words) for _, words in parts), initial=0)]
        for (key, words), start, end in zip(parts, edges, edges[1:], strict=False):
            if key in self._rank:
                said = self._said[self._rank[key]]
                if said.words.start in self._apart:
                    words[0] = replace(words[0], joint="\n")
                own = cue if len(parts) == 1 else replace(cue, markup="")
                draft = Draft(own, words, [key] * len(words))
                yield _Piece(retimed(draft, _moved(start, said), _moved(end, said)), holder)
            cue = replace(cue, identifier="", notes=())

    def _share_a_cue(self, one: _Piece, other: _Piece) -> bool:
        """Whether they did in the translation or, if one is new, do in the transcript."""
        if other.draft.cue.start - one.draft.cue.end > MAX_PAUSE:
            return False
        if one.origin and other.origin:
            return one.origin is other.origin
        before, after = self._rank[one.draft.sentences[-1]], self._rank[other.draft.sentences[0]]
        is_one_new = bool(one.origin or other.origin)
        opening = self._said[after].words.start
        return is_one_new and after == before + 1 and not self._layer.opens_cue(opening)


def _moved(time: float, said: Said) -> float:
    """Time that a cue has borrowed from outside its sentence is not stretched."""
    old, new = said.moved_from, said.basis
    if old is None:
        return time
    inside = min(max(time, old.start), old.end)
    share = (inside - old.start) / (old.end - old.start or 1)
    return new.start + share * (new.end - new.start) + time - inside
