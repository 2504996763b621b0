"""Adapting a phrase-based model: a course's phrases and n-grams beside its own, tuned again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aulari.align import MAX_TOKENS
from aulari.corpus.files import ParallelText
from aulari.lm import KneserNey, build_automaton, estimate
from aulari.lm.ngrams import MAX_ORDER
from aulari.phrase import PhraseModel
from aulari.phrase.casing import MIXED, SHAPES, Casing, shape_of
from aulari.phrase.growing import grown, with_own_vocabularies
from aulari.phrase.lesson import Lesson, can_learn, study
from aulari.phrase.mixing import Mixing, mixed_table
from aulari.phrase.table import build_table, pairs_for
from aulari.phrase.word_counts import Avoided, Columns, Dictionary
from aulari.runtime import progress
from aulari.runtime.arrays import Int32Array
from aulari.runtime.errors import InputError
from aulari.runtime.settings import bounded
from aulari.store.stages import Stages
from aulari.systems.recipe import PhraseRecipe, Reranking
from aulari.systems.run import Run
from aulari.systems.weighing import Weighing
from aulari.text.rows import Sentences
from aulari.text.tokens import split_on_spaces, tokenize
from aulari.text.vocabulary import RESERVED, Vocabulary, number
from aulari.tune import Tuning

_FOR_THE_PAIRS = 0.35, 0.1, 0.0, 0.3, 1.0
"""Where the weights of the added features start, in units of the language models' together."""
_POPS_IN_TUNING = 50
_NORM_IN_TUNING = 2.0
"""Of the weights. MIRA's steps have a fixed size, so this sets how far it moves them."""
_FOR_THE_NGRAMS = 0.6
"""The share of the language models' weight that the new one starts with."""
_FOR_THE_ENDINGS, _NATS_OF_AN_ENDING = 0.25, 2.6
_WHOLE_WORDS, _LETTERS_OF_AN_ENDING = 100, 2
_FEWEST_FOR_ENDINGS = 10_000
"""Tokens."""


@dataclass(frozen=True)
class PhraseAdaptation:
    mixing: Mixing = Mixing()
    lm: KneserNey = KneserNey()
    endings: int = bounded(5, 0, MAX_ORDER)
    """The order of a language model of the words' endings; 0 for none."""
    tuning: Tuning = Tuning(rounds=3, nbest=40, ter=3)


