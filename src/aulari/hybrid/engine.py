"""The hybrid engine: sentences as tokens in, the best of both engines out."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from aulari.hybrid.features import Judge, feature_names
from aulari.hybrid.model import HybridModel
from aulari.hybrid.proposals import Proposals, Ranked, Tokens
from aulari.hybrid.search import Pool, climb
from aulari.neural import NeuralEngine
from aulari.phrase import PhraseEngine
from aulari.phrase.memory import Corrections
from aulari.runtime.arrays import Float32Array
from aulari.runtime.threads import blocks
from aulari.text.hypothesis import Hypothesis

Sentences = Sequence[Sequence[str]]

_SENTENCES_AT_ONCE = 200


class HybridEngine:
    kind = "hybrid"
    spells = True

    def __init__(self, model: HybridModel, device: str = "auto") -> None:
        self.model, self._phrase = model, PhraseEngine(model.phrase)
        self._forward = NeuralEngine(model.forward, device)
        self._backward = NeuralEngine(model.backward, device)
        self.tokenized = self._phrase.tokenized

    @property
    def drafter(self) -> PhraseEngine:
        return self._phrase

    def describe(self) -> dict[str, Any]:
        return self.model.describe()

    def arrays(self) -> dict[str, object]:
        return self.model.arrays()

    def fits(self, tokens: Sequence[str]) -> bool:
        return self._forward.fits(tokens)

    def knowing(self, corrections: Corrections, threads: int) -> "HybridEngine":
        other = copy.copy(self)
        other._phrase = self._phrase.knowing(corrections, threads)
        return other

    def force(
        self, sources: Sentences, targets: Sentences, *, details: bool, threads: int
    ) -> list[Hypothesis]:
        return self._forward.force(sources, targets, details=details, threads=threads)

    def translate(
        self, sentences: Sentences, *, wanted: int, details: bool, threads: int
    ) -> list[list[Hypothesis]]:
        weights, found = self.model.weights, []
        for block in blocks(len(sentences), _SENTENCES_AT_ONCE):
            pools = self.pools(sentences[block.start : block.stop], threads)
            self.search(pools, weights, threads)
            best = [(pool, each) for pool in pools for each in pool.ranked(weights)[:wanted]]
            made = iter(self._hypotheses(best, details, threads))
            found += [[next(made) for _ in pool.found[:wanted]] for pool in pools]
        return found

    def pools(self, sentences: Sentences, threads: int) -> list[Pool]:
        """With each engine's proposals."""
        search, judge = self.model.search, Judge(self._phrase)
        phrase = self._phrase.translate(
            sentences, wanted=search.nbest, details=False, threads=threads
        )
        neural = self._forward.translate(
            sentences, wanted=search.beam, details=False, threads=threads
        )
        nats = 1 / max(np.abs(self.model.phrase.decoder.weights.language_models).sum(), 1e-6)
        pools = []
        for source, listed, spelt in zip(sentences, phrase, neural, strict=True):
            # A network's score is for one piece.
            lists = Ranked.of(listed, nats), Ranked.of(spelt, len(source))
            pools.append(Pool(Proposals.of(tuple(source), *lists), judge))
        return pools

    def search(self, pools: Sequence[Pool], weights: Float32Array, threads: int) -> None:
        def networks(sources: list[Tokens], targets: list[Tokens]) -> Float32Array:
            forward = self._forward.log_probabilities(sources, targets, threads)
            backward = self._backward.log_probabilities(targets, sources, threads)
            return np.array([forward, backward], np.float32).T

        climb(pools, weights, self.model.search, networks, trusts_network=self.model.trusts_network)

    def _hypotheses(
        self, best: list[tuple[Pool, Tokens]], details: bool, threads: int
    ) -> list[Hypothesis]:
        weights, names = self.model.weights, feature_names(self.model.phrase)
        made = [Hypothesis(list(each), float(pool.features[each] @ weights)) for pool, each in best]
        if not details:
            return made
        sources = [pool.proposals.source for pool, _ in best]
        linked = self.force(sources, [each for _, each in best], details=True, threads=threads)
        values = (pool.features[each][:, None].tolist() for pool, each in best)
        return [
            one._replace(links=forced.links, features=dict(zip(names, row, strict=True)))
            for one, forced, row in zip(made, linked, values, strict=True)
        ]
