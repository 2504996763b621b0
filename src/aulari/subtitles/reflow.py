"""Setting words in cues that exist already, and changing those only as far as the norm demands."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from operator import and_
from typing import NamedTuple

from aulari.subtitles.cues import Cue, Word
from aulari.subtitles.faults import line_breaches
from aulari.subtitles.layout import Timeline, cheapest_spans
from aulari.subtitles.lines import Page
from aulari.subtitles.norms import Norm
from aulari.subtitles.timing import MILLISECOND, Spoken, schedule

SLOWEST_SPEECH = 5.0
"""In characters a second. A slower cue that lasts too long is ended early, not cut up."""
OVERRUN = 0.5
"""A cue that is too long by no more seconds than this is ended early too."""


class Loyalty(NamedTuple):
    """The costs of departing from the given cues, on the scale of `breaks`."""

    joining: float
    cutting: float


@dataclass
class Draft:
    """A cue, and the words that it is to show. If it has markup, that is how they are set now."""

    cue: Cue
    words: list[Word] = field(default_factory=list)
    """Each with a start, and in order."""
    sentences: list[int] = field(default_factory=list)
    """For each word, the number of its sentence."""
    is_heard: bool = False
    """Whether the words' times come from a recogniser. If not, they are only guesses."""


def reflow(
    drafts: Sequence[Draft],
    language: str | None,
    norm: Norm,
    loyalty: Loyalty,
    tick: float = MILLISECOND,
) -> list[Cue]:
    """Cues that keep the norm. `drafts` are in order, do not overlap, and each has words."""
    if not drafts:
        return []
    page = Page([word for draft in drafts for word in draft.words], language, norm)
    edges = [0, *accumulate(len(draft.words) for draft in drafts)]
    given = list(pairwise(edges))
    # Time is looked for first, since a cue that finds it need not be changed in any other way.
    timeline = _timeline(drafts, [(draft.cue.start, draft.cue.end) for draft in drafts], loyalty)
    wanted = [timeline.spoken(page, *span) for span in given]
    times = schedule(wanted, replace(norm, max_seconds=0), tick=tick)
    times = [_while_spoken(*time, spoken, norm) for time, spoken in zip(times, wanted, strict=True)]

    timeline = _timeline(drafts, times, loyalty)
    spans = cheapest_spans(page, timeline)
    times = schedule([timeline.spoken(page, *span) for span in spans], norm, tick=tick)
    return list(_cues(drafts, edges, page, dict(zip(spans, times, strict=True))))


def _while_spoken(start: float, end: float, spoken: Spoken, norm: Norm) -> tuple[float, float]:
    if end - start <= norm.longest + OVERRUN:
        return start, min(end, start + norm.longest)
    return start, min(end, start + max(norm.longest, spoken.characters / SLOWEST_SPEECH))


def _timeline(
    drafts: Sequence[Draft], times: list[tuple[float, float]], loyalty: Loyalty
) -> Timeline:
    """The words of `drafts`, where those have `times`."""
    line = Timeline([], [], [], [], [], [])
    earliest: dict[int, float] = {}
    latest: dict[int, float] = {}
    for index, (draft, (start, end)) in enumerate(zip(drafts, times, strict=True)):
        starts = _moved(draft, start, end)
        line.starts += starts
        line.ends += [*starts[1:], end]
        may_join = index and _may_join(drafts[index - 1].cue, draft.cue)
        line.bias += [-loyalty.joining if may_join else -math.inf]
        line.bias += [loyalty.cutting] * (len(starts) - 1)
        # Time that was trimmed from a cue is still its sentence's.
        before = max(times[index - 1][1], min(drafts[index - 1].cue.end, start)) if index else 0.0
        for sentence in dict.fromkeys(draft.sentences):
            earliest.setdefault(sentence, before)
            latest[sentence] = times[index + 1][0] if index + 1 < len(times) else math.inf
    sentences = [sentence for draft in drafts for sentence in draft.sentences]
    is_known = [draft.is_heard or not at for draft in drafts for at in range(len(draft.words))]
    changes = [True, *(one != other for one, other in pairwise(sentences))]
    line.opens_sentence = list(map(and_, is_known, changes))
    line.earliest = [earliest[sentence] for sentence in sentences]
    line.latest = [latest[sentence] for sentence in sentences]
    for at in range(1, len(sentences)):
        if line.bias[at] < 0 and line.opens_sentence[at]:
            line.bias[at] = -math.inf
    return line


def _moved(draft: Draft, start: float, end: float) -> list[float]:
    """The starts of a draft's words once its cue has these times. Heard sentences stay put."""
    starts = [word.start or 0.0 for word in draft.words]
    old, new = [starts[0]], [start]
    for at in range(1, len(starts)):
        is_new = draft.is_heard and draft.sentences[at] != draft.sentences[at - 1]
        if is_new and max(old[-1], start) < starts[at] < min(end, draft.cue.end):
            old.append(starts[at])
            new.append(starts[at])
    old.append(max(draft.cue.end, starts[-1] + MILLISECOND))
    new.append(end)
    pieces = (bisect_right(old, time) - 1 for time in starts)
    return [
        new[n] + (time - old[n]) * (new[n + 1] - new[n]) / (old[n + 1] - old[n])
        for time, n in zip(starts, pieces, strict=True)
    ]


def _may_join(one: Cue, other: Cue) -> bool:
    """Not if that would lose a place, a style or a name. A mere number is no name."""
    is_named = other.identifier and not other.identifier.isdigit()
    rest = {"start": one.start, "end": one.end, "markup": one.markup, "words": one.words}
    return not is_named and one == replace(
        other,
        identifier=one.identifier,
        notes=one.notes,
        **rest,  # type: ignore[arg-type]
    )


def _cues(
    drafts: Sequence[Draft],
    edges: list[int],
    page: Page,
    times: dict[tuple[int, int], tuple[float, float]],
) -> Iterator[Cue]:
    """Each cue is modelled on the draft of its first word, and has the notes of all it opens."""
    before = None
    for (first, last), (start, end) in times.items():
        index, final = bisect_right(edges, first) - 1, bisect_right(edges, last - 1)
        model = drafts[index].cue
        is_whole = (first, last) == (edges[index], edges[index + 1])
        if is_whole and model.markup and not any(line_breaches(model.text, page.norm)):
            yield replace(model, start=start, end=end)
        else:
            opened = drafts[index + (first > edges[index]) : final]
            yield replace(
                model,
                start=start,
                end=end,
                markup=page.markup(first, last),
                identifier="" if index == before else model.identifier,
                notes=tuple(note for draft in opened for note in draft.cue.notes),
                words=(),
            )
        before = index
