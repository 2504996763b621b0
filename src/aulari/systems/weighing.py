"""The weights of a phrase-based system: where they start, and tuning the decoder and reranker."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aulari.corpus.files import ParallelText
from aulari.phrase import PhraseModel, Weights
from aulari.phrase.development import DevelopmentSet
from aulari.phrase.reranking import Reranker
from aulari.phrase.table import PhraseTable
from aulari.runtime import progress
from aulari.runtime.arrays import Float32Array
from aulari.store.arrays import fingerprint
from aulari.systems.recipe import PhraseRecipe, Reranking
from aulari.systems.run import Run
from aulari.text.tokens import split_on_spaces, tokenize
from aulari.translate.source import MAX_PIECE
from aulari.tune import tune, tune_on_lists

MIN_DEV_PAIRS = 50
"""Tuning on fewer does more harm than good."""

_FOR_A_FACTOR = 0.03
_USUAL_NORM = 0.7
_FOR_RERANKING = 0.015, -0.1, 0.0, 0.1, 0.03
"""Beside decoder weights of the usual norm. The second offsets what the models take from a word."""


def starting_weights(table: PhraseTable, factors: Sequence[str]) -> Weights:
    """They also serve, untuned, where there is too little text to tune on."""
    plain = factors.count("")
    return Weights.from_lists(
        {
            "table": [0.05, 0.03, 0.07, 0.05] + [0] * (table.pairs.scores.shape[1] - 4),
            "language_models": [_FOR_A_FACTOR if factor else 0.11 / plain for factor in factors],
            "reordering": [0.06] * 6,
            "distortion": [0.04],
            "words": [-0.2 - 3 * _FOR_A_FACTOR * (len(factors) - plain)],
            "phrases": [0.04],
        }
    )


def enough_to_tune(pairs: int) -> bool:
    if pairs < MIN_DEV_PAIRS:
        progress.remark(
            f"Not tuning: that takes {MIN_DEV_PAIRS} development pairs, and there are {pairs}"
        )
    return pairs >= MIN_DEV_PAIRS


class Weighing:
    """Tunes on `dev`, if it is large enough. `data` stands for what `model` was made from."""

    def __init__(
        self, model: PhraseModel, dev: ParallelText, recipe: PhraseRecipe, run: Run, data: object
    ) -> None:
        self._recipe, self._run = recipe, run
        split = tokenize if model.casing else split_on_spaces
        pairs = [(split(source), target) for source, target in zip(*dev, strict=True)]
        pairs = [(tokens, target) for tokens, target in pairs if 0 < len(tokens) <= MAX_PIECE]
        self._dev = None
        if enough_to_tune(len(pairs)) and recipe.tuning.rounds:
            sources, references = zip(*pairs, strict=True)
            self._dev = DevelopmentSet(
                model, sources, references, run.threads, edits=bool(recipe.tuning.ter)
            )
            self._inputs = fingerprint(
                data, replace(recipe, reranking=Reranking()), pairs, run.seed, run.deadline
            )

    def tuned(self, model: PhraseModel) -> PhraseModel:
        if not (dev := self._dev):
            return model
        start, settings, run = model.decoder.weights.vector(), self._recipe.tuning, self._run
        weights = run.stages.run(
            "tuning",
            np.ndarray,
            self._inputs,
            lambda: tune(dev.decode, start, settings, run.seed, run.deadline),
        )
        return model.with_weights(np.array(weights))

    def reranked(self, model: PhraseModel, reranker: Reranker) -> PhraseModel:
        """Only the reranker's few weights are tuned. Tuning all again fits `dev` too closely."""
        recipe, run = self._recipe, self._run
        scale = np.float32(_USUAL_NORM / np.linalg.norm(model.decoder.weights.vector()))
        start = np.array(_FOR_RERANKING, np.float32)
        search = replace(model.search, reranked=recipe.reranking.nbest)
        model = replace(model, search=search, reranker=reranker._replace(weights=start / scale))
        if not (dev := self._dev):
            return model

        def weigh() -> Float32Array:
            with progress.task("Tuning the reranker"):
                lists = dev.lists_to_rerank(model)
                lists.features[:, 0] *= scale
                found = tune_on_lists(lists, np.insert(start, 0, 1), recipe.tuning, run.seed)
                return found[1:] / (found[0] * scale) if found[0] > 0 else start / scale

        inputs = fingerprint(self._inputs, recipe.reranking, reranker.mixture)
        weights = run.stages.run("reranking", np.ndarray, inputs, weigh)
        return replace(model, reranker=reranker._replace(weights=np.array(weights)))
