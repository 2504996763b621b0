"""Making a hybrid of a phrase-based model and two networks: its weights, tuned."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aulari.corpus.files import ParallelText
from aulari.evaluate import score
from aulari.evaluate.bleu import BleuReferences
from aulari.hybrid import HybridEngine, HybridModel
from aulari.hybrid.features import starting_weights
from aulari.hybrid.settings import HybridSearch
from aulari.neural import NeuralModel
from aulari.phrase import PhraseModel
from aulari.runtime import progress
from aulari.runtime.arrays import Float32Array
from aulari.systems.recipe import Joining
from aulari.systems.run import Run
from aulari.systems.weighing import MIN_DEV_PAIRS, enough_to_tune
from aulari.text.tokens import detokenize, split_on_spaces, tokenize
from aulari.text.vocabulary import Vocabulary, number
from aulari.tune import Candidates, tune
from aulari.tune.measure import EditCounter

_NEARLY = 2.5
"""A network is trusted if its BLEU and chrF are on average this close to the phrases'."""
_WORDS_A_SECOND = 140
"""What a hybrid translates on one slow core."""
_COST_OF_TUNING = 1.6
"""Times that of translating once."""


def affordable(text: ParallelText, seconds: float, run: Run) -> int:
    """How many of its pairs a hybrid gets through in that time, but enough to be of use."""
    words = sum(len(line.split()) for line in text.source)
    share = seconds * _WORDS_A_SECOND * run.threads**0.7 / max(words, 1)
    return max(int(min(share, 1) * len(text.source)), MIN_DEV_PAIRS)


def join(
    parts: tuple[PhraseModel, NeuralModel, NeuralModel],
    search: HybridSearch,
    dev: ParallelText,
    settings: Joining,
    run: Run,
) -> HybridModel:
    """`parts` ends with the forward and the backward network."""
    model = HybridModel(*parts, starting_weights(parts[0]), search, trusts_network=False)
    engine, tuning = HybridEngine(model, run.device), settings.tuning
    split, write = (split_on_spaces, " ".join) if engine.tokenized else (tokenize, detokenize)
    pairs = [(split(source), target) for source, target in zip(*dev, strict=True)]
    pairs = [(tokens, target) for tokens, target in pairs if tokens and engine.fits(tokens)]
    if not tuning.rounds or not enough_to_tune(len(pairs)):
        return model
    most = affordable(dev, (run.deadline - time.monotonic()) / _COST_OF_TUNING, run)
    pairs = random.Random(run.seed).sample(pairs, min(len(pairs), settings.pairs, most))
    sources, targets = zip(*pairs, strict=True)
    scheme = "none" if engine.tokenized else "13a"
    references = BleuReferences([targets], tokenize=scheme)
    edits = EditCounter(targets) if tuning.ter else None

    def decode(weights: Float32Array, wanted: int) -> Candidates:
        engine.search(pools, weights, run.threads)
        found = [
            (n, each) for n, pool in enumerate(pools) for each in pool.ranked(weights)[:wanted]
        ]
        sentence, lines = np.array([n for n, _ in found]), [write(each) for _, each in found]
        counts = references.counts(lines, sentence)
        if edits:
            seen = Vocabulary()
            words = number(list(map(str.split, lines)), seen.add)
            counts = np.hstack([counts, edits.counts(words, seen.words, sentence)])
        return Candidates(
            sentence, np.array([pools[n].features[each] for n, each in found]), counts
        )

    with run.stages.timed("joining"):
        with progress.task("Gathering both engines' translations"):
            pools = engine.pools(sources, run.threads)
        phrase, neural = (
            _merit([write(next(iter(ranked.scores), ())) for ranked in side], targets, scheme)
            for side in zip(*(pool.proposals[1:] for pool in pools), strict=True)
        )
        engine.model = model = replace(model, trusts_network=neural > phrase - _NEARLY)
        return replace(model, weights=tune(decode, model.weights, tuning, run.seed, run.deadline))


def _merit(translations: list[str], references: Sequence[str], scheme: str) -> float:
    scores = score(translations, references, tokenize=scheme)
    return float(scores.bleu + scores.chrf) / 2
