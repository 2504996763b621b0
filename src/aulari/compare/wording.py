"""A campaign's words as BLEU reads them, and where each stands in the text as it was written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from aulari.evaluate import METRICS, Campaign, Settings
from aulari.evaluate.tokens import tokenizer
from aulari.runtime.arrays import Int64Array, starts_of
from aulari.runtime.threads import blocks
from aulari.text.files import LINES_IN_A_BATCH
from aulari.text.rows import Sentences, concatenate

NO_WORD = 0

_SPACE, _NO_LETTERS, _CHUNK = re.compile(r"\s*"), re.compile(r"[\W_]*"), re.compile(r"\S*")
# How many characters a word may have lost on being read: apostrophes, entities, loose accents.
_SLACK = 24


class Wording:
    """Numbers every word, also those of no reference, so that errors can be named."""

    def __init__(self, campaign: Campaign, settings: Settings) -> None:
        self.campaign, self._settings = campaign, settings
        self._tokenize = tokenizer(settings.tokenize)
        self._ids: dict[str, int] = defaultdict(count(NO_WORD + 1).__next__, {"": NO_WORD})
        batches = blocks(campaign.size, LINES_IN_A_BATCH)
        self.references = concatenate(
            [self.read(text[b.start : b.stop]) for text in campaign.references for b in batches]
        )
        """One reference after another."""

    @property
    def lengths(self) -> Int64Array:
        """The words in each sentence of the first reference."""
        return self.references.lengths[: self.campaign.size]

    def spellings(self) -> list[str]:
        """The word of each id so far."""
        return list(self._ids)

    def read(self, lines: Sequence[str]) -> Sentences:
        rows = self._cut(lines)
        ids = np.fromiter(map(self._ids.__getitem__, chain.from_iterable(rows)), np.int32)
        return Sentences(ids, starts_of(list(map(len, rows))))

    def spans(self, line: str, words: Sequence[str]) -> list[int]:
        """The start and the end in `line` of each of its `words`, in one flat list."""
        folded = line
        if self._settings.ignore_case(METRICS["bleu"]):
            folded = line.replace("İ", "I").lower()  # The one letter that would become two.
        spans, end = [], 0
        for word in words:
            start = folded.find(word, end, end + len(word) + 1)
            if start >= 0:
                end = start + len(word)
            else:
                start, end = self._search(line, folded, word, end)
            spans += [start, end]
        return spans

    def _cut(self, lines: Sequence[str]) -> list[list[str]]:
        return list(map(self._tokenize, self._settings.as_scored(lines, METRICS["bleu"])))

    def _search(self, line: str, folded: str, word: str, at: int) -> tuple[int, int]:
        """The span of a word that comes after a gap, or that is not written as it is read."""
        first, letter = _past(_SPACE, line, at), _past(_NO_LETTERS, line, at)
        if first == len(line):
            return first, first
        if (start := folded.find(word, first, letter + len(word))) >= 0:
            return start, start + len(word)
        for start in dict.fromkeys([letter, first]):
            for end in range(start + max(len(word) - 2, 1), start + len(word) + _SLACK):
                if self._cut([line[start:end]]) == [[word]]:
                    return start, min(end, len(line))
        if (start := folded.find(word, first, first + len(word) + _SLACK)) >= 0:
            return start, start + len(word)
        return first, _past(_CHUNK, line, first)


def lines_at(text: Sequence[str], rows: Int64Array) -> list[str]:
    """The lines at rising `rows`, from one slice unless that would be mostly others."""
    first, last = int(rows[0]), int(rows[-1])
    if last - first > 4 * len(rows):
        return [text[row] for row in rows.tolist()]
    return list(map(text[first : last + 1].__getitem__, (rows - first).tolist()))


def _past(pattern: re.Pattern[str], line: str, at: int) -> int:
    match = pattern.match(line, at)
    return match.end() if match else at
