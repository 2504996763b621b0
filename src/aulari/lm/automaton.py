"""N-gram models as one automaton, which is the form in which they are queried.

A state is a context that can matter to a later word, so a history is a single integer and equal
states recombine. Several models share the arrays, so that kernels compile once for any number.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aulari.lm.ngrams import Ngrams, Order
from aulari.runtime.arrays import Float32Array, Int32Array, Records
from aulari.runtime.hashing import mix
from aulari.runtime.kernels import inner, kernel
from aulari.text.rows import Sentences
from aulari.text.vocabulary import END, START, UNKNOWN

EMPTY = 0
"""The state of no context, in every model."""

_UNIGRAM = np.dtype([("symbol", "i4"), ("log_prob", "f4"), ("state", "i4")])
_EDGE = np.dtype([("context", "i4"), ("symbol", "i4"), ("log_prob", "f4"), ("state", "i4")])
# `followers` has bit (symbol mod 64) set for each edge, which spares most failing look-ups.
_STATE = np.dtype([("backoff", "f4"), ("shorter", "i4"), ("followers", "i8")])


class Automaton(NamedTuple):
    unigrams: Records  # [model, word]; a word's symbol is its id in that model's own vocabulary.
    states: Records
    edges: Records  # A hash table of the longer n-grams. A free slot's context is EMPTY.


NO_MODELS = Automaton(np.zeros((0, 0), _UNIGRAM), np.zeros(1, _STATE), np.zeros(1, _EDGE))


def build_automaton(
    models: Sequence[Ngrams], symbols: Sequence[Int32Array] | None = None
) -> Automaton:
    """`symbols[m][word]` is what model m calls a word, such as its class. By default, the same."""
    all_orders = [model.orders() for model in models]
    own_states, states = _number_states(all_orders)
    edges = sum(int(model.starts[-1] - model.starts[1]) for model in models)
    shared = np.zeros(states, _STATE), np.zeros(edges + edges // 2 + 1, _EDGE)
    by_word = []
    for m, (orders, own) in enumerate(zip(all_orders, own_states, strict=True)):
        unigrams = np.rec.fromarrays([orders[0].word, orders[0].log_prob, own[0]], _UNIGRAM)
        automaton = Automaton(np.asarray(unigrams).view(_UNIGRAM)[np.newaxis], *shared)
        automaton.states["backoff"][own[0]] = orders[0].backoff
        for n in range(1, len(orders)):
            _add_order(automaton, orders[n], own[n - 1], own[n])
        by_word.append(automaton.unigrams[0, symbols[m] if symbols else slice(None)])
    return Automaton(np.stack(by_word), *shared)


def score_words(automaton: Automaton, text: Sentences, model: int = 0) -> Float32Array:
    """The log probability of each word, with each sentence's end after its words."""
    scores = np.empty(len(text.words) + text.size, np.float32)
    _score_words(automaton, model, text, scores)
    return scores


def sum_by_sentence(scores: Float32Array, text: Sentences) -> Float32Array:
    """Of scores that are laid out as those of `score_words`."""
    return np.add.reduceat(scores, text.starts[:-1] + np.arange(text.size))


def with_more_words(automaton: Automaton, words: int, each: int = 1) -> Automaton:
    """For a vocabulary that has grown by `words`, which it takes for unknown ones.

    A word has `each` ids in a row, as one for each of its cased forms.
    """
    more = np.tile(automaton.unigrams[:, UNKNOWN * each : (UNKNOWN + 1) * each], words)
    return automaton._replace(unigrams=np.concatenate([automaton.unigrams, more], axis=1))


@inner
def start_state(automaton: Automaton, model: int) -> Any:
    return automaton.unigrams[model, START].state


@inner
def advance(automaton: Automaton, model: int, state: int, word: int) -> tuple[Any, Any]:
    """The log probability of `word` in `state`, and the state after it."""
    unigram = automaton.unigrams[model, word]
    backoff = np.float32(0)
    while state != EMPTY:
        context = automaton.states[state]
        if context.followers >> (unigram.symbol & 63) & 1:
            edge = automaton.edges[_find_edge(automaton.edges, state, unigram.symbol)]
            if edge.context != EMPTY:
                return backoff + edge.log_prob, edge.state
        backoff += context.backoff
        state = context.shorter
    return backoff + unigram.log_prob, unigram.state


@inner
def _find_edge(edges: Records, context: int, symbol: int) -> int:
    """The slot that holds this edge, or the free one where it belongs."""
    at = (mix(context << 32, symbol) & 0x7FFFFFFF) * len(edges) >> 31
    while edges[at].context != EMPTY and (
        edges[at].context != context or edges[at].symbol != symbol
    ):
        at = at + 1 if at + 1 < len(edges) else 0
    return at


def _number_states(all_orders: list[list[Order]]) -> tuple[list[list[Int32Array]], int]:
    """Each n-gram's own state, or EMPTY where it needs none, and the number of states."""
    own_states: list[list[Int32Array]] = []
    states = 1
    for orders in all_orders:
        own_states.append([])
        for order, above in zip(orders, [*orders[1:], None], strict=True):
            matters = (order.backoff != 0) & (above is not None)
            if above:
                matters[above.context] = True
            own_states[-1].append((np.cumsum(matters, dtype=np.int32) + (states - 1)) * matters)
            states += int(np.count_nonzero(matters))
    return own_states, states


@kernel
def _add_order(automaton: Automaton, order: Order, contexts: Int32Array, own: Int32Array) -> None:
    for n in range(len(order.word)):
        state, word = contexts[order.context[n]], order.word[n]
        context = automaton.states[state]
        backed_off, shorter = advance(automaton, 0, context.shorter, word)
        context.followers |= 1 << (word & 63)
        edge = automaton.edges[_find_edge(automaton.edges, state, word)]
        edge.context, edge.symbol, edge.log_prob, edge.state = (
            state,
            word,
            order.log_prob[n],
            shorter,
        )
        if np.isnan(edge.log_prob):
            edge.log_prob = context.backoff + backed_off
        if own[n] != EMPTY:
            edge.state = own[n]
            automaton.states[own[n]].backoff = order.backoff[n]
            automaton.states[own[n]].shorter = shorter


@kernel
def _score_words(automaton: Automaton, model: int, text: Sentences, scores: Float32Array) -> None:
    for n in range(len(text.starts) - 1):
        state = start_state(automaton, model)
        for i in range(text.starts[n], text.starts[n + 1] + 1):
            word = text.words[i] if i < text.starts[n + 1] else END
            scores[i + n], state = advance(automaton, model, state, word)
