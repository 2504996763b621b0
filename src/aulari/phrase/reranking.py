"""Choosing among the decoder's best translations, with models that the search cannot use."""

from typing import NamedTuple

import numpy as np

from aulari.lm import Automaton
from aulari.lm.automaton import score_words, sum_by_sentence
from aulari.lm.lstm import LstmLanguageModel
from aulari.lm.lstm import score_words as score_with_lstm
from aulari.lm.mixture import mix
from aulari.phrase.decoder import Decoded
from aulari.phrase.link_model import Linked, LinkModel
from aulari.phrase.wording import Spelt
from aulari.runtime.arrays import Float32Array, Int64Array

FEATURES = ("language model of words", "words", "unknown words", "loose affixes", "link model")


class Mixture(NamedTuple):
    network: LstmLanguageModel
    weight: Float32Array  # [1]: the network's share.


class Reranker(NamedTuple):
    """It adds its weighted FEATURES to the decoder's score."""

    ngrams: Automaton
    mixture: Mixture | None
    links: LinkModel | None
    weights: Float32Array

    def features(self, decoded: Decoded, words: Spelt, loose: Int64Array) -> Float32Array:
        """[translation, FEATURES]"""
        text = words.in_vocabulary()
        scores = score_words(self.ngrams, text)
        if self.mixture:
            network, weight = self.mixture
            scores = mix(score_with_lstm(network, text), scores, float(weight[0]))
        unknown = text.tally(words.text.words >= words.known)
        columns = (
            sum_by_sentence(scores, text),
            -text.lengths,
            -unknown,
            -loose,
            self._link_scores(decoded),
        )
        return np.stack(columns, axis=1, dtype=np.float32)

    def _link_scores(self, decoded: Decoded) -> Float32Array:
        if not self.links:
            return np.zeros(decoded.text.size, np.float32)
        source, starts = decoded.source.words, decoded.source.starts[decoded.paths.sentence]
        symbols = self.links.classes.symbols(
            Linked(decoded.text, source, starts, decoded.links()[0])
        )
        return sum_by_sentence(score_words(self.links.ngrams, symbols), symbols)
