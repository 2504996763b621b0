"""Laying drafts out in the time that the cues which stay leave free."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from aulari.lecture.revising.holding import words_of
from aulari.lecture.revising.records import Shown
from aulari.lecture.revising.spans import Span, overlap
from aulari.lecture.translation import LOYALTY
from aulari.subtitles import Cue, Norm, Word
from aulari.subtitles.reflow import Draft, reflow
from aulari.subtitles.word_times import even_pace

NARROWEST = 0.1
"""The seconds between two cues that are worth calling a window."""
CRAMPED = 0.5
DETOUR = 5.0
"""Rather than flash by in a cramped window, a draft comes this many seconds out of its time."""
SQUEEZED = 0.5
"""A draft that is left with less than this share of its time joins its neighbour."""


def lay_out(
    drafts: Sequence[Draft], staying: Sequence[Cue], language: str, norm: Norm
) -> Iterator[Shown]:
    """`drafts` are in order, but may overlap. Their `sentences` are keys."""
    windows = _windows(staying, norm)
    starts = [window.start for window in windows]
    homes = accumulate((_best_window(draft.cue, windows, starts) for draft in drafts), max)
    for home, group in groupby(zip(homes, drafts, strict=True), lambda pair: pair[0]):
        fitted = _fitted([draft for _, draft in group], windows[home])
        yield from _with_holds(_reflowed(fitted, windows[home], language, norm), fitted)


def retimed(draft: Draft, start: float, end: float) -> Draft:
    """With its words at an even pace."""
    times = even_pace([word.text for word in draft.words], start, end)
    words = [replace(word, start=time) for word, time in zip(draft.words, times, strict=False)]
    return Draft(replace(draft.cue, start=start, end=end), words, draft.sentences)


def merged(one: Draft, other: Draft) -> Draft:
    cue = replace(one.cue, markup="", notes=one.cue.notes + other.cue.notes)
    both = Draft(cue, one.words + other.words, one.sentences + other.sentences)
    return retimed(both, min(cue.start, other.cue.start), max(cue.end, other.cue.end))


def _windows(staying: Sequence[Cue], norm: Norm) -> list[Span]:
    gap = math.ceil(norm.gap * 1000) / 1000
    opens = accumulate((round(cue.end + gap, 3) for cue in staying), max, initial=0.0)
    windows = map(Span, opens, [*(cue.start for cue in staying), math.inf])
    return [window for window in windows if window.end - window.start >= NARROWEST + gap]


def _best_window(cue: Cue, windows: list[Span], starts: list[float]) -> int:
    first, last = bisect_right(starts, cue.start) - 1, bisect_right(starts, cue.end) + 1
    least = min(CRAMPED, SQUEEZED * (cue.end - cue.start))

    def fitness(number: int) -> float:
        window = windows[number]
        return overlap(cue, window) - DETOUR * (window.end - window.start < least)

    return max(range(len(windows))[max(first - 1, 0) : last + 1], key=fitness)


def _fitted(drafts: list[Draft], window: Span) -> list[Draft]:
    """Inside `window`, and one at a time."""
    fitted: list[Draft] = []
    for draft in drafts:
        wanted = draft.cue.end - draft.cue.start
        start = max(draft.cue.start, fitted[-1].cue.end if fitted else window.start)
        end = min(draft.cue.end, window.end)
        if end - start < SQUEEZED * wanted:
            if fitted:
                start, draft = fitted[-1].cue.start, merged(fitted.pop(), draft)
                end = min(draft.cue.end, window.end)
            else:
                start = max(min(start, window.end - wanted), window.start)
                end = min(start + wanted, window.end)
        is_same = (start, end) == (draft.cue.start, draft.cue.end)
        fitted.append(draft if is_same else retimed(draft, start, end))
    return fitted


def _reflowed(drafts: list[Draft], window: Span, language: str, norm: Norm) -> list[Cue]:
    """`reflow` keeps a cue after time 0, and out of the next sentence's time. Those bound it."""
    is_closed = window.end < math.inf
    if is_closed:
        stop = Cue(window.end, window.end + norm.shortest(1) + 1, "", identifier="stop")
        drafts = [*drafts, Draft(stop, [Word(".", window.end)], [-1])]
    shifted = [
        replace(
            draft,
            cue=_shifted(draft.cue, -window.start),
            words=[replace(word, start=(word.start or 0) - window.start) for word in draft.words],
        )
        for draft in drafts
    ]
    cues = reflow(shifted if window.start else drafts, language, norm, LOYALTY)
    cues = [_shifted(cue, window.start) for cue in cues[: len(cues) - is_closed]]
    return [
        replace(cue, start=round(cue.start, 3), end=min(round(cue.end, 3), window.end))
        for cue in cues
    ]


def _shifted(cue: Cue, seconds: float) -> Cue:
    return replace(cue, start=cue.start + seconds, end=cue.end + seconds)


def _with_holds(cues: list[Cue], drafts: list[Draft]) -> Iterator[Shown]:
    """Words are traced by their letters, since a script without spaces may be cut anew."""
    keys = [key for draft in drafts for key in draft.sentences]
    ends = list(accumulate(_letters(word) for draft in drafts for word in draft.words))
    done = 0
    for cue in cues:
        edges = list(accumulate(map(_letters, words_of(cue.markup)), initial=done))
        own = (keys[bisect_right(ends, left, hi=len(ends) - 1)] for left, _ in pairwise(edges))
        yield Shown("", cue, tuple((key, len(list(same))) for key, same in groupby(own)))
        done = edges[-1]


def _letters(word: Word) -> int:
    return len("".join(word.text.split()))
