"""Climbing from the engines' proposals to the best candidate that splicing them can make.

The networks' scores cost far more than all else. So in each round the other features pick a few
candidates for them, and the single edits that prove good are then tried together.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from aulari.hybrid.features import BACKWARD, FORWARD, WORDS, Judge
from aulari.hybrid.proposals import Proposals, Tokens
from aulari.hybrid.settings import HybridSearch
from aulari.hybrid.splicing import Edit, edits_toward, spliced, together
from aulari.runtime.arrays import Float32Array

Networks = Callable[[list[Tokens], list[Tokens]], Float32Array]
"""From sources and their translations to [pair, (forward, backward)] log probabilities."""

_SEEDS = 2
"""So many of each engine's best are always scored."""
_MOST_JOINT = 3


class Pool:
    """A sentence's candidates. It may be searched again with other weights, and keeps them all."""

    def __init__(self, proposals: Proposals, judge: Judge) -> None:
        self.proposals, self._judge = proposals, judge
        self.features: dict[Tokens, Float32Array] = {}
        self.found: list[Tokens] = []
        """Those that the networks have scored in the latest search."""
        self.heard: set[Tokens] = set()
        self._base: Tokens = ()
        self._ready: list[Tokens] = []
        self._edits: dict[Tokens, Edit] = {}

    def ranked(self, weights: Float32Array) -> list[Tokens]:
        return sorted(self.found, key=lambda each: -(self.features[each] @ weights))

    def seeds(self, trusts_network: bool) -> list[Tokens]:
        self.found, self._base = [], ()
        lists = [self.proposals.phrase, self.proposals.neural]
        lists = lists if trusts_network or not lists[0].scores else lists[:1]
        self._ready = [each for ranked in lists for each in ranked.scores]
        return self._judged(each for ranked in lists for each in list(ranked.scores)[:_SEEDS])

    def promising(self, weights: Float32Array, wanted: int, splices: bool) -> list[Tokens]:
        """Until the networks have scored one, it is taken to please them as the best one does."""
        if not self.found:
            return []
        base, proposals = self.ranked(weights)[0], self.proposals.all
        self._base, self._edits = base, {}
        if splices:
            edits = dict.fromkeys(e for other in proposals for e in edits_toward(base, other))
            self._edits = {spliced(base, [edit]): edit for edit in edits if edit.is_even}
        others = self._judged([*self._edits, *self._ready])
        if not others:
            return []
        features, known = np.array([self.features[each] for each in others]), self.features[base]
        features[:, FORWARD] = known[FORWARD] * (features[:, WORDS] + 1) / (known[WORDS] + 1)
        features[:, BACKWARD] = known[BACKWARD]
        return [others[n] for n in np.argsort(-(features @ weights), kind="stable")[:wanted]]

    def joint(self, weights: Float32Array) -> list[Tokens]:
        ranked = self.ranked(weights)
        better = ranked[: ranked.index(self._base)] if ranked else []
        edits = [self._edits[each] for each in better if each in self._edits]
        return self._judged(list(together(self._base, edits))[-_MOST_JOINT:])

    def _judged(self, candidates: Iterable[Tokens]) -> list[Tokens]:
        found, is_whole = set(self.found), self.proposals.is_whole
        fresh = [x for x in dict.fromkeys(candidates) if x not in found and is_whole(x)]
        if new := [each for each in fresh if each not in self.features]:
            self.features.update(zip(new, self._judge.features(self.proposals, new), strict=True))
        return fresh


def climb(
    pools: Sequence[Pool],
    weights: Float32Array,
    settings: HybridSearch,
    networks: Networks,
    *,
    trusts_network: bool,
) -> None:
    """Fills in what each pool has `found`."""

    def score(chosen: list[list[Tokens]]) -> None:
        pairs = [(pool, each) for pool, some in zip(pools, chosen, strict=True) for each in some]
        new = [(pool, each) for pool, each in pairs if each not in pool.heard]
        scores = networks([pool.proposals.source for pool, _ in new], [each for _, each in new])
        for (pool, each), both in zip(new, scores, strict=True):
            pool.features[each][[FORWARD, BACKWARD]] = both
            pool.heard.add(each)
        for pool, each in pairs:
            pool.found.append(each)

    score([pool.seeds(trusts_network) for pool in pools])
    for _ in range(max(settings.rounds, 1)):
        score([pool.promising(weights, settings.scored, settings.rounds > 0) for pool in pools])
        score([pool.joint(weights) for pool in pools])
