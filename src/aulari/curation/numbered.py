"""Parallel text as numbers that both sides share, so that equal words have equal numbers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from aulari.corpus.arrays import Bitext
from aulari.corpus.files import ParallelText
from aulari.runtime.arrays import BoolArray, Int64Array, Integers, starts_of
from aulari.runtime.kernels import kernel
from aulari.text.rows import Sentences
from aulari.text.tokens import bare
from aulari.text.vocabulary import Vocabulary, encode_tokens, encode_words, expand


class Numbered(NamedTuple):
    words: Bitext
    """What stands between spaces, as positions in `spellings`."""
    spellings: list[str]
    tokens: Bitext
    """Without case and joiners, as ids of `vocabulary`."""
    vocabulary: Vocabulary

    def take(self, rows: Integers) -> "Numbered":
        return self._replace(words=take(self.words, rows), tokens=take(self.tokens, rows))

    def without_signs(self) -> Bitext:
        """The tokens that have a letter or a digit."""
        is_word = flags(self.vocabulary.words, lambda token: any(map(str.isalnum, token)))
        return Bitext(*(only(side, is_word[side.words]) for side in self.tokens))


def numbered(texts: Sequence[ParallelText], *, tokenized: bool) -> list[Numbered]:
    """Each of `texts`, all with the same spellings and vocabulary."""
    sides = [lines for text in texts for lines in text]
    words, spellings = encode_words([line for side in sides for line in side], tokenized=tokenized)
    cased = Vocabulary()
    tokens_of = encode_tokens(spellings, cased, tokenized=tokenized)
    vocabulary, folded = cased.folded(lambda token: bare(token).lower())
    tokens_of = tokens_of.mapped(folded)
    starts = starts_of(list(map(len, sides))).tolist()
    parts = (words.part(range(starts[i], starts[i + 1])) for i in range(len(sides)))
    return [
        Numbered(both, spellings, Bitext(*(expand(side, tokens_of) for side in both)), vocabulary)
        for both in map(Bitext, parts, parts)
    ]


def take(text: Bitext, rows: Integers) -> Bitext:
    return Bitext(text.source.take(rows), text.target.take(rows))


def only(side: Sentences, kept: BoolArray) -> Sentences:
    """The rows without the words whose flag is not set."""
    return Sentences(side.words[kept], starts_of(kept)[side.starts])


def sums(side: Sentences, values: np.ndarray) -> np.ndarray:
    """For each row, the sum of its words' values."""
    totals = np.zeros(side.size)
    filled = side.lengths > 0
    totals[filled] = np.add.reduceat(values, side.starts[:-1][filled])
    return totals


def flags(words: Sequence[str], test: Callable[[str], object]) -> BoolArray:
    return np.fromiter(map(bool, map(test, words)), bool, len(words))


def matched(
    side: Sentences, other: Sentences, size: int, translations: Sentences | None = None
) -> BoolArray:
    """For each word of `side`, whether it, or a translation of it, is in the row of `other`.

    Ids are below `size`. Row w of `translations` holds those of word w.
    """
    if translations is None:
        translations = Sentences(np.zeros(0, np.int32), np.zeros(size + 1, np.int64))
    found = np.empty(len(side.words), bool)
    _match(side, other, translations, np.full(size, -1), found)
    return found


@kernel
def _match(
    side: Sentences,
    other: Sentences,
    translations: Sentences,
    last_row: Int64Array,
    found: BoolArray,
) -> None:
    for row in range(len(side.starts) - 1):
        for j in range(other.starts[row], other.starts[row + 1]):
            last_row[other.words[j]] = row
        for i in range(side.starts[row], side.starts[row + 1]):
            word = side.words[i]
            found[i] = last_row[word] == row
            for k in range(translations.starts[word], translations.starts[word + 1]):
                found[i] |= last_row[translations.words[k]] == row
