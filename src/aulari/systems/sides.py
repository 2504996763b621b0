"""The two sides of a training text as ids: in words, and the target's in morphs."""

from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.morphs import Morphs
from aulari.morphs.generation import Generator
from aulari.morphs.units import units_of
from aulari.phrase.casing import Written, fold_case
from aulari.runtime import progress
from aulari.runtime.arrays import Int32Array, Int64Array, starts_of
from aulari.runtime.errors import InputError
from aulari.runtime.hashing import distinct, pack
from aulari.systems.data import TrainingText
from aulari.text.rows import Sentences, concatenate
from aulari.text.vocabulary import Vocabulary, encode, expand, number


class Side(NamedTuple):
    """One language's text: in lower case, unless it came tokenised, and as it was written."""

    text: Sentences
    vocabulary: Vocabulary
    cased: Sentences
    spellings: Vocabulary

    def written(self) -> Written:
        _, lower = self.spellings.folded(str.lower)
        return fold_case(self.cased, self.spellings.words, lower)

    def counts(self) -> Int64Array:
        return np.bincount(self.text.words, minlength=len(self.vocabulary))


class Cut(NamedTuple):
    """A side whose words have been cut into morphs."""

    side: Side
    word_of: Int32Array  # [token of `side`]: its word's position in the text of words.
    generator: Generator

    def merged(self, links: Links, words: Sentences) -> Links:
        """Links to morphs as links to their words."""
        sentence = np.repeat(np.arange(len(links.starts) - 1), np.diff(links.starts))
        word = self.word_of[self.side.text.starts[sentence] + links.target] - words.starts[sentence]
        _, numbers = distinct(pack(sentence, word << 16 | links.source))
        kept = np.flatnonzero(
            np.diff(np.maximum.accumulate(numbers), prepend=-1)
        )  # The first of each.
        starts = starts_of(np.bincount(sentence[kept], minlength=len(links.starts) - 1))
        return Links(links.source[kept], word[kept].astype(np.int16), starts)


def encode_sides(text: TrainingText, longest: int, *, tokenized: bool) -> tuple[Side, Side]:
    """The target side has the monolingual text after the corpus."""
    spellings = Vocabulary(), Vocabulary()
    source, target = (
        encode(lines, v, tokenized=tokenized)
        for lines, v in zip(text.train, spellings, strict=True)
    )
    fits = np.maximum(source.lengths, target.lengths) <= longest
    if not fits.all():
        if not fits.any():
            raise InputError(
                f"Every pair has over {longest:,} tokens. Put one sentence on each line."
            )
        progress.remark(f"Dropped {np.sum(~fits):,} more overlong pairs")
        source, target = source.take(np.flatnonzero(fits)), target.take(np.flatnonzero(fits))
    target = concatenate([target, encode(text.mono, spellings[1], tokenized=tokenized)])
    return _side(source, spellings[0], tokenized), _side(target, spellings[1], tokenized)


def cut_side(words: Side, analyses: dict[str, Morphs], *, tokenized: bool) -> Cut:
    """`analyses` has the morphs of words in lower case. Any other word stays whole."""
    spellings = Vocabulary()
    rows = [
        units_of(word, morphs) if (morphs := analyses.get(word.lower())) else [word]
        for word in words.spellings.words
    ]
    units = number(rows, spellings.add)
    lengths = units.lengths[words.cased.words]
    word_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    counts = dict(zip(words.vocabulary.words, words.counts().tolist(), strict=True))
    uses = [counts.get(word, 1) for word in analyses]
    generator = Generator.learn(list(analyses), list(analyses.values()), uses)
    return Cut(_side(expand(words.cased, units), spellings, tokenized), word_of, generator)


def _side(cased: Sentences, spellings: Vocabulary, tokenized: bool) -> Side:
    if tokenized:
        return Side(cased, spellings, cased, spellings)
    vocabulary, lower = spellings.folded(str.lower)
    return Side(cased.mapped(lower), vocabulary, cased, spellings)
