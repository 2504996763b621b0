"""What is known of a candidate, whichever engine made it, short of asking the networks."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from aulari.hybrid.proposals import ORDERS, Proposals, Tokens, agreement
from aulari.lm.automaton import score_words, sum_by_sentence
from aulari.phrase import PhraseEngine, PhraseModel
from aulari.phrase.cutting import cut_into_units
from aulari.runtime.arrays import Float32Array, Int32Array
from aulari.text.rows import Sentences
from aulari.text.vocabulary import UNKNOWN, Vocabulary, expand, number

FORWARD, BACKWARD, WORDS = range(3)

STARTING_WEIGHTS = {
    "Forward": 0.4,
    "Backward": 0.2,
    "Words": 0.1,
    "DirectLexical": 0.2,
    "InverseLexical": 0.3,
    "InventedWords": -0.3,
    "CopiedWords": -0.1,
    "PhraseScore": 0.1,
    "FromPhrases": 0.1,
    "FromNetwork": 0.05,
    **{f"PhraseAgreement{n + 1}": 0.3 for n in range(ORDERS)},
    **{f"NeuralAgreement{n + 1}": 0.15 for n in range(ORDERS)},
}
_FOR_THE_LANGUAGE_MODELS = 0.25

_LEAST = 1e-4
"""The probability that any word translates any other."""


def feature_names(phrase: PhraseModel) -> list[str]:
    return [*STARTING_WEIGHTS, *(f"LM{n}" for n in range(_language_models(phrase)))]


def starting_weights(phrase: PhraseModel) -> Float32Array:
    models = _language_models(phrase)
    shares = [_FOR_THE_LANGUAGE_MODELS / models] * models
    return np.array([*STARTING_WEIGHTS.values(), *shares], np.float32)


def _language_models(phrase: PhraseModel) -> int:
    return len(phrase.language_models) + bool(phrase.reranker)


class Judge:
    """For some sentences. It keeps every word that it meets."""

    def __init__(self, engine: PhraseEngine) -> None:
        self._model, self._dictionaries = engine.knowing_model, engine.dictionaries
        self._fold = str if engine.tokenized else str.lower
        self._units: dict[str, list[str]] = {}

    def features(self, proposals: Proposals, candidates: Sequence[Tokens]) -> Float32Array:
        """[candidate, feature], with nothing yet from the networks."""
        lists = proposals.phrase.likeliest(), proposals.neural.likeliest()
        rows = [*lists[0][0], *lists[1][0], *candidates]
        chances = np.zeros((2, len(rows) - len(candidates)), np.float32)
        chances[0, : len(lists[0][0])], chances[1, len(lists[0][0]) :] = lists[0][1], lists[1][1]
        seen, first = Vocabulary(), chances.shape[1]
        written = dict.fromkeys(chain.from_iterable(rows))
        text = number(rows, {token: seen.add(self._fold(token)) for token in written}.__getitem__)
        agreed = agreement(text, chances)[first:].reshape(len(candidates), -1)

        text, source = text.part(range(first, len(rows))), list(map(self._fold, proposals.source))
        is_known = seen.ids_in(self._model.words) != UNKNOWN
        is_copy = np.zeros(len(seen), bool)
        is_copy[[seen.id_of(word) for word in source if word.isalpha()]] = True
        units, spellings = self._in_units(text, seen)
        ids = spellings.ids_in(self._model.vocabularies.target)
        listed, neural = proposals.phrase.scores, proposals.neural.scores
        last = min(listed.values(), default=0)
        columns: list[Any] = [
            np.zeros((len(candidates), 2)),
            text.lengths,
            *self._lexical(source, units, spellings, ids),
            text.tally((~is_known & ~is_copy)[text.words]),
            text.tally(is_copy[text.words]),
            [(listed.get(each, last), each in listed, each in neural) for each in candidates],
            agreed,
            *self._language_models(units.mapped(ids), text, seen),
        ]
        return np.column_stack(columns).astype(np.float32)

    def _in_units(self, text: Sentences, seen: Vocabulary) -> tuple[Sentences, Vocabulary]:
        """The decoder's: words, or morphs."""
        if not (morphology := self._model.morphology):
            return text, seen
        new = [[word] for word in seen.words if word not in self._units]
        cut = cut_into_units(self._model, morphology, new)
        self._units.update(zip(chain.from_iterable(new), cut, strict=True))
        units = Vocabulary()
        return expand(text, number([self._units[word] for word in seen.words], units.add)), units

    def _lexical(
        self, source: list[str], text: Sentences, spellings: Vocabulary, ids: Int32Array
    ) -> tuple[Float32Array, Float32Array]:
        """The log probabilities of IBM Model 1, in both directions."""
        words = np.array([self._model.vocabularies.source.id_of(w) for w in source], np.int32)
        pairs = np.repeat(words, len(ids)), np.tile(ids, len(words))
        counts = sum(each.times(*pairs) for each in self._dictionaries)
        counts = np.reshape(counts, (len(words), len(ids)))
        of_source, of_target = (
            sum(each.total(side, own) for each in self._dictionaries) + np.ones(len(own))
            for side, own in enumerate([words, ids])
        )
        # As if each word had once been seen to stay as it is. That decides for a new one.
        counts[np.arange(len(words)), list(map(spellings.id_of, source))] += 1
        row = np.repeat(np.arange(text.size), text.lengths)
        bags = np.bincount(row * len(ids) + text.words, minlength=text.size * len(ids))
        bags = bags.reshape(text.size, -1).astype(np.float32)
        direct = np.log((counts / of_source[:, None]).sum(axis=0) + _LEAST)
        inverse = np.log(bags @ (counts / of_target).T + _LEAST)
        return bags @ direct, inverse.sum(axis=1)

    def _language_models(
        self, units: Sentences, words: Sentences, seen: Vocabulary
    ) -> list[Float32Array]:
        """A memory's n-grams are mixed into each."""
        model, decoder = self._model, self._model.decoder
        scores = [
            sum_by_sentence(score_words(decoder.models, units, n), units)
            for n in range(len(model.language_models))
        ]
        if model.reranker:
            text = words.mapped(seen.ids_in(model.words))
            scores.append(sum_by_sentence(score_words(model.reranker.ngrams, text), text))
        gains = decoder.recent._replace(weight=np.float32(1)).gains(decoder.models, units)
        return [each + gains for each in scores]
