"""The language models of a phrase-based system: those of the search, and those that rerank."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.lm import Ngrams, build_automaton, estimate, lstm
from aulari.lm.automaton import score_words
from aulari.lm.mixture import mix, mixing_weight
from aulari.morphs.units import STEM, kinds_of
from aulari.phrase.link_model import CLASSES, SYMBOLS, Classes, Linked, LinkModel
from aulari.phrase.reranking import Mixture, Reranker
from aulari.runtime import progress
from aulari.runtime.arrays import Int32Array
from aulari.store.arrays import fingerprint
from aulari.systems.analysis import Analyses, Labels
from aulari.systems.recipe import PhraseRecipe
from aulari.systems.run import Run
from aulari.systems.sides import Cut, Side
from aulari.tagging.classes import classes_of_words
from aulari.text.rows import Sentences
from aulari.text.tokens import split_on_spaces, tokenize
from aulari.text.vocabulary import RESERVED, Vocabulary, number

_TARGET = 1


class SearchModel(NamedTuple):
    factor: str
    """`tags`, `lemmas` or `classes`; nothing for a model of the decoder's own tokens."""
    ngrams: Ngrams
    symbols: Int32Array  # [token id]: what the model calls it.


class LanguageModels:
    """Of the target's `words`, which the decoder writes as they are, or else `cut`."""

    def __init__(
        self, words: Side, cut: Cut | None, analyses: Analyses, recipe: PhraseRecipe, run: Run
    ) -> None:
        self._words, self._cut, self._analyses = words, cut, analyses
        self._recipe, self._run = recipe, run

    def for_search(self, pairs: int) -> Iterator[SearchModel]:
        """Monolingual text gets a second model, so that tuning decides how far to trust it."""
        text, vocabulary, *_ = self._cut.side if self._cut else self._words
        own = np.arange(len(vocabulary), dtype=np.int32)
        for size in sorted({pairs, text.size}):
            yield SearchModel("", self._estimate(text.part(range(size)), len(own)), own)
        for factor, order in vars(self._recipe.factors).items():
            if order:
                symbols = self._symbols(factor)
                ngrams = self._estimate(text.mapped(symbols), int(symbols.max()) + 1, order)
                yield SearchModel(factor, ngrams, symbols)

    def for_reranking(
        self, dev: Sequence[str], tokenized: bool
    ) -> tuple[Reranker, dict[str, float]]:
        """One with no link model or weights yet, and the perplexities of its models on `dev`."""
        (text, vocabulary, *_), settings = self._words, self._recipe.reranking
        ngrams = build_automaton([self._estimate(text, len(vocabulary), settings.order)])
        rows = [split_on_spaces(line) if tokenized else tokenize(line.lower()) for line in dev]
        held, mixture = number(rows, vocabulary.id_of), None
        scores = {"n-gram": score_words(ngrams, held)}
        if settings.lstm.minutes:
            from aulari.systems.lstm_lm import train_lstm_lm

            given = text, held, len(vocabulary), settings.lstm
            network = train_lstm_lm(*given, self._run, spellings=vocabulary.words)
            scores["LSTM"] = lstm.score_words(network, held)
            weight = mixing_weight(scores["LSTM"], scores["n-gram"])
            scores["mixture"] = mix(scores["LSTM"], scores["n-gram"], weight)
            mixture = Mixture(network, np.array([weight], np.float32))
        perplexities = {
            name: round(float(np.exp(-own.mean())), 2) for name, own in scores.items() if dev
        }
        return Reranker(ngrams, mixture, None, np.zeros(0, np.float32)), perplexities

    def link_model(self, corpus: Bitext, vocabularies: Vocabularies, links: Links) -> LinkModel:
        classes = Classes(
            *(self._classes(*side, CLASSES) for side in zip(corpus, vocabularies, strict=True))
        )
        source, target = corpus
        symbols = classes.symbols(
            Linked(target, source.words, source.starts[:-1], links.tokens(corpus))
        )
        ngrams = self._estimate(symbols, SYMBOLS, self._recipe.reranking.links)
        return LinkModel(classes, build_automaton([ngrams]))

    def _classes(self, text: Sentences, vocabulary: Vocabulary, count: int) -> Int32Array:
        return self._run.stages.run(
            "classes",
            np.ndarray,
            fingerprint(text, vocabulary.to_array(), count, self._run.seed),
            lambda: classes_of_words(text, vocabulary, count, self._run.seed),
        )

    def _estimate(self, text: Sentences, symbols: int, order: int | None = None) -> Ngrams:
        settings = replace(self._recipe.lm, order=order or self._recipe.lm.order)
        with progress.task("Estimating the language model"):
            return self._run.stages.run(
                "language model",
                Ngrams,
                fingerprint(text, symbols, settings),
                lambda: estimate(text, symbols, settings),
            )

    def _symbols(self, factor: str) -> Int32Array:
        if self._cut and factor == "classes":
            text, vocabulary, *_ = self._cut.side
            return self._classes(text, vocabulary, self._recipe.analysis.classes)
        labels: Labels = getattr(self._analyses, factor)(_TARGET)
        return self._of_morphs(labels.of_word, self._cut) if self._cut else labels.of_word

    def _of_morphs(self, labels: Int32Array, cut: Cut) -> Int32Array:
        """A stem has the label of its commonest word, and every other unit one of its own."""
        units = cut.side.vocabulary.words
        symbols = np.arange(len(units), dtype=np.int32)
        symbols[len(RESERVED) :] += labels.max()
        words, is_stem = self._words.text.words[cut.word_of], kinds_of(units) == STEM
        order = np.argsort(self._words.counts()[words], kind="stable")
        order = order[is_stem[cut.side.text.words[order]]]
        symbols[cut.side.text.words[order]] = labels[words[order]]
        return symbols
