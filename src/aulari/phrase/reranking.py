"""Choosing among the decoder's best translations, with models that the search cannot use."""

from typing import NamedTuple

import numpy as np

from aulari.lm import Automaton, lstm
from aulari.lm.automaton import score_words
from aulari.lm.mixture import mix
from aulari.phrase.wording import Spelt
from aulari.runtime.arrays import Float32Array, Int64Array, starts_of

FEATURES = ("language model of words", "words", "unknown words", "loose affixes")


class Mixture(NamedTuple):
    network: lstm.LstmLanguageModel
    weight: Float32Array  # [1]: the network's share.


class Reranker(NamedTuple):
    ngrams: Automaton
    mixture: Mixture | None
    weights: Float32Array
    """Of the decoder's features, and then of FEATURES."""

    def features(self, words: Spelt, loose: Int64Array) -> Float32Array:
        """[translation, FEATURES]"""
        text = words.in_vocabulary()
        scores = score_words(self.ngrams, text)
        if self.mixture:
            network, weight = self.mixture
            scores = mix(lstm.score_words(network, text), scores, float(weight[0]))
        firsts = text.starts[:-1] + np.arange(text.size)
        unknown = text.tally(words.text.words >= words.known)
        columns = np.add.reduceat(scores, firsts), -text.lengths, -unknown, -loose
        return np.stack(columns, axis=1, dtype=np.float32)
