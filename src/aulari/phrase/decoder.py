"""Decoding blocks of sentences, and reading words, links and features off the derivations."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aulari.lm.automaton import Automaton, score_words, sum_by_sentence
from aulari.phrase.future import MAX_DISTORTION
from aulari.phrase.lattice import Lattice, new_lattice
from aulari.phrase.nbest import Derivations, Tails, best_paths, new_derivations, new_tails
from aulari.phrase.options import Options, collect_options
from aulari.phrase.recent import NOTHING_RECENT, Recent
from aulari.phrase.search import Problem, Workspace, new_workspace, search
from aulari.phrase.table import ABSENT, NEXT, PhrasePairs, PhraseTable
from aulari.phrase.weights import Weights
from aulari.runtime.arrays import BoolArray, Float32Array, Int32Array, Int64Array, spread
from aulari.runtime.kernels import kernel
from aulari.runtime.settings import bounded
from aulari.text.rows import Sentences

MAX_TOKENS = 250
"""The longest sentence that the decoder takes."""
_IN_ORDER = [0.8, 0.05, 0.15]  # Monotone, swap, discontinuous.


@dataclass(frozen=True)
class Search:
    pops: int = bounded(150, 1, 50_000)
    """How many candidates are scored for each number of words covered."""
    distortion_limit: int = bounded(12, 0, MAX_DISTORTION)
    monotone: bool = False
    table_limit: int = bounded(20, 1, 1_000_000)
    """How many translations of each source phrase are tried."""
    reranked: int = bounded(200, 1, 10_000)
    """How many translations a model that has a reranker chooses from."""
    unknown_in_order: bool = False
    """Whether a word that passes through is expected to stay beside its neighbours, as in a name.
    Otherwise it has no reordering scores, as in Moses."""

    @property
    def passing_reordering(self) -> Float32Array:
        return np.log(_IN_ORDER * 2, dtype=np.float32) * self.unknown_in_order


class Block(NamedTuple):
    """Sentences to decode. The arrays run parallel to `text.words`."""

    text: Sentences
    copies: Sentences  # The target words that are spelt the same, should this one pass through.
    zones: Int32Array


class Decoder(NamedTuple):
    table: PhraseTable
    models: Automaton
    weights: Weights
    recent: Recent = NOTHING_RECENT

    def decode(self, block: Block, settings: Search, wanted: int) -> "Decoded":
        """Up to `wanted` distinct translations of each sentence, best first. None may be empty."""
        (text, copies, zones), passing = block, settings.passing_reordering
        options = collect_options(
            self.table,
            (self.models, self.recent),
            self.weights,
            text,
            copies,
            settings.table_limit,
            passing,
        )
        problem = Problem(
            options,
            self.models,
            self.weights.language_models,
            self.recent,
            distortion_weight=self.weights.distortion[0],
            distortion_limit=0 if settings.monotone else settings.distortion_limit,
            pops=settings.pops,
            zones=zones,
        )
        longest = int(text.lengths.max())
        if longest > MAX_TOKENS or text.lengths.min() < 1:
            raise ValueError(f"The decoder takes sentences of 1 to {MAX_TOKENS} tokens.")
        models = max(len(problem.model_weights), len(self.recent.shares))
        lattice = new_lattice(longest * settings.pops + 2, models)
        room = new_workspace(problem, longest), lattice, new_tails(longest, wanted)
        out = new_derivations(len(text.words), text.size, wanted)
        found = _decode(problem, text.starts, room, wanted, out)
        steps = out.steps[: out.first_step[found]]
        paths = Derivations(
            steps, out.first_step[: found + 1], out.sentence[:found], out.score[:found]
        )
        by_step = options.targets.take(steps["option"])
        translations = Sentences(by_step.words, by_step.starts[paths.first_step])
        return Decoded(self, text, options, paths, translations, passing)


class Decoded(NamedTuple):
    decoder: Decoder
    source: Sentences
    options: Options
    paths: Derivations
    text: Sentences  # [derivation]
    passing_reordering: Float32Array

    def take(self, rows: Int64Array, scores: Float32Array) -> "Decoded":
        """These derivations only, with new `scores`."""
        paths = self.paths
        steps = Sentences(paths.steps, paths.first_step).take(rows)
        kept = Derivations(*steps, paths.sentence[rows], scores[rows])
        return self._replace(paths=kept, text=self.text.take(rows))

    def links(self) -> tuple[tuple[Int64Array, Int64Array], BoolArray]:
        """Each link's ends in `source.words` and `text.words`, and if it passes a word through."""
        pairs = self.decoder.table.pairs
        option = self.paths.steps["option"]
        lengths, pair = self.options.targets.lengths[option], self.options.pair[option]
        known = pair != ABSENT
        copied = np.repeat(~known, lengths)
        masks = np.ones(len(copied), "<i4")
        masks[~copied] = pairs.links[spread(pairs.targets.starts[pair[known]], lengths[known])]
        target, offset = np.divmod(
            np.flatnonzero(np.unpackbits(masks.view(np.uint8), bitorder="little")), 32
        )
        return (self.phrase_starts()[target] + offset, target), copied[target]

    def phrase_starts(self) -> Int64Array:
        """For each word of `text`, where its phrase starts in `source.words`."""
        sentence_starts = np.repeat(
            self.source.starts[self.paths.sentence], np.diff(self.paths.first_step)
        )
        steps = self.paths.steps
        return np.repeat(
            sentence_starts + steps["start"], self.options.targets.lengths[steps["option"]]
        )

    def features(self) -> Float32Array:
        """[derivation, feature], worked out afresh from the steps."""
        table, models, weights, _ = self.decoder
        features = np.zeros((self.text.size, len(weights.vector())), np.float32)
        groups = weights.like(features)
        _add_steps(table.pairs, self.options.pair, self.passing_reordering, self.paths, groups)
        for model in range(len(weights.language_models)):
            groups.language_models[:, model] = sum_by_sentence(
                score_words(models, self.text, model), self.text
            )
        groups.words[:, 0] = -self.text.lengths
        groups.phrases[:, 0] = np.diff(self.paths.first_step)
        return features


@kernel
def _decode(
    problem: Problem,
    starts: Int64Array,
    room: tuple[Workspace, Lattice, Tails],
    wanted: int,
    out: Derivations,
) -> int:
    work, lattice, tails = room
    found = 0
    for n in range(len(starts) - 1):
        final = search(problem, slice(starts[n], starts[n + 1]), work, lattice)
        first, found = (
            found,
            best_paths(problem.options, lattice, final, tails, out, range(found, found + wanted)),
        )
        for derivation in range(first, found):
            out.sentence[derivation] = n
    return found


@kernel
def _add_steps(
    pairs: PhrasePairs,
    pair_of: Int64Array,
    passing: Float32Array,
    paths: Derivations,
    features: Weights,
) -> None:
    for d in range(len(paths.score)):
        previous, end = passing, 0
        for step in paths.steps[paths.first_step[d] : paths.first_step[d + 1]]:
            pair, way = pair_of[step.option], step.orientation
            features.distortion[d, 0] -= abs(step.start - end)
            own = passing if pair == ABSENT else pairs.reordering[pair]
            features.reordering[d, way] += own[way]
            if end:
                features.reordering[d, NEXT + way] += previous[NEXT + way]
            if pair != ABSENT:
                for feature in range(pairs.scores.shape[1]):
                    features.table[d, feature] += pairs.scores[pair, feature]
            previous, end = own, step.end
