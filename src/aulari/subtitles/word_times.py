"""A time for every word, whatever a recogniser or a subtitle file leaves out."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from aulari.subtitles.cues import Cue, Word
from aulari.subtitles.markup import plain, split_words

TICK = 0.002
"""The least time that a word takes, so that it still lasts when rounded to milliseconds."""
SECONDS_A_WORD = 0.35


def timed_words(cue: Cue) -> list[Word]:
    """The words of a cue's text, at the times of `cue.words`, or else at an even pace."""
    pieces = list(split_words(cue.markup))
    texts = [plain(markup) for _, markup in pieces]
    times = _heard_times(cue, texts) or pairwise(even_pace(texts, cue.start, cue.end))
    return [
        Word(markup, start, end, joint)
        for (joint, markup), (start, end) in zip(pieces, times, strict=True)
    ]


def even_pace(texts: Sequence[str], start: float, end: float) -> list[float]:
    """When each word starts if all characters take as long, and then `end`."""
    offsets = [0, *accumulate(len(text) + 1 for text in texts)]
    return [start + (end - start) * offset / offsets[-1] for offset in offsets[:-1]] + [end]


def _heard_times(cue: Cue, texts: list[str]) -> list[tuple[float, float]]:
    """Nothing if the text has been changed since. The words are matched by their letters."""
    if not cue.words:
        return []
    heard = ["".join(word.text.split()) for word in cue.words]
    written = ["".join(text.split()) for text in texts]
    if "".join(heard) != "".join(written):
        return []
    times = [
        [min(max(time, cue.start), cue.end) for time in span] for span in settled_times(cue.words)
    ]
    ends = list(accumulate(map(len, heard)))
    return [
        (times[bisect_right(ends, left)][0], times[bisect_right(ends, right - 1)][1])
        for left, right in pairwise([0, *accumulate(map(len, written))])
    ]


def settled_times(words: Sequence[Word]) -> list[tuple[float, float]]:
    """A start and an end for every word: in order, apart, and never equal."""
    starts = _filled_starts([word.start if _is_time(word.start) else None for word in words])
    times = []
    now = 0.0
    for word, (start, following) in zip(words, pairwise([*starts, math.inf]), strict=True):
        start = max(start, now)
        end = word.end if word.end is not None and _is_time(word.end) else start + SECONDS_A_WORD
        now = max(min(end, following), start + TICK)
        times.append((start, now))
    return times


def _filled_starts(starts: list[float | None]) -> list[float]:
    """Words with no time follow the word before them; the very first ones lead up to the next."""
    filled: list[float] = []
    for is_missing, group in groupby(starts, key=lambda start: start is None):
        run = list(group)
        if not is_missing:
            filled += [start for start in run if start is not None]
            continue
        following = next(iter(starts[len(filled) + len(run) : len(filled) + len(run) + 1]), None)
        limit = math.inf if following is None else following
        lead_in = 0.0 if following is None else max(limit - SECONDS_A_WORD * (len(run) + 1), 0.0)
        origin = filled[-1] if filled else lead_in
        step = min(SECONDS_A_WORD, max(limit - origin, 0.0) / (len(run) + 1))
        filled += [origin + step * (index + 1) for index in range(len(run))]
    return filled


def _is_time(time: float | None) -> bool:
    return time is not None and math.isfinite(time)
