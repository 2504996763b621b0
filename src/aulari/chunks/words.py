"""How well one word translates another: by their links in the corpus, or as cognates."""

import unicodedata
from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime.arrays import Float32Array, Int32Array, Int64Array, starts_of
from aulari.runtime.hashing import pack, unpack
from aulari.runtime.kernels import inner
from aulari.text.rows import Sentences
from aulari.text.vocabulary import Vocabulary, number

LETTERS = 10
"""Cognates are compared by so many first letters, since their endings differ."""

_STEM = 5  # Words are counted by their first letters, so that rare forms share their evidence.
_DISCOUNT = 0.5  # A link that is made once may well be wrong.
_SHORTEST_COGNATE = 4
_LEAST_LIKENESS = 0.7


class Words(NamedTuple):
    """One language's words."""

    stem: Int32Array  # [word]
    letters: Sentences  # [word]: without accents and signs.
    weight: Float32Array  # [word]: from 0 to 1, how surely it has one translation to look for.


class Dictionary(NamedTuple):
    """Source stem i is linked to `targets[starts[i]:starts[i + 1]]`, which are sorted."""

    source: Words
    target: Words
    starts: Int64Array
    targets: Int32Array
    fit: Float32Array  # [pair, side]: from 0 to 1, beside that side's likeliest translation.


def build_dictionary(corpus: Bitext, vocabularies: Vocabularies, links: Links) -> Dictionary:
    stem_of = [vocabulary.folded(lambda word: word[:_STEM])[1] for vocabulary in vocabularies]
    texts = [stems[text.words] for stems, text in zip(stem_of, corpus, strict=True)]
    ends = (text[tokens] for text, tokens in zip(texts, links.tokens(corpus), strict=True))
    keys, times = np.unique(pack(*ends), return_counts=True)
    stems, counts = unpack(keys), times - _DISCOUNT
    sides, fits = [], []
    for side, vocabulary in enumerate(vocabularies):
        likeliest = np.zeros(len(vocabulary))
        np.maximum.at(likeliest, stems[side], counts)
        fits.append(np.sqrt(counts / likeliest[stems[side]]))
        frequency = np.bincount(texts[side], minlength=len(vocabulary))
        # Nothing is known of a rare word, except that it is likely to matter.
        weight = np.minimum((likeliest + 1) / (frequency + 1), 1).astype(np.float32)
        sides.append(Words(stem_of[side], _letters(vocabulary), weight[stem_of[side]]))
    starts = starts_of(np.bincount(stems[0], minlength=len(vocabularies.source)))
    return Dictionary(sides[0], sides[1], starts, stems[1], np.stack(fits, 1, dtype=np.float32))


def _letters(vocabulary: Vocabulary) -> Sentences:
    plain = (filter(str.isalnum, unicodedata.normalize("NFD", word)) for word in vocabulary.words)
    return number([list(letters)[:LETTERS] for letters in plain], ord)


@inner
def fit_of(
    dictionary: Dictionary, source: int, target: int, row: Int32Array
) -> tuple[float, float]:
    """How well each of two words is translated by the other. `row` is room for LETTERS numbers."""
    alike = _likeness(dictionary.source.letters, source, dictionary.target.letters, target, row)
    stem, wanted = dictionary.source.stem[source], dictionary.target.stem[target]
    low, high = dictionary.starts[stem], dictionary.starts[stem + 1]
    while low < high:
        middle = (low + high) // 2
        if dictionary.targets[middle] == wanted:
            return max(dictionary.fit[middle, 0], alike), max(dictionary.fit[middle, 1], alike)
        low, high = (middle + 1, high) if dictionary.targets[middle] < wanted else (low, middle)
    return alike, alike


@inner
def _likeness(ones: Sentences, one: int, others: Sentences, other: int, row: Int32Array) -> float:
    """The longest common subsequence over the longer word (Melamed 1999), or 0 if that is low."""
    a = ones.words[ones.starts[one] : ones.starts[one + 1]]
    b = others.words[others.starts[other] : others.starts[other + 1]]
    longer = max(len(a), len(b))
    if min(len(a), len(b)) < max(_SHORTEST_COGNATE, _LEAST_LIKENESS * longer):
        return 0.0
    for j in range(len(b)):
        row[j] = 0
    for letter in a:
        diagonal = left = 0
        for j in range(len(b)):
            left = max(left, row[j], diagonal + (letter == b[j]))
            diagonal, row[j] = row[j], left
    likeness: float = row[len(b) - 1] / longer
    return likeness if likeness >= _LEAST_LIKENESS else 0.0
