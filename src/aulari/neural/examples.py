"""A corpus as a network learns from it: pieces, what each target piece translates, and batches."""

from typing import NamedTuple

import numpy as np

from aulari.align import Alignment, align
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime.arrays import BoolArray, Int16Array, Int64Array, spread
from aulari.text.rows import Sentences
from aulari.text.vocabulary import RESERVED, Vocabulary, with_ends

_MOST_PADDED = 2.5
"""How many times its size a batch may be with its padding."""


class Examples(NamedTuple):
    """Every sentence has its end."""

    source: Sentences
    target: Sentences
    spans: Int16Array
    """For each target piece, the first and the last source position that it is linked to. One
    that has no link has the source's end."""

    def in_targets(self, vocabulary: int) -> BoolArray:
        """For each piece, whether any target has it."""
        found = np.zeros(vocabulary, bool)
        found[self.target.words] = True
        return found

    def take(self, rows: Int64Array) -> "Examples":
        target = self.target.take(rows)
        spans = self.spans[spread(self.target.starts[rows], target.lengths)]
        return Examples(self.source.take(rows), target, spans)


def make_examples(corpus: Bitext, names: list[str], settings: Alignment, threads: int) -> Examples:
    """The links are those of Aulari's aligner, between pieces in lower case."""
    vocabulary, lower = Vocabulary(names[len(RESERVED) :]).folded(str.lower)
    folded = Bitext(corpus.source.mapped(lower), corpus.target.mapped(lower))
    links = align(folded, Vocabularies(vocabulary, vocabulary), settings, threads)
    ended = Bitext(*map(with_ends, corpus))
    _, linked = links.tokens(ended)
    ends = np.repeat(corpus.source.lengths.astype(np.int16), ended.target.lengths)
    first, last = ends.copy(), ends
    np.minimum.at(first, linked, links.source)
    last[linked] = 0
    np.maximum.at(last, linked, links.source)
    return Examples(*ended, np.column_stack([first, last]))


def shuffled_batches(
    examples: Examples | Bitext, pieces: int, chance: np.random.Generator
) -> list[Int64Array]:
    """The rows of batches of about so many target pieces: alike in length, in random order."""
    source, target = examples.source.lengths, examples.target.lengths
    order = np.argsort(target + source / 2 + chance.uniform(0, 1, len(target)))
    batches = np.split(order, np.flatnonzero(np.diff(np.cumsum(target[order]) // pieces)) + 1)
    longer = np.maximum(source, target)
    even = [part for rows in batches for part in _without_much_padding(rows, longer, pieces)]
    return [even[n] for n in chance.permutation(len(even))]


def _without_much_padding(rows: Int64Array, lengths: Int64Array, pieces: int) -> list[Int64Array]:
    """An LSTM pads a batch to its longest sentence, so one outlier could multiply its memory."""
    if len(rows) == 1 or len(rows) * lengths[rows].max() <= _MOST_PADDED * pieces:
        return [rows]
    halves = np.array_split(rows[np.argsort(lengths[rows], kind="stable")], 2)
    return [part for half in halves for part in _without_much_padding(half, lengths, pieces)]
