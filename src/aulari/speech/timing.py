"""Giving a written text the times of the words that were heard."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.speech.audio import Recording
from aulari.speech.matching import Match, match_letters
from aulari.speech.spelling import sounds
from aulari.speech.words import is_spaced
from aulari.subtitles import Word
from aulari.subtitles.markup import escape, split_words
from aulari.subtitles.writing import clock

LEAST_SHARE_MATCHED = 0.2
"""Of the letters of the longer of the two."""
PAUSE = 0.25
"""In seconds. No word is timed across one."""
LETTERS_A_SECOND = 12
SPARE_LETTERS = 20
"""Between two matches, one side may have twice the other's letters and these, and be no more."""
LETTERS_TO_REPORT = 100
INSIDE = 0.25
"""Positions are counted in letters. A word starts and ends this far within its own."""

_CHARACTER = regex.compile(r"[\p{Ps}\p{Pi}]*(?:[\p{Latin}\d]+|\X)[^\p{L}\p{N}\p{Ps}\p{Pi}]*")


class WrongTextError(InputError):
    """A text is not what is said in a recording."""


def time_words(text: str, heard: Sequence[Word], language: str, recording: Recording) -> list[Word]:
    """Every word of `text` as it is written, timed by what was `heard`."""
    written, speech = list(written_words(text, language)), _Speech(heard)
    letters = [sounds(word.text) for word in written]
    edges = np.array([0, *accumulate(map(len, letters))])
    matches = match_letters(letters, speech.letters)
    matched = sum(match.size for match in matches)
    if not matched or matched < LEAST_SHARE_MATCHED * max(edges[-1], speech.length):
        raise WrongTextError(
            f"The text is not a transcript of {recording.path}: too little of it matches what is "
            f"said, taken as {language}. Check the text and --from."
        )

    ends = Match(0, 0, 0), *matches, Match(edges[-1], speech.length, 0)
    ours, theirs = np.array(list(_corners(ends))).T
    positions = np.interp(np.stack([edges[:-1] + INSIDE, edges[1:] - INSIDE]), ours, theirs)
    times = speech.times(positions)
    for before, after in pairwise(ends):
        start, end = before.theirs + before.size, after.theirs
        first, last = before.ours + before.size, after.ours
        opens, closes = speech.seconds(start - INSIDE), speech.seconds(end + INSIDE)
        if _is_more(last - first, end - start):
            # Whisper missed these words, or nobody says them: they share the time that there is.
            need = (last - first) / LETTERS_A_SECOND
            opens = opens if before.size else max(closes - need, 0)
            closes = closes if after.size else min(opens + need, recording.seconds or np.inf)
            at = slice(np.searchsorted(edges, first), np.searchsorted(edges, last, "right") - 1)
            times[:, at] = np.interp(
                [edges[:-1][at], edges[1:][at]], [first, last], [opens, closes]
            )
        if abs((last - first) - (end - start)) > LETTERS_TO_REPORT + min(last - first, end - start):
            trouble = (
                "has words that were not heard"
                if last - first > end - start
                else "leaves out speech"
            )
            warn(
                f"{recording.path}: the text {trouble} between {clock(opens)} and {clock(closes)}."
            )
    return [
        Word(word.markup, start, max(start, end), word.joint)
        for word, start, end in zip(written, *times.tolist(), strict=True)
    ]


class _Speech:
    """The letters that were heard, and their times."""

    def __init__(self, heard: Sequence[Word]) -> None:
        words = [word for word in heard if sounds(word.text)]
        self.letters = [sounds(word.text) for word in words]
        edges = np.array([0, *accumulate(map(len, self.letters))])
        self.length = int(edges[-1])
        self._positions = np.stack([edges[:-1] + INSIDE, edges[1:] - INSIDE], axis=1).ravel()
        self._seconds = np.array([time for word in words for time in (word.start, word.end)], float)
        follows_pause = self._seconds[2::2] - self._seconds[1:-1:2] >= PAUSE
        self._pauses = np.array([0, *edges[1:-1][follows_pause], self.length])

    def seconds(self, position: float) -> float:
        return float(np.interp(position, self._positions, self._seconds))

    def times(self, spans: NDArray[np.float64]) -> NDArray[np.float64]:
        """From (2, words) positions. Each word stays between the pauses around its middle."""
        after = np.searchsorted(self._pauses, spans.mean(axis=0)).clip(1, len(self._pauses) - 1)
        within = spans.clip(self._pauses[after - 1] + INSIDE, self._pauses[after] - INSIDE)
        return np.asarray(np.interp(within, self._positions, self._seconds))


def written_words(text: str, language: str) -> Iterator[Word]:
    """In a language without spaces, each character is one."""
    for _, markup in split_words(escape(text)):
        word = Word(markup)
        parts = [] if is_spaced(language) else _CHARACTER.findall(word.text)
        if parts[1:] and "".join(parts) == word.text:
            yield from (Word(escape(part), joint="" if n else " ") for n, part in enumerate(parts))
        else:
            yield word


def _corners(matches: Sequence[Match]) -> Iterator[tuple[float, float]]:
    """Points of the line from our positions to theirs."""
    for before, after in pairwise(matches):
        first, start = before.ours + before.size, before.theirs + before.size
        if before.size:
            yield from [
                (before.ours + INSIDE, before.theirs + INSIDE),
                (first - INSIDE, start - INSIDE),
            ]
        # Where the text leaves speech out, the words beside the hole stay with their neighbours.
        letters = after.ours - first
        is_hole = _is_more(after.theirs - start, letters)
        if not before.size:
            yield 0, after.theirs - letters if is_hole else 0
        if not after.size:
            yield after.ours, start + letters if is_hole else after.theirs


def _is_more(letters: int, others: int) -> bool:
    return letters > 2 * others + SPARE_LETTERS