def with_text(
    old: PhraseModel,
    text: ParallelText,
    settings: PhraseAdaptation,
    run: Run,
    only_for: Sequence[str] | None = None,
) -> PhraseModel:
    """With the phrases and the n-grams of `text`, and weights for them that serve untuned.

    One that is `only_for` some sources is made sooner.
    """
    if not can_learn(old):
        raise InputError(
            "Only a table with Moses' four usual scores can be adapted. Train a model instead."
        )
    model, general = with_own_vocabularies(old), old.decoder.table
    with run.stages.timed("phrases"):
        split = tokenize if model.casing else split_on_spaces
        pairs = [(split(source), split(target)) for source, target in zip(*text, strict=True)]
        pairs = [pair for pair in pairs if max(map(len, pair)) <= MAX_TOKENS // 3]
        sides = [source for source, _ in pairs], [target for _, target in pairs]
        dictionary, columns = Dictionary.of(general.pairs), Columns.of(general.pairs)
        lesson = study(model, sides, [dictionary], run.threads)
        avoided = Avoided.of(dictionary, Dictionary.of(lesson.pairs))
        if only_for is not None:
            sources = [list(map(str.lower if model.casing else str, split(x))) for x in only_for]
            general = build_table(
                [pairs_for(general, number(sources, old.vocabularies.source.id_of))]
            )
        with progress.task("Joining the tables"):
            table = mixed_table(general, columns, lesson.pairs, avoided, settings.mixing)
    with run.stages.timed("language model"), progress.task("Estimating the language model"):
        model = _with_language_models(grown(model), lesson, settings)
    weights = model.decoder.weights
    unit = np.abs(weights.language_models).sum()
    added = unit * np.array(_FOR_THE_PAIRS, np.float32)
    weights = weights._replace(table=np.append(weights.table, added))
    return replace(
        model,
        decoder=model.decoder._replace(table=table, weights=weights),
        casing=model.casing and _with_spellings(model.casing, old, model, lesson.spellings),
    )


def retuned(
    model: PhraseModel, dev: ParallelText, settings: PhraseAdaptation, run: Run
) -> PhraseModel:
    """It takes seconds, so nothing is kept for resuming."""
    reranker, reranking = model.reranker, Reranking(nbest=model.search.reranked)
    recipe = PhraseRecipe(tuning=settings.tuning, reranking=reranking)
    hasty = replace(
        model, search=replace(model.search, pops=min(model.search.pops, _POPS_IN_TUNING))
    )
    weighing = Weighing(hasty, dev, recipe, run._replace(stages=Stages()), None)
    with run.stages.timed("tuning"):
        weights = model.decoder.weights.vector()
        model = model.with_weights(weights * np.float32(_NORM_IN_TUNING / np.linalg.norm(weights)))
        model = weighing.tuned(replace(model, reranker=None))
        return weighing.reranked(model, reranker) if reranker else model


def with_weights_of(model: PhraseModel, tuned: PhraseModel) -> PhraseModel:
    if model.reranker and tuned.reranker:
        model = replace(model, reranker=model.reranker._replace(weights=tuned.reranker.weights))
    return model.with_weights(tuned.decoder.weights.vector())


def _with_language_models(
    model: PhraseModel, lesson: Lesson, settings: PhraseAdaptation
) -> PhraseModel:
    """That of words goes after the other models of words, and before those of their factors."""
    decoder, words = model.decoder, len(model.vocabularies.target)
    text, place = (
        lesson.target.mapped(lesson.words),
        len(model.language_models) - len(model.factors),
    )
    ngrams, symbols = list(model.language_models), list(decoder.models.unigrams["symbol"])
    ngrams.insert(place, estimate(text, words, settings.lm))
    symbols.insert(place, np.arange(words, dtype=np.int32))
    shares, factors = decoder.weights.language_models.tolist(), list(model.factors)
    unit, for_a_word = sum(shares[:place]), decoder.weights.words
    shares[:place] = [*(x * (1 - _FOR_THE_NGRAMS) for x in shares[:place]), _FOR_THE_NGRAMS * unit]
    if settings.endings and len(text.words) >= _FEWEST_FOR_ENDINGS:
        symbols.append(_endings(model.vocabularies.target, text))
        order, kinds = KneserNey(order=settings.endings), int(symbols[-1].max()) + 1
        ngrams.append(estimate(text.mapped(symbols[-1]), kinds, order))
        shares.append(_FOR_THE_ENDINGS * unit)
        factors.append("endings")
        for_a_word = for_a_word - np.float32(_NATS_OF_AN_ENDING * shares[-1])
    weights = decoder.weights._replace(
        language_models=np.array(shares, np.float32), words=for_a_word
    )
    decoder = decoder._replace(models=build_automaton(ngrams, symbols), weights=weights)
    return replace(model, decoder=decoder, language_models=ngrams, factors=factors)


def _endings(vocabulary: Vocabulary, text: Sentences) -> Int32Array:
    """A small text has too few n-grams of words to teach agreement, but enough of their endings."""
    commonest = np.argsort(-np.bincount(text.words), kind="stable")[:_WHOLE_WORDS]
    whole = {vocabulary.words[word] for word in commonest}
    return vocabulary.folded(lambda w: w if w in whole else f" {w[-_LETTERS_OF_AN_ENDING:]}")[1]


def _with_spellings(
    casing: Casing, old: PhraseModel, model: PhraseModel, spellings: Counter[str]
) -> Casing:
    """A new word can take only the shapes that it was seen in, which is all that is known of it."""
    seen = np.zeros_like(casing.shapes)
    mixed = {form.lower(): form for form in Vocabulary.from_array(casing.mixed).words}
    for form, _ in reversed(spellings.most_common()):
        seen[model.vocabularies.target.id_of(form.lower())] |= 1 << shape_of(form) % SHAPES
        if shape_of(form) == MIXED:
            mixed[form.lower()] = form
    seen[: len(old.vocabularies.target)] = 0
    return casing._replace(
        shapes=np.where(seen, seen, casing.shapes),
        mixed=Vocabulary(list(mixed.values())[len(RESERVED) :]).to_array(),
    )
