"""Which words of each pair have a translation on the other side, going by the other pairs."""

import unicodedata
from typing import NamedTuple

import numpy as np

from aulari.align import Alignment, align
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.curation.numbered import flags, matched, sums
from aulari.runtime.arrays import BoolArray, Float32Array, Int32Array, spread, starts_of
from aulari.runtime.hashing import distinct, pack, unpack
from aulari.text.rows import Sentences
from aulari.text.tokens import literal
from aulari.text.vocabulary import Vocabulary

_STEM_LETTERS = 5
_FOLDS = 20
_LEAST_PROBABILITY = 0.02
_ALIGNMENT = Alignment(model1_rounds=3, hmm_rounds=1)


class Coverage(NamedTuple):
    """Of one side. The arrays have a value for each of its words."""

    stems: Sentences
    is_covered: BoolArray
    chance: Float32Array
    """That an unrelated sentence, as long as the other side, would cover the word."""
    is_literal: BoolArray
    """A number or an address, which needs no lexicon."""


def stem(token: str) -> str:
    """`1,250` and `1.250` are one stem, and so are `método` and `metodo`."""
    letters = unicodedata.normalize("NFD", token[:_STEM_LETTERS])
    return literal(token) or "".join(x for x in letters if not "\u0300" <= x <= "\u036f")


def coverage(text: Bitext, stems: Vocabulary, threads: int) -> list[Coverage]:
    """An aligner links the rare words of any two sentences, so no pair may vouch for itself:
    each fold of the pairs is judged by the links of the others.
    """
    links = align(text, Vocabularies(stems, stems), _ALIGNMENT, threads)
    ends = [side.words[at] for side, at in zip(text, links.tokens(text), strict=True)]
    fold_of_link = np.repeat(np.arange(text.size) % _FOLDS, np.diff(links.starts))
    is_literal = flags(stems.words, literal)
    found = []
    for way, (side, other) in enumerate([text, text[::-1]]):
        keys, numbers = distinct(pack(ends[way], ends[1 - way]))
        order = np.argsort(keys)
        given, observed = unpack(keys[order])
        total = np.bincount(numbers)
        frequency = np.bincount(other.words, minlength=len(stems)) / max(len(other.words), 1)
        covered, chance = np.empty(len(side.words), bool), np.empty(len(side.words), np.float32)
        for fold in range(min(_FOLDS, text.size)):
            counts = total - np.bincount(numbers[fold_of_link == fold], minlength=len(total))
            table = _translations(given, observed, counts[order], len(stems))
            rows = np.arange(fold, text.size, _FOLDS)
            part, beside = side.take(rows), other.take(rows)
            at = spread(side.starts[rows], part.lengths)
            covered[at] = matched(part, beside, len(stems), table)
            rate = frequency + sums(table, frequency[table.words])
            chance[at] = -np.expm1(-rate[part.words] * np.repeat(beside.lengths, part.lengths))
        found.append(Coverage(side, covered, chance, is_literal[side.words]))
    return found


def _translations(
    given: Int32Array, observed: Int32Array, counts: np.ndarray, size: int
) -> Sentences:
    """For each word, its likely translations other than itself. `given` is in order."""
    likely = counts > _LEAST_PROBABILITY * np.bincount(given, counts, size)[given]
    likely &= given != observed
    return Sentences(observed[likely], starts_of(np.bincount(given[likely], minlength=size)))
