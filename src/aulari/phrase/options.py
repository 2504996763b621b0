"""Translation options: the best few translations of every span in a block of sentences."""

from typing import NamedTuple

import numpy as np

from aulari.lm.automaton import EMPTY, Automaton, advance
from aulari.phrase.recent import Recent, recent_gain
from aulari.phrase.table import (
    ABSENT,
    DISCONTINUOUS,
    MONOTONE,
    NEXT,
    ORIENTATIONS,
    SWAP,
    PhrasePairs,
    PhraseTable,
    find_phrases,
)
from aulari.phrase.weights import UNKNOWN_WORD, Weights
from aulari.runtime.arrays import Float32Array, Int32Array, Int64Array, starts_of
from aulari.runtime.hashing import distinct
from aulari.runtime.kernels import inner, kernel
from aulari.text.rows import Sentences

CAN_FOLLOW, CAN_SWAP = 1, 2
"""Bits that say which orientations are open to the next phrase, besides a jump."""


class Options(NamedTuple):
    """The options of one span lie together, best first. All scores are weighted."""

    spans: Int32Array  # [position in the block, length - 1, (first option, end of options)]
    pair: Int64Array  # [option]: its row of the table, or ABSENT for a word that passes through.
    targets: Sentences
    score: Float32Array  # What does not depend on the context.
    estimate: Float32Array  # The same, with the language models as if nothing came before.
    reordering: Float32Array  # [option, 2 * ORIENTATIONS]
    onward: Float32Array  # [option, open orientations]: the most that the next step can give it.
    outlook: Float32Array  # The estimate with the expected reordering scores.


class _Models(NamedTuple):
    own: Automaton
    recent: Recent
    states: Int32Array  # Room for `recent_gain`.


def collect_options(
    table: PhraseTable,
    models: tuple[Automaton, Recent],
    weights: Weights,
    text: Sentences,
    copies: Sentences,
    limit: int,
    passing_reordering: Float32Array,
) -> Options:
    """Row i of `copies` is what `text.words[i]` becomes, should it pass through."""
    found = find_phrases(table, text)
    spanned = found != ABSENT
    passing = ~spanned[:, 0]
    keys = found.astype(np.int64)
    keys[passing, 0] = -1 - np.flatnonzero(passing)  # A negative phrase is a word passing through.
    spanned[:, 0] = True
    phrases, phrase_of_span = distinct(keys[spanned])
    first_pair = table.pairs.first_pair
    rows = first_pair[np.maximum(phrases, 0)], first_pair[np.maximum(phrases, -1) + 1]
    starts = starts_of(np.clip(rows[1] - rows[0], 1, limit))
    spans = np.zeros((*found.shape, 2), np.int32)
    spans[spanned] = np.stack([starts[:-1], starts[1:]], axis=1)[phrase_of_span]

    size = starts[-1]
    words = np.diff(table.pairs.targets.starts[np.stack(rows)], axis=0).sum() + len(copies.words)
    score, estimate, outlook = np.empty((3, size), np.float32)
    targets = Sentences(np.empty(words, np.int32), np.zeros(size + 1, np.int64))
    reordering, onward = (
        np.zeros((size, 2 * ORIENTATIONS), np.float32),
        np.zeros((size, 4), np.float32),
    )
    options = Options(
        spans, np.empty(size, np.int64), targets, score, estimate, reordering, onward, outlook
    )
    scorers = _Models(*models, np.empty(len(models[1].shares), np.int32))
    _fill(table.pairs, scorers, weights, (phrases, starts), (copies, passing_reordering), options)
    return options


@kernel
def _fill(
    pairs: PhrasePairs,
    models: _Models,
    weights: Weights,
    wanted: tuple[Int64Array, Int64Array],
    passing: tuple[Sentences, Float32Array],
    options: Options,
) -> None:
    """Gives each of the `wanted` phrases its options, from their start up to the next phrase's."""
    (phrases, starts), (copies, passing_reordering) = wanted, passing
    words, bounds = options.targets
    for n, phrase in enumerate(phrases):
        first = starts[n]
        if phrase < 0:
            copy = copies.words[copies.starts[-1 - phrase] : copies.starts[-phrase]]
            bounds[first + 1] = bounds[first] + len(copy)
            for i in range(len(copy)):
                words[bounds[first] + i] = copy[i]
            score = UNKNOWN_WORD + weights.phrases[0] - weights.words[0] * np.float32(len(copy))
            estimate = score + _language_models(models, weights, copy)
            options.pair[first], options.score[first] = ABSENT, score
            options.estimate[first] = estimate
            _weigh_reordering(passing_reordering, weights.reordering, first, options)
            continue
        _rank(pairs, models, weights, phrase, range(first, starts[n + 1]), options)
        for option in range(first, starts[n + 1]):
            pair, at = options.pair[option], bounds[option]
            for i in range(pairs.targets.starts[pair], pairs.targets.starts[pair + 1]):
                words[at], at = pairs.targets.words[i], at + 1
            bounds[option + 1] = at
            _weigh_reordering(pairs.reordering[pair], weights.reordering, option, options)


@inner
def _rank(
    pairs: PhrasePairs,
    models: _Models,
    weights: Weights,
    phrase: int,
    slots: range,
    options: Options,
) -> None:
    """Sorts the best pairs into `slots`, by the scores to which Moses applies its table limit."""
    filled = slots.start
    for pair in range(pairs.first_pair[phrase], pairs.first_pair[phrase + 1]):
        words = pairs.targets.words[pairs.targets.starts[pair] : pairs.targets.starts[pair + 1]]
        score = weights.phrases[0] - weights.words[0] * np.float32(len(words))
        for feature in range(len(weights.table)):
            score += weights.table[feature] * pairs.scores[pair, feature]
        estimate = score + _language_models(models, weights, words)
        if filled == slots.stop and estimate <= options.estimate[filled - 1]:
            continue
        filled = min(filled + 1, slots.stop)
        at = filled - 1
        while at > slots.start and options.estimate[at - 1] < estimate:
            options.pair[at], options.score[at] = options.pair[at - 1], options.score[at - 1]
            options.estimate[at], at = options.estimate[at - 1], at - 1
        options.pair[at], options.score[at], options.estimate[at] = pair, score, estimate


@inner
def _language_models(models: _Models, weights: Weights, words: Int32Array) -> np.float32:
    total = np.float32(0)
    for model in range(len(weights.language_models)):
        state = EMPTY
        for word in words:
            log_prob, state = advance(models.own, model, state, word)
            total += weights.language_models[model] * log_prob
    if len(models.states):
        for model in range(len(models.states)):
            models.states[model] = EMPTY
        total += recent_gain(models.own, models.recent, models.states, words, False)
    return total


@inner
def _weigh_reordering(
    log_probs: Float32Array, weights: Float32Array, option: int, options: Options
) -> None:
    """Expecting each orientation by its own probability is what lets a narrow beam reorder well."""
    scores = options.reordering[option]
    options.outlook[option] = options.estimate[option]
    for way in range(2 * ORIENTATIONS):
        scores[way] = weights[way] * log_probs[way]
        options.outlook[option] += np.exp(log_probs[way]) * scores[way]
    for opened in range(4):
        following = scores[NEXT + MONOTONE] if opened & CAN_FOLLOW else scores[NEXT + DISCONTINUOUS]
        swapping = scores[NEXT + SWAP] if opened & CAN_SWAP else scores[NEXT + DISCONTINUOUS]
        options.onward[option, opened] = max(following, swapping, scores[NEXT + DISCONTINUOUS])
