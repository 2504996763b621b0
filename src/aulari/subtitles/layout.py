"""Cutting timed words into cues, by dynamic programming over all of them.

Where the rules conflict the order is: lose no text; no overlap; no drift into another sentence's
time; the lines and the longest duration; the shortest duration; then good breaks and reading speed.
The first three bound the search, and each of the others costs far more than the next.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from aulari.subtitles.breaks import AFTER_SENTENCE
from aulari.subtitles.cues import Cue, Word
from aulari.subtitles.faults import ROUNDING
from aulari.subtitles.lines import Page, breakable
from aulari.subtitles.norms import TED, Norm
from aulari.subtitles.timing import LEAD, Spoken, schedule
from aulari.subtitles.word_times import settled_times

MAX_PAUSE = 1.5
"""The longest silence, in seconds, that a cue may span."""
LIKELY_LOAN = 0.4
"""The seconds that a cue can count on from a neighbour in its sentence."""

# Costs, on the scale of `breaks`.
CUE = 4.0
SENTENCE_END_INSIDE = 7.0
SECOND_OF_PAUSE_INSIDE = 6.0
TOO_SHORT = 500.0
SECOND_TOO_SHORT = 10.0
TOO_FAST = 3.0
SECOND_TOO_FAST = 4.0


@dataclass
class Timeline:
    """For each word: its time, and what holds for a cut before it."""

    starts: list[float]
    ends: list[float]
    opens_sentence: list[bool]
    """Whether a sentence is known to start then, so that no time is lent across the cut."""
    earliest: list[float]
    latest: list[float]
    """The word is shown only between `earliest` and this."""
    bias: list[float]
    """What a cut costs beyond its break. Below 0 it is wanted, and at minus infinity it must be."""

    def spoken(self, page: Page, first: int, last: int) -> Spoken:
        earliest, latest = self.earliest[last - 1], self.latest[first]
        if first and self.opens_sentence[first]:
            earliest = max(earliest, self.ends[first - 1])
        if last < len(self.starts) and self.opens_sentence[last]:
            latest = min(latest, self.starts[last])
        size = page.length(first, last), page.count_words(first, last)
        return Spoken(self.starts[first], self.ends[last - 1], earliest, latest, *size)


def cut_into_cues(
    words: Sequence[Word], language: str | None, norm: Norm = TED, until: float = math.inf
) -> list[Cue]:
    """Cues that hold all of `words`, each at the time of its words, and gone by `until`."""
    words = list(breakable(word for word in words if word.text.strip()))
    if not words:
        return []
    norm = norm.for_language(language)
    page = Page(words, language, norm)
    starts, ends = map(list, zip(*settled_times(words), strict=True))
    opens_sentence = [cost == AFTER_SENTENCE for cost in page.breaks[:-1]]
    zeros, limits = [0.0] * len(words), [max(until, ends[-1])] * len(words)
    timeline = Timeline(starts, ends, opens_sentence, zeros, limits, zeros)
    spans = cheapest_spans(page, timeline)
    times = schedule([timeline.spoken(page, *span) for span in spans], norm, linger=True)
    timed = [
        replace(word, start=round(start, 3), end=round(end, 3))
        for word, start, end in zip(words, starts, ends, strict=True)
    ]
    return [
        Cue(start, end, page.markup(first, last), words=tuple(timed[first:last]))
        for (first, last), (start, end) in zip(spans, times, strict=True)
    ]


def cheapest_spans(page: Page, timeline: Timeline) -> list[tuple[int, int]]:
    """The words of each cue, as (first, last)."""
    count = len(page.words)
    search = _Search(page, timeline)
    cheapest = [0.0] + [math.inf] * count
    previous = [0] * (count + 1)
    first_possible = 0
    for last in range(1, count + 1):
        while first_possible < last - 1 and not search.may_share(first_possible, last):
            first_possible += 1
        # Lines and haste only add to a cost, so most spans lose before either is looked at.
        for floor, first in sorted(
            zip(cheapest[first_possible:last], range(first_possible, last), strict=True)
        ):
            if floor >= cheapest[last]:
                break
            cost = floor + page.lines(first, last).cost
            if cost < cheapest[last]:
                cost += search.haste(first, last)
                if cost < cheapest[last]:
                    cheapest[last], previous[last] = cost, first
        cheapest[last] += search.cuts[last]
    cuts = [count]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return list(pairwise(reversed(cuts)))


class _Search:
    """The costs and bounds that come from time. A position `at` is the gap before `words[at]`."""

    def __init__(self, page: Page, timeline: Timeline) -> None:
        self.page, self.timeline, self.norm = page, timeline, page.norm
        self.longest, self.gap = page.norm.longest, page.norm.gap
        starts, ends = timeline.starts, timeline.ends
        pauses = [start - end for start, end in zip(starts, [0.0, *ends], strict=False)]
        self.leads = [start - min(pause, LEAD) for start, pause in zip(starts, pauses, strict=True)]
        self.follows = [start - self.gap for start in starts[1:]] + [timeline.latest[-1]]
        musts = [
            pause > MAX_PAUSE or bias == -math.inf
            for pause, bias in zip(pauses, timeline.bias, strict=True)
        ]
        self.musts = list(accumulate(musts))
        # What it would cost to have a pause or a full stop inside a cue is saved by a cut there.
        self.cuts = [
            0.0
            if musts[at]
            else CUE
            + page.breaks[at]
            + timeline.bias[at]
            - SECOND_OF_PAUSE_INSIDE * pauses[at]
            - SENTENCE_END_INSIDE * (page.breaks[at] == AFTER_SENTENCE)
            for at in range(len(starts))
        ] + [0.0]
        self.loans = [
            0.0 if must or opens or bias < 0 else LIKELY_LOAN
            for must, opens, bias in zip(musts, timeline.opens_sentence, timeline.bias, strict=True)
        ] + [0.0]
        self.loans[0] = 0.0

    def may_share(self, first: int, last: int) -> bool:
        """Whether a span may be one cue. If not, no span that holds it may."""
        timeline = self.timeline
        start, end = timeline.starts[first], timeline.ends[last - 1]
        return (
            self.musts[first] == self.musts[last - 1]
            and end - start <= self.longest + ROUNDING
            and end <= timeline.latest[first] + ROUNDING
            and start >= timeline.earliest[last - 1] - ROUNDING
            and self.page.fits(first, last)
        )

    def haste(self, first: int, last: int) -> float:
        """The cost of having too little time for a span."""
        norm, words = self.norm, self.page.count_words(first, last)
        room = min(self.follows[last - 1] - self.leads[first], self.longest) + ROUNDING
        loan = self.loans[first] + self.loans[last]
        cost = 0.0
        if (lack := norm.shortest(words) - room) > 0:
            cost += SECOND_TOO_SHORT * lack + TOO_SHORT * (room + loan < norm.min_seconds)
        if (lack := norm.reading_time(self.page.length(first, last), words) - room) > 0:
            cost += SECOND_TOO_FAST * lack + TOO_FAST * (lack > loan / 2)
        return cost
