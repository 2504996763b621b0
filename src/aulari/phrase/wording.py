"""The decoder's output as words, whether it translates into words or into morphs."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aulari.morphs.generation import Generator
from aulari.morphs.units import group, kinds_of, word_of
from aulari.runtime.arrays import Int32Array, Int64Array, UInt8Array, starts_of
from aulari.runtime.hashing import distinct, hash_runs
from aulari.text.hypothesis import Hypothesis
from aulari.text.rows import Sentences
from aulari.text.vocabulary import UNKNOWN, Vocabulary, number


class Spelt(NamedTuple):
    """Text in a vocabulary of `known` words. Higher ids are `others`, in their order."""

    text: Sentences
    known: int
    others: list[str]

    def in_vocabulary(self) -> Sentences:
        words = self.text.words
        return Sentences(np.where(words < self.known, words, UNKNOWN), self.text.starts)


class Morphology:
    """How the decoder's `units` make `words`, of which the training text had these."""

    def __init__(self, units: Vocabulary, words: Vocabulary, generator: Generator) -> None:
        self.units, self.words, self.generator = units, words, generator

    def spelt(self, units: Spelt) -> tuple[Spelt, Int64Array]:
        """The words of each sentence, and how many loose affixes it has lost."""
        text = units.text
        is_kept, begins = group(text, np.concatenate([self._kinds, kinds_of(units.others)]))
        runs = Sentences(text.words[is_kept], np.flatnonzero(np.append(begins[is_kept], True)))
        examples, numbers = distinct_rows(runs)
        spellings, new = self.units.words + units.others, Vocabulary()
        reserved = len(new)
        words = [word_of([spellings[unit] for unit in row], self.generator) for row in examples]
        ids = [
            self.words.id_of(word) or len(self.words) + new.add(word) - reserved for word in words
        ]
        worded = Sentences(np.array(ids, np.int32)[numbers], starts_of(begins)[text.starts])
        loose = text.tally(~is_kept)
        return Spelt(worded, len(self.words), new.words[reserved:]), loose

    def joined(self, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """From hypotheses in units, which may have capitals, to those in words."""
        seen = Vocabulary()
        text = number([hypothesis.tokens for hypothesis in hypotheses], seen.add)
        is_kept, begins = (flags.tolist() for flags in group(text, kinds_of(seen.words)))
        joined = []
        for hypothesis, (start, end) in zip(
            hypotheses, pairwise(text.starts.tolist()), strict=True
        ):
            words: list[list[str]] = []
            places = {}
            for j, at in enumerate(range(start, end)):
                words += [[]] * begins[at]
                if is_kept[at]:
                    words[-1].append(hypothesis.tokens[j])
                    places[j] = len(words) - 1
            links = dict.fromkeys((i, places[j]) for i, j in hypothesis.links if j in places)
            tokens = [word_of(units, self.generator) for units in words]
            joined.append(hypothesis._replace(tokens=tokens, links=list(links)))
        return joined

    @cached_property
    def _kinds(self) -> UInt8Array:
        return kinds_of(self.units.words)


def distinct_rows(rows: Sentences) -> tuple[list[list[int]], Int32Array]:
    """The distinct rows, and which of them each row is."""
    keys, numbers = distinct(hash_runs(rows.words, rows.starts[:-1], rows.starts[1:]))
    examples = np.empty(len(keys), np.int64)
    examples[numbers] = np.arange(rows.size)
    return rows.take(examples).rows(), numbers
