"""A phrase-based model with the phrases and n-grams of corrections, for as long as it runs.

The latest corrections form a small layer, which is studied afresh after each one and counts most.
Older ones form up to two more, each studied again only when enough have come. All follow from the
list of corrections alone, so taking one back leaves no trace.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from aulari.lm import KneserNey, Ngrams, build_automaton, estimate
from aulari.phrase.growing import grown, with_own_vocabularies
from aulari.phrase.lesson import study
from aulari.phrase.mixing import ADDED, Mixing, mix
from aulari.phrase.model import PhraseModel
from aulari.phrase.recent import Recent
from aulari.phrase.table import PhraseTable, build_table, pairs_for
from aulari.phrase.word_counts import Avoided, Columns, Dictionary
from aulari.runtime.arrays import Int32Array
from aulari.text.rows import Sentences
from aulari.text.vocabulary import UNKNOWN

Corrections = Sequence[tuple[Sequence[str], Sequence[str]]]
"""The tokens of sources and of their right translations, the latest last."""

MOST_CORRECTIONS = 10_000
"""Phrases and n-grams come from about so many of the latest."""
_STEP = 16
"""The latest layer has from once to twice this many."""
_LONG_STEP = 256
"""And the one before it, of this."""
_NEVER = -30.0


class _Trust(NamedTuple):
    """In a layer. Weights are in units of those of the model's own language models."""

    mixing: Mixing
    added: tuple[float, ...]  # The weights of the ADDED features.
    share: float  # Of its n-grams, where the model's have 1.


_OLDEST = _Trust(Mixing(2.0, 0.3), (0.05, 0.0, 0.15, 0.0, 0.05), 0.3)
_OLDER = _Trust(Mixing(2.0, 0.3), (0.05, 0.05, -0.1, 0.25, 0.3), 0.4)
_LATEST = _Trust(Mixing(1.0, 0.1), (0.1, 0.25, -0.33, 0.4, 0.1), 0.35)
_NGRAMS = KneserNey(order=4)
_NGRAM_WEIGHT = 0.87
_FOR_A_WORD = 0.57
"""Every word gains from the memory, and this takes that back."""


class _Layer(NamedTuple):
    text: Corrections
    table: PhraseTable
    dictionary: Dictionary
    avoided: Avoided
    ngrams: Ngrams
    words: Int32Array  # The model's id of each word of `ngrams`.
    spellings: Counter[str]
    trust: _Trust


class PhraseMemory:
    """It takes over what it can from an `earlier` one, which is of no use after that."""

    def __init__(
        self,
        base: PhraseModel,
        corrections: Corrections,
        threads: int,
        earlier: "PhraseMemory | None" = None,
    ) -> None:
        pairs = base.decoder.table.pairs
        self._dictionary: Dictionary = earlier._dictionary if earlier else Dictionary.of(pairs)
        self._columns: Columns = earlier._columns if earlier else Columns.of(pairs)
        parts = _in_layers(corrections)
        self._layers: list[_Layer] = []
        for layer, (text, trust) in zip(earlier._layers if earlier else [], parts, strict=False):
            if (layer.text, layer.trust) != (text, trust):
                break
            self._layers.append(layer)
        model = earlier._grown if earlier and self._layers else with_own_vocabularies(base)
        for text, trust in parts[len(self._layers) :]:
            self._layers.append(self._layer(model, text, trust, threads))
        self.dictionaries = [self._dictionary, *(layer.dictionary for layer in self._layers)]
        self._grown: PhraseModel = grown(model)
        self.model = self._with_ngrams(self._grown)
        self.spellings = _agreed(sum((layer.spellings for layer in self._layers), Counter()))

    def model_for(self, text: Sentences) -> PhraseModel:
        """Its table has only what could translate `text`."""
        decoder, columns = self.model.decoder, self._columns
        pairs, weights = pairs_for(decoder.table, text), decoder.weights.table
        for layer in self._layers:
            pairs = mix(
                pairs, columns, pairs_for(layer.table, text), layer.avoided, layer.trust.mixing
            )
            columns = columns.with_more(len(ADDED))
            weights = np.append(weights, self._unit * np.array(layer.trust.added, np.float32))
        decoder = decoder._replace(
            table=build_table([pairs]), weights=decoder.weights._replace(table=weights)
        )
        return replace(self.model, decoder=decoder)

    def _layer(self, model: PhraseModel, text: Corrections, trust: _Trust, threads: int) -> _Layer:
        known = [self._dictionary, *(layer.dictionary for layer in self._layers)]
        sides = [source for source, _ in text], [target for _, target in text]
        pairs, target, words, spellings = study(model, sides, known, threads)
        ngrams = estimate(target, len(words), _NGRAMS)
        ngrams.all.log_prob[UNKNOWN] = _NEVER
        table, dictionary = build_table([pairs]), Dictionary.of(pairs)
        avoided = Avoided.of(self._dictionary, dictionary)
        return _Layer(text, table, dictionary, avoided, ngrams, words, spellings, trust)

    def _with_ngrams(self, model: PhraseModel) -> PhraseModel:
        weights = np.maximum(model.decoder.weights.language_models, 1e-4)
        weights[len(weights) - len(model.factors) :] = 0
        self._unit = weights.sum()
        symbols = np.zeros((len(self._layers), model.decoder.models.unigrams.shape[1]), np.int32)
        for row, layer in zip(symbols, self._layers, strict=True):
            row[layer.words] = np.arange(len(layer.words))
        recent = Recent(
            build_automaton([layer.ngrams for layer in self._layers], list(symbols)),
            np.array([*weights / self._unit, *(x.trust.share for x in self._layers)], np.float32),
            np.float32(_NGRAM_WEIGHT * self._unit),
        )
        own = model.decoder.weights
        own = own._replace(words=own.words + np.float32(_FOR_A_WORD * self._unit))
        return replace(model, decoder=model.decoder._replace(weights=own, recent=recent))


def _in_layers(corrections: Corrections) -> list[tuple[Corrections, _Trust]]:
    settled = max(len(corrections) // _STEP - 1, 0) * _STEP
    old = max(settled // _LONG_STEP - 1, 0) * _LONG_STEP
    parts = [
        (corrections[max(old - MOST_CORRECTIONS, 0) : old], _OLDEST),
        (corrections[old:settled], _OLDER),
        (corrections[settled:], _LATEST),
    ]
    return [(text, trust) for text, trust in parts if text]


def _agreed(spellings: Counter[str]) -> dict[str, str]:
    """By their lower case, those of the words that were always written one way."""
    forms = Counter(map(str.lower, spellings))
    return {form.lower(): form for form in spellings if forms[form.lower()] == 1}
