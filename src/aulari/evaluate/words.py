"""The tokens of sentences as numbers, so that NumPy and kernels can compare them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, count, repeat

import numpy as np

from aulari.evaluate.ngrams import UNKNOWN
from aulari.evaluate.tokens import Tokenizer
from aulari.runtime.arrays import Int32Array, starts_of
from aulari.text.rows import Sentences


class WordIds:
    """Numbers the tokens of references. Any other token is UNKNOWN, and matches nothing."""

    def __init__(self, tokenize: Tokenizer) -> None:
        self._tokenize = tokenize
        self._ids: dict[str, int] = defaultdict(count(UNKNOWN + 1).__next__)

    def of_references(self, sentences: Iterable[str]) -> Sentences:
        return self._rows(sentences, self.numbered)

    def of_hypotheses(self, sentences: Iterable[str]) -> Sentences:
        return self._rows(sentences, self.of_tokens)

    def of_tokens(self, tokens: Iterable[str]) -> Int32Array:
        return np.fromiter(map(self._ids.get, tokens, repeat(UNKNOWN)), np.int32)

    def numbered(self, tokens: Iterable[str]) -> Int32Array:
        return np.fromiter(map(self._ids.__getitem__, tokens), np.int32)

    def _rows(
        self, sentences: Iterable[str], ids: Callable[[Iterable[str]], Int32Array]
    ) -> Sentences:
        rows = list(map(self._tokenize, sentences))
        return Sentences(ids(chain.from_iterable(rows)), starts_of(list(map(len, rows))))
