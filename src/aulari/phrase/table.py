"""The phrase table: for each source phrase, its translations with their scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import (
    Float32Array,
    Int32Array,
    Int64Array,
    Integers,
    join_starts,
    spread,
    starts_of,
)
from aulari.runtime.hashing import hash_words, mix, table_size
from aulari.runtime.kernels import inner, kernel
from aulari.text.rows import Sentences, concatenate

MAX_PHRASE = 20
ABSENT = -1

MONOTONE, SWAP, DISCONTINUOUS = range(3)
ORIENTATIONS = 3
NEXT = ORIENTATIONS
"""A pair's reordering scores: three towards the previous phrase, from here three to the next."""


class PhrasePairs(NamedTuple):
    """Source phrase i has the pairs from `first_pair[i]` to `first_pair[i + 1]`."""

    sources: Sentences
    first_pair: Int64Array
    targets: Sentences  # [pair]
    links: Int32Array  # For each word of `targets`: bit i is set if it translates source word i.
    scores: Float32Array  # [pair, feature]; probabilities are natural logarithms.
    reordering: Float32Array  # [pair, 2 * ORIENTATIONS]

    def take(self, phrases: Integers) -> "PhrasePairs":
        """These source phrases, with all their pairs."""
        sizes = self.first_pair[phrases + 1] - self.first_pair[phrases]
        rows = spread(self.first_pair[phrases], sizes)
        return self.with_rows(self.sources.take(phrases), starts_of(sizes), rows)

    def with_rows(
        self, sources: Sentences, first_pair: Int64Array, rows: Integers
    ) -> "PhrasePairs":
        targets = self.targets.take(rows)
        links = self.links[spread(self.targets.starts[rows], targets.lengths)]
        scores, reordering = self.scores.take(rows, axis=0), self.reordering.take(rows, axis=0)
        return PhrasePairs(sources, first_pair, targets, links, scores, reordering)

    def phrase_of_pair(self) -> Int64Array:
        return np.repeat(np.arange(self.sources.size), np.diff(self.first_pair))


class PhraseTable(NamedTuple):
    pairs: PhrasePairs
    slots: Int32Array  # A hash table of the source phrases' numbers.
    longest: Int32Array  # [1]: the length of the longest source phrase.


def join_pairs(parts: Sequence[PhrasePairs]) -> PhrasePairs:
    return PhrasePairs(
        sources=concatenate([part.sources for part in parts]),
        first_pair=join_starts([part.first_pair for part in parts]),
        targets=concatenate([part.targets for part in parts]),
        links=np.concatenate([part.links for part in parts]),
        scores=np.concatenate([part.scores for part in parts]),
        reordering=np.concatenate([part.reordering for part in parts]),
    )


def build_table(parts: Sequence[PhrasePairs]) -> PhraseTable:
    """Joins sets of pairs that have no source phrase in common."""
    pairs = join_pairs(parts) if parts[1:] else parts[0]
    index = np.full(table_size(pairs.sources.size), ABSENT, np.int32)
    _fill_index(pairs.sources, index)
    return PhraseTable(pairs, index, np.array([pairs.sources.lengths.max(initial=1)], np.int32))


def find_phrases(table: PhraseTable, text: Sentences) -> Int32Array:
    """The source phrase at each [position in `text.words`, length - 1], or ABSENT."""
    found = np.full((len(text.words), table.longest[0]), ABSENT, np.int32)
    _find_phrases(table.pairs.sources, table.slots, text, found)
    return found


def pairs_for(table: PhraseTable, text: Sentences) -> PhrasePairs:
    """All that could translate some part of `text`."""
    found = find_phrases(table, text)
    return table.pairs.take(np.unique(found[found != ABSENT]))


@kernel
def _fill_index(sources: Sentences, index: Int32Array) -> None:
    for phrase in range(len(sources.starts) - 1):
        at = hash_words(sources.words, sources.starts[phrase], sources.starts[phrase + 1])
        while index[at & len(index) - 1] != ABSENT:
            at += 1
        index[at & len(index) - 1] = phrase


@inner
def _is_phrase(sources: Sentences, phrase: int, words: Int32Array) -> bool:
    first = sources.starts[phrase]
    same = sources.starts[phrase + 1] - first == len(words)
    for i in range(len(words)):
        same = same and sources.words[first + i] == words[i]
    return bool(same)


@kernel
def _find_phrases(
    sources: Sentences, index: Int32Array, text: Sentences, found: Int32Array
) -> None:
    mask = len(index) - 1
    for n in range(len(text.starts) - 1):
        for start in range(text.starts[n], text.starts[n + 1]):
            hashed = 0
            for last in range(start, min(start + found.shape[1], text.starts[n + 1])):
                at = hashed = mix(hashed, text.words[last])
                words = text.words[start : last + 1]
                while index[at & mask] != ABSENT and not _is_phrase(
                    sources, index[at & mask], words
                ):
                    at += 1
                found[start, last - start] = index[at & mask]
