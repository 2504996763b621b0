"""Cutting a text where its reference is cut, at the least edit distance (Matusov et al. 2005).

The two texts are aligned whole. Cuts that keep to that alignment add no edit, so the segments'
distances sum to that of the whole, which no other cuts can beat.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from aulari.evaluate.error_rates import WER
from aulari.evaluate.measures import Settings
from aulari.evaluate.tokens import as_spoken, spaced_words
from aulari.evaluate.words import WordIds
from aulari.runtime.errors import InputError

MAX_WORDS = 400_000
"""On each side: over forty hours of speech. Time grows with the product of the two lengths."""

_NEAR = 50
"""How many words from an even share a better place for a cut is looked for."""
_SENTENCE_ENDS = frozenset(".?!…")


class _Words:
    """The words of a text as they are scored, and as they are written."""

    def __init__(self, name: str, segments: Sequence[str], settings: Settings) -> None:
        self.scored: list[str] = []
        self.written: list[str] = []
        """Where one written word is scored as two (`well-known`), it is written as those."""
        self.cuts = [0]
        unscored = ""  # A dash on its own waits for the word after it.
        for segment in segments:
            written = spaced_words(segment)
            for word, form in zip(written, settings.as_scored(written, WER), strict=True):
                parts = spaced_words(form)
                self.scored += parts
                shown = [unscored + word] if len(parts) == 1 else parts
                unscored = "" if parts else f"{unscored}{word} "
                self.written += shown
            self.cuts.append(len(self.scored))
            if len(self.scored) > MAX_WORDS:
                raise InputError(
                    f"{name} has over {MAX_WORDS:,} words, the limit for cutting a text anew. "
                    "Give a folder with a file for each recording or article."
                )

    def ending(self, cut: int) -> str:
        """The punctuation before a cut, with all the ends of a sentence as one."""
        last = self.written[cut - 1].rstrip("\"'»”’)")[-1:] if cut else ""
        return "." if last in _SENTENCE_ENDS else "" if last.isalnum() else last


def resegment(
    segments: Sequence[str], reference: Sequence[str], settings: Settings, names: tuple[str, str]
) -> list[str]:
    """The words of `segments`, in as many segments as `reference` has."""
    own, wanted = _Words(names[0], segments, settings), _Words(names[1], reference, settings)
    ids = WordIds(str.split)
    numbers = ids.numbered(wanted.scored).tolist(), ids.of_tokens(own.scored).tolist()
    matches = Levenshtein.editops(*numbers, score_hint=100).as_matching_blocks()
    match_ends = [match.a + match.size for match in matches]
    old_cuts = set(own.cuts)

    cuts = [0]
    for before, cut in pairwise(wanted.cuts[:-1]):
        # The stretch with no match that the cut falls in, or else the run of matches.
        after = min(bisect_right(match_ends, cut), len(matches) - 1)
        match = matches[after]
        if match.a < cut:
            cuts.append(match.b + cut - match.a)
            continue
        start = (match_ends[after - 1], matches[after - 1].b + matches[after - 1].size)
        start = max(start if after else (0, 0), (before, cuts[-1]))
        choices, even = _free_cuts(start, (match.a, match.b), cut)
        ending = wanted.ending(cut)
        merits = [
            (bool(ending) and own.ending(y) == ending, y in old_cuts, -abs(y - even), y)
            for y in choices
        ]
        cuts.append(max(merits)[-1])
    return [" ".join(own.written[a:b]) for a, b in pairwise([*cuts, len(own.written)])]


def _free_cuts(start: tuple[int, int], end: tuple[int, int], cut: int) -> tuple[range, float]:
    """The cuts that cost nothing between two matches, and the one that shares words out evenly.

    `start` and `end` are places in (the reference, the text), and `cut` is one in the reference.
    """
    wanted, available, taken = end[0] - start[0], end[1] - start[1], cut - start[0]
    fewest, most = sorted([taken, taken + available - wanted])
    even = start[1] + (available * taken / wanted if wanted else available)
    first, last = start[1] + max(fewest, 0), start[1] + min(most, available)
    return range(max(first, int(even) - _NEAR), min(last, int(even) + _NEAR) + 1), even


def is_whole_of(piece: str, segments: Sequence[str]) -> bool:
    """Whether `piece` is all of `segments` on one line, and not what is left of a cut-off file."""
    words = as_spoken(piece).split()
    whole: list[str] = []
    for segment in segments:
        whole += as_spoken(segment).split()
        if len(whole) > 2 * len(words):
            return False
    first = as_spoken(segments[0]).split() if segments else []
    return Levenshtein.distance(words, whole) < Levenshtein.distance(words, first)
