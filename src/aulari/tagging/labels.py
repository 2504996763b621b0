"""One tag or lemma for each word of a vocabulary, from an analyser or from tagged text."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Int32Array, UInt8Array
from aulari.tagging.examples import Token
from aulari.tagging.lemmas import commonest
from aulari.text.tokens import JOINER, bare
from aulari.text.vocabulary import RESERVED, Vocabulary

_LONGEST_ENDING = 5


class Labels(NamedTuple):
    of_word: Int32Array
    """[word]: an id in `Vocabulary.from_array(names)`. A reserved id maps to itself."""
    names: UInt8Array

    @classmethod
    def of(cls, labels: Iterable[str]) -> "Labels":
        """From the label of each word that is not reserved."""
        names = Vocabulary()
        ids = chain(range(len(RESERVED)), map(names.add, labels))
        return cls(np.fromiter(ids, np.int32), names.to_array())


def full_tag(tag: str, case: str) -> str:
    return f"{tag}:{case}" if case else tag


def word_tags(words: Sequence[str], tokens: Iterable[Token], *, cases: bool) -> Labels:
    """Each word's commonest tag. One that no token spells goes by the words that end as it does."""
    known = commonest(
        (token.form.lower(), full_tag(token.tag, token.case if cases else ""))
        for token in tokens
        if token.tag
    )
    by_ending = commonest((end, tag) for word, tag in known.items() for end in _endings(word))

    def tag_of(word: str) -> str:
        return known.get(word) or next(filter(None, map(by_ending.get, _endings(word))), "X")

    return Labels.of(tag_of(bare(word).lower()) for word in words)


def word_lemmas(words: Sequence[str], tokens: Iterable[Token]) -> Labels:
    """Each word's commonest lemma. Punctuation, and a word that no token spells, is its own."""
    known = commonest((token.form.lower(), token.lemma) for token in tokens if token.lemma)
    return Labels.of(
        word if JOINER in word else known.get(word.lower(), word.lower()) for word in words
    )


def _endings(word: str) -> list[str]:
    """From the longest to the empty one."""
    return [word[start:] for start in range(max(len(word) - _LONGEST_ENDING, 0), len(word) + 1)]
