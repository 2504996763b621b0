"""The pipeline that trains a phrase-based model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from aulari.align import MAX_TOKENS, Links, align
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.lm import Automaton, Ngrams, build_automaton, estimate
from aulari.phrase import Decoder, PhraseModel, Weights
from aulari.phrase.casing import Casing, Written, fold_case, train_casing
from aulari.phrase.development import DevelopmentSet
from aulari.phrase.scoring import FEATURES, extract_table
from aulari.phrase.table import PhraseTable
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint
from aulari.store.stages import Stages
from aulari.systems.data import TrainingText
from aulari.systems.recipe import PhraseRecipe
from aulari.systems.run import Run
from aulari.text.rows import Sentences, concatenate
from aulari.text.tokens import split_on_spaces, tokenize
from aulari.text.vocabulary import Vocabulary, encode
from aulari.translate.source import MAX_PIECE
from aulari.tune import tune

MIN_DEV_PAIRS = 50
"""Tuning on fewer does more harm than good."""


class _Side(NamedTuple):
    """One language's text as ids: in lower case, unless it came tokenised."""

    text: Sentences
    vocabulary: Vocabulary
    written: Written | None
    form_counts: dict[str, int]


def train_phrase_model(
    text: TrainingText, recipe: PhraseRecipe, run: Run, *, tokenized: bool
) -> tuple[PhraseModel, dict[str, str]]:
    """The model, and the fingerprint of its corpus."""
    stages, threads = run.stages, run.threads
    with stages.timed("tokenising"), progress.task("Tokenising"):
        source, target = _encode_sides(text, tokenized)
        vocabularies = Vocabularies(source.vocabulary, target.vocabulary)
        corpus = Bitext(source.text, target.text.part(range(source.text.size)))
        words = [vocabulary.to_array() for vocabulary in vocabularies]
        data = fingerprint(source.written or source.text, target.written or target.text, *words)

    aligned = data, recipe.alignment
    links = stages.run(
        "alignment", Links, aligned, lambda: align(corpus, vocabularies, recipe.alignment, threads)
    )
    table = stages.run(
        "phrases",
        PhraseTable,
        (aligned, recipe.phrases),
        lambda: extract_table(corpus, vocabularies, links, recipe.phrases, threads),
    )
    ngrams, models = _language_models(corpus.target, target, recipe, stages, data)
    casing = None
    if source.written and target.written:
        sides = source.written, target.written
        with progress.task("Learning capitals"):
            casing = stages.run(
                "casing",
                Casing,
                (aligned, recipe.casing),
                lambda: train_casing(
                    *sides, links, vocabularies, target.form_counts, recipe.casing
                ),
            )
    decoder = Decoder(table, models, _starting_weights(len(ngrams)))
    model = PhraseModel(vocabularies, decoder, ngrams, recipe.search, casing)
    return _tuned(model, text, recipe, run, data), {"fingerprint": data}


def _encode_sides(text: TrainingText, tokenized: bool) -> tuple[_Side, _Side]:
    """The target side has the monolingual text after the corpus."""
    spellings = Vocabulary(), Vocabulary()
    source, target = (
        encode(lines, v, tokenized=tokenized)
        for lines, v in zip(text.train, spellings, strict=True)
    )
    fits = np.maximum(source.lengths, target.lengths) <= MAX_TOKENS
    if not fits.all():
        if not fits.any():
            raise InputError(
                f"Every pair has over {MAX_TOKENS:,} tokens. Put one sentence on each line."
            )
        progress.remark(f"Dropped {np.sum(~fits):,} more overlong pairs")
        source, target = source.take(np.flatnonzero(fits)), target.take(np.flatnonzero(fits))
    target = concatenate([target, encode(text.mono, spellings[1], tokenized=tokenized)])
    return _side(source, spellings[0], tokenized), _side(target, spellings[1], tokenized)


def _side(cased: Sentences, spellings: Vocabulary, tokenized: bool) -> _Side:
    if tokenized:
        return _Side(cased, spellings, None, {})
    vocabulary, lower = spellings.folded(str.lower)
    written = fold_case(cased, spellings.words, lower)
    counts = dict(zip(spellings.words, np.bincount(cased.words).tolist(), strict=False))
    return _Side(written.text, vocabulary, written, counts)


def _language_models(
    parallel: Sentences, target: _Side, recipe: PhraseRecipe, stages: Stages, data: str
) -> tuple[list[Ngrams], Automaton]:
    """Monolingual text gets a second model, so that tuning decides how far to trust it."""
    texts = [parallel, target.text] if target.text.size > parallel.size else [parallel]
    with progress.task("Estimating the language model"):
        ngrams = [
            stages.run(
                "language model",
                Ngrams,
                (data, recipe.lm, text.size),
                partial(estimate, text, len(target.vocabulary), recipe.lm),
            )
            for text in texts
        ]
        with stages.timed("language model"):
            return ngrams, build_automaton(ngrams)


def _starting_weights(language_models: int) -> Weights:
    """They also serve, untuned, where there is too little text to tune on."""
    return Weights.from_lists(
        {
            "table": [0.05, 0.03, 0.07, 0.05] + [0] * (len(FEATURES) - 4),
            "language_models": [0.11 / language_models] * language_models,
            "reordering": [0.06] * 6,
            "distortion": [0.04],
            "words": [-0.2],
            "phrases": [0.04],
        }
    )


def _tuned(
    model: PhraseModel, text: TrainingText, recipe: PhraseRecipe, run: Run, data: str
) -> PhraseModel:
    split = tokenize if model.casing else split_on_spaces
    pairs = [(split(source), target) for source, target in zip(*text.dev, strict=True)]
    pairs = [(tokens, target) for tokens, target in pairs if 0 < len(tokens) <= MAX_PIECE]
    if len(pairs) < MIN_DEV_PAIRS:
        progress.remark(
            f"Not tuning: that takes {MIN_DEV_PAIRS} development pairs, and there are {len(pairs)}"
        )
    if len(pairs) < MIN_DEV_PAIRS or not recipe.tuning.rounds:
        return model
    sources: Sequence[list[str]]
    sources, references = zip(*pairs, strict=True)
    dev = DevelopmentSet(model, sources, references, run.threads)
    start = model.decoder.weights
    inputs = data, recipe, pairs, run.seed, run.deadline
    weights = run.stages.run(
        "tuning",
        np.ndarray,
        inputs,
        lambda: tune(dev.decode, start.vector(), recipe.tuning, run.seed, run.deadline),
    )
    return replace(model, decoder=model.decoder._replace(weights=start.like(np.array(weights))))
