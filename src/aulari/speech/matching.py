"""Finding the letters that two versions of one text share.

Runs of words that occur once in each tie the two together. Between those, letters are matched by
edit distance, which still works where a recogniser gets most words a little wrong.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

WORDS_IN_A_TIE = 3
LETTERS_IN_A_MATCH = 4
"""Shorter runs match by chance."""


class Match(NamedTuple):
    """`size` equal letters, from these positions in the two texts."""

    ours: int
    theirs: int
    size: int


def match_letters(ours: Sequence[str], theirs: Sequence[str]) -> list[Match]:
    """The matches between two lists of words, in order, counted as if each list were joined."""
    our_text, their_text = "".join(ours), "".join(theirs)
    our_edges, their_edges = ([0, *accumulate(map(len, side))] for side in (ours, theirs))
    # A cut in the middle of each tie leaves equal letters at both ends of a stretch.
    cuts = [(our_edges[i + 1], their_edges[j + 1]) for i, j in _ties(ours, theirs)]
    found: list[Match] = []
    for (i, j), (our_end, their_end) in pairwise([(0, 0), *cuts, (our_edges[-1], their_edges[-1])]):
        edits = Levenshtein.editops(our_text[i:our_end], their_text[j:their_end], score_hint=64)
        for a, b, size in edits.as_matching_blocks():
            last = found[-1] if found else Match(-1, -1, 0)
            if (last.ours + last.size, last.theirs + last.size) == (i + a, j + b):
                found[-1] = last._replace(size=last.size + size)
            elif size:
                found.append(Match(i + a, j + b, size))
    return [match for match in found if match.size >= LETTERS_IN_A_MATCH]


def _ties(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[int, int]]:
    """The longest series of unique runs that are in the same order in both, as in patience diff."""
    our_runs, their_runs = _unique_runs(ours), _unique_runs(theirs)
    pairs = [(i, their_runs[run]) for run, i in our_runs.items() if run in their_runs]
    tops: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        pile = bisect_left(tops, pair[1], key=lambda top: top[1])
        before[pair] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [pair]
    series = tops[-1:]
    while series and (earlier := before[series[-1]]):
        series.append(earlier)
    return series[::-1]


def _unique_runs(words: Sequence[str]) -> dict[tuple[str, ...], int]:
    runs = list(zip(*(words[skipped:] for skipped in range(WORDS_IN_A_TIE)), strict=False))
    counts = Counter(runs)
    return {run: at for at, run in enumerate(runs) if counts[run] == 1}
