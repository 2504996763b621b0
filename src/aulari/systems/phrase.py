"""The pipeline that trains a phrase-based model."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from aulari.align import MAX_TOKENS, Links, align
from aulari.align.spans import PairSpans
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.lm import build_automaton
from aulari.morphs import Morphs
from aulari.morphs.guided import segment_by_lemmas
from aulari.morphs.learning import segment
from aulari.phrase import Decoder, PhraseModel
from aulari.phrase.casing import Casing, train_casing
from aulari.phrase.scoring import extract_table
from aulari.phrase.table import PhraseTable
from aulari.phrase.wording import Morphology
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray
from aulari.store.arrays import fingerprint
from aulari.systems.analysis import Analyses
from aulari.systems.data import TrainingText
from aulari.systems.language_models import LanguageModels
from aulari.systems.recipe import PhraseRecipe
from aulari.systems.run import Run
from aulari.systems.sides import Cut, Side, cut_side, encode_sides
from aulari.systems.weighing import Weighing, starting_weights
from aulari.text.vocabulary import Vocabulary

SOURCE, TARGET = 0, 1
_MORPHS_IN_A_WORD = 3


def train_phrase_model(
    text: TrainingText, recipe: PhraseRecipe, run: Run, *, tokenized: bool
) -> tuple[PhraseModel, dict[str, Any]]:
    """The model, and what there is to tell of its training."""
    recipe.check()
    parts = _Parts(text, recipe, run, tokenized)
    table = parts.table()
    language_models = LanguageModels(parts.words, parts.cut_target, parts.analyses, recipe, run)
    names, ngrams, symbols = zip(*language_models.for_search(parts.source.text.size), strict=True)
    with run.stages.timed("language model"):
        automaton = build_automaton(ngrams, symbols)
    model = PhraseModel(
        parts.vocabularies,
        Decoder(table, automaton, starting_weights(table, names)),
        list(ngrams),
        recipe.search,
        None if tokenized else parts.casing(),
        factors=[name for name in names if name],
        morphology=parts.morphology(),
    )
    weighing = Weighing(
        model, text.dev, recipe, run, (parts.data, *map(parts.analyses.key, (SOURCE, TARGET)))
    )
    model = weighing.tuned(model)
    told: dict[str, Any] = {"fingerprint": parts.data}
    if recipe.reranking.nbest:
        reranker, told["perplexity"] = language_models.for_reranking(text.dev.target, tokenized)
        if recipe.reranking.links:
            links = language_models.link_model(parts.corpus, parts.vocabularies, parts.links)
            reranker = reranker._replace(links=links)
        model = weighing.reranked(model, reranker)
    return model.with_analysers(parts.analyses.describe(), parts.analyses.arrays()), told


class _Parts:
    """What comes of the parallel text. `target` is the text that the decoder is to write."""

    def __init__(self, text: TrainingText, recipe: PhraseRecipe, run: Run, tokenized: bool) -> None:
        self._recipe, self._run, self._tokenized = recipe, run, tokenized
        longest = MAX_TOKENS if recipe.morphs.use == "no" else MAX_TOKENS // _MORPHS_IN_A_WORD
        with run.stages.timed("tokenising"), progress.task("Tokenising"):
            self.source, self.words = encode_sides(text, longest, tokenized=tokenized)
            self.data = fingerprint(_key(self.source), _key(self.words))
        sides = self.source, self.words
        self.analyses = Analyses(text, sides, recipe.analysis, run, tokenized=tokenized)
        self._cut = None if recipe.morphs.use == "no" else self._cut_words()
        self.cut_target = self._cut if recipe.morphs.use == "translation" else None
        self.target = self.cut_target.side if self.cut_target else self.words
        self.corpus, self.vocabularies = self._paired(self.target)

    def morphology(self) -> Morphology | None:
        cut = self.cut_target
        return cut and Morphology(cut.side.vocabulary, self.words.vocabulary, cut.generator)

    def table(self) -> PhraseTable:
        recipe, threads = self._recipe, self._run.threads
        links, listed = self.links, None
        if is_parsed := bool(recipe.grammar.nonterminals):
            links, listed = self._parsed()
        elif recipe.chunks:
            listed = self._chunk_pairs()
        return self._run.stages.run(
            "phrases",
            PhraseTable,
            fingerprint(self._key, links, listed, is_parsed, recipe.phrases),
            lambda: extract_table(
                self.corpus,
                self.vocabularies,
                links,
                recipe.phrases,
                threads,
                listed,
                only_listed=is_parsed,
            ),
        )

    def casing(self) -> Casing:
        def train() -> Casing:
            sides, spellings = (self.source.written(), self.target.written()), self.target.spellings
            uses = np.bincount(self.target.cased.words).tolist()
            counts = dict(zip(spellings.words, uses, strict=False))
            return train_casing(*sides, self.links, self.vocabularies, counts, self._recipe.casing)

        inputs = fingerprint(self._key, self.links, self._recipe.casing)
        with progress.task("Learning capitals"):
            return self._run.stages.run("casing", Casing, inputs, train)

    @cached_property
    def _key(self) -> str:
        return fingerprint(self.data, _key(self.target)) if self.cut_target else self.data

    @cached_property
    def links(self) -> Links:
        aligned, settings = self._cut.side if self._cut else self.words, self._recipe.alignment
        links = self._run.stages.run(
            "alignment",
            Links,
            (self.data, self._cut and _key(aligned), settings),
            lambda: align(*self._paired(aligned), settings, self._run.threads),
        )
        is_merged = self._cut and not self.cut_target
        return self._cut.merged(links, self.words.text) if self._cut and is_merged else links

    def _paired(self, target: Side) -> tuple[Bitext, Vocabularies]:
        parallel = target.text.part(range(self.source.text.size))
        vocabularies = Vocabularies(self.source.vocabulary, target.vocabulary)
        return Bitext(self.source.text, parallel), vocabularies

    def _cut_words(self) -> Cut:
        by_lemmas = self._recipe.morphs.by == "lemmas" and self.analyses.lemmas(TARGET)
        with self._run.stages.timed("morphs"), progress.task("Cutting words into morphs"):
            vocabulary, lower = self.words.vocabulary.folded(str.lower)
            words, counts = vocabulary.words, np.bincount(lower, self.words.counts()).astype(int)
            if by_lemmas:
                names, lemma_of = (
                    Vocabulary.from_array(by_lemmas.names).words,
                    np.zeros_like(counts),
                )
                lemma_of[lower] = by_lemmas.of_word
                found = segment_by_lemmas(words, [names[n].lower() for n in lemma_of], counts)
            else:
                found = segment(words, counts)
            limit = self._recipe.morphs.whole_above
            analyses = {
                word: morphs if count <= limit else Morphs((), word, ())
                for word, morphs, count in zip(words, found, counts.tolist(), strict=True)
                if count
            }
            return cut_side(self.words, analyses, tokenized=self._tokenized)

    def _chunk_starts(self) -> tuple[BoolArray, BoolArray]:
        starts = self.analyses.chunks(TARGET)
        if self.cut_target:
            word_of = self.cut_target.word_of
            starts = starts[word_of] & (np.diff(word_of, prepend=-1) > 0)
        return self.analyses.chunks(SOURCE), starts[: len(self.corpus.target.words)]

    def _chunk_pairs(self) -> PairSpans:
        from aulari.chunks import align_chunks

        links, starts = self.links, self._chunk_starts()
        return self._run.stages.run(
            "chunk pairs",
            PairSpans,
            fingerprint(self._key, links, *starts),
            lambda: align_chunks(self.corpus, self.vocabularies, links, starts, self._run.threads),
        )

    def _parsed(self) -> tuple[Links, PairSpans]:
        """Systems that differ only in the syntactic features share one parse."""
        from aulari.grammar import Parsed, parse_corpus

        recipe, run, links = self._recipe, self._run, self.links
        grammar, chunks = recipe.grammar, self.analyses.chunks(SOURCE)
        given = chunks, grammar, recipe.phrases.length, run.seed
        links, spans = run.stages.run(
            "grammar",
            Parsed,
            fingerprint(self._key, links, chunks, replace(grammar, syntactic=True), *given[2:]),
            lambda: parse_corpus(self.corpus, self.vocabularies, links, *given, run.threads),
        )
        return links, spans if grammar.syntactic else spans._replace(features=spans.features[:, :0])


def _key(side: Side) -> str:
    return fingerprint(side.cased, side.spellings.to_array(), side.text is side.cased)
