"""What the two engines propose for a sentence, and how far a candidate agrees with each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float32Array
from aulari.text.hypothesis import Hypothesis
from aulari.text.rows import Sentences

Tokens = tuple[str, ...]

ORDERS = 4
_LONGEST_LIST = 30
"""Of each engine's proposals, so many count in the agreement."""
_SHARPNESS = 0.5
_LEAST_SHARE = 0.85
_SLACK = 12


class Ranked(NamedTuple):
    """One engine's translations, best first. Their scores are in nats below the best."""

    scores: dict[Tokens, float]

    @classmethod
    def of(cls, hypotheses: Sequence[Hypothesis], nats: float) -> "Ranked":
        """A score of 1 is worth so many `nats`."""
        scores: dict[Tokens, float] = {}
        for tokens, score, *_ in hypotheses:
            if tokens:
                scores.setdefault(tuple(tokens), nats * (score - hypotheses[0].score))
        return cls(scores)

    def likeliest(self) -> tuple[list[Tokens], Float32Array]:
        """With their probabilities."""
        first = list(self.scores)[:_LONGEST_LIST]
        odds = np.exp(_SHARPNESS * np.array([self.scores[each] for each in first], np.float32))
        return first, odds / (odds.sum() or 1)


class Proposals(NamedTuple):
    source: Tokens
    phrase: Ranked
    neural: Ranked

    @classmethod
    def of(cls, source: Tokens, phrase: Ranked, neural: Ranked) -> "Proposals":
        whole = cls(source, phrase, neural).is_whole
        return cls(source, phrase, Ranked({x: s for x, s in neural.scores.items() if whole(x)}))

    @property
    def all(self) -> list[Tokens]:
        return list(self.phrase.scores | self.neural.scores)

    def is_whole(self, candidate: Tokens) -> bool:
        """Most features like a translation better without its hardest clause.

        The phrase-based engine has to cover every word, so nothing may have far fewer letters.
        """
        full = len("".join(next(iter(self.phrase.scores), ())))
        return len("".join(candidate)) > max(_LEAST_SHARE * full - _SLACK, 0)


def agreement(text: Sentences, chances: Float32Array) -> Float32Array:
    """[row, engine, order]: how many of its n-grams each row may expect the engine to have too.

    The first rows are the proposals, and `chances[engine, proposal]` their probabilities
    (DeNero et al. 2009).
    """
    words, row = text.words.astype(np.int64), np.repeat(np.arange(text.size), text.lengths)
    matches = np.zeros((text.size, len(chances), ORDERS), np.float32)
    ngrams, base = words, words.max(initial=0) + 1
    for order in range(ORDERS):
        kinds, ngrams = np.unique(ngrams, return_inverse=True)
        rows = row[: len(ngrams)]
        is_whole = rows == row[order:]
        cells, counts = np.unique((rows * len(kinds) + ngrams)[is_whole], return_counts=True)
        of_row, kind = np.divmod(cells, max(len(kinds), 1))
        for engine, chance in enumerate(chances):
            weights = np.append(chance, 0).take(of_row, mode="clip")
            expected = np.bincount(kind, counts * weights, len(kinds))
            shared = np.minimum(counts, expected[kind])
            matches[:, engine, order] = np.bincount(of_row, shared, text.size)
        ngrams = ngrams[:-1] * base + words[order + 1 :]
    return matches
