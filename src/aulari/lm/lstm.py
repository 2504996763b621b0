"""An LSTM language model as arrays, and its scores, which need no PyTorch.

It reads a word as the sum of its class' and its stem's embedding. With o the projected state, the
next word's class has the probability softmax(o · class), and the word has softmax(o · stem + prior)
among the members of that class (Goodman 2001). `neural/language_model.py` trains it.
"""

from typing import NamedTuple

import numpy as np

from aulari.lm.factoring import Factoring
from aulari.runtime.arrays import Float32Array, Int32Array, Integers
from aulari.runtime.hashing import distinct, pack, unpack
from aulari.runtime.threads import blocks
from aulari.text.rows import Sentences
from aulari.text.vocabulary import START, with_ends

_SENTENCES_AT_ONCE = 1024


class LstmLanguageModel(NamedTuple):
    factoring: Factoring
    classes: Float32Array  # [class, embedding]
    stems: Float32Array  # [stem, embedding]
    gates: Float32Array  # [embedding + width, 4 · width]: in, forget, new and out.
    bias: Float32Array  # [4 · width]
    projection: Float32Array  # [width, embedding]


def score_words(model: LstmLanguageModel, text: Sentences) -> Float32Array:
    """The log probability of each word, with each sentence's end after its words.

    Sentences that stand near each other, as in an n-best list, share the work for a common start.
    """
    parts = [
        _score_block(model, with_ends(text.part(rows)))
        for rows in blocks(text.size, _SENTENCES_AT_ONCE)
    ]
    return np.concatenate([np.empty(0, np.float32), *parts])


def _score_block(model: LstmLanguageModel, text: Sentences) -> Float32Array:
    """Walks the trie of the sentences, a level at a time. States have a row for each prefix."""
    scores = np.empty(len(text.words), np.float32)
    at, ends = text.starts[:-1], text.starts[1:]
    prefixes, read = np.zeros(text.size, np.int32), np.array([START], np.int32)
    state = cell = np.zeros((1, len(model.projection)), np.float32)
    while len(at):
        state, cell = _advance(model, read, state, cell)
        keys, edges = distinct(pack(prefixes, text.words[at]))
        parents, words = unpack(keys)
        scores[at] = _log_probabilities(model, state @ model.projection, parents, words)[edges]
        goes_on = at + 1 < ends
        at, ends = at[goes_on] + 1, ends[goes_on]
        kept, prefixes = distinct(edges[goes_on].astype(np.int64))
        read, state, cell = words[kept], state[parents[kept]], cell[parents[kept]]
    return scores


def _advance(
    model: LstmLanguageModel, words: Int32Array, state: Float32Array, cell: Float32Array
) -> tuple[Float32Array, Float32Array]:
    factoring = model.factoring
    embedded = model.classes[factoring.class_of[words]] + model.stems[factoring.stem_of[words]]
    gates = np.hstack([embedded, state]) @ model.gates
    gates += model.bias
    entry, forget, new, exit = np.hsplit(gates, 4)
    cell = _sigmoid(forget) * cell + _sigmoid(entry) * np.tanh(new)
    return _sigmoid(exit) * np.tanh(cell), cell


def _sigmoid(x: Float32Array) -> Float32Array:
    y: Float32Array = 0.5 + 0.5 * np.tanh(0.5 * x)
    return y


def _log_probabilities(
    model: LstmLanguageModel, outputs: Float32Array, rows: Int32Array, words: Int32Array
) -> Float32Array:
    """Of `words[i]` after `outputs[rows[i]]`."""
    factoring, logits = model.factoring, outputs @ model.classes.T
    logits[:, START] = -np.inf
    scores = _log_softmax_at(logits, rows, factoring.class_of[words])

    shared = factoring.shares_its_class(words)
    rows, words = rows[shared], words[shared]
    classes = factoring.class_of[words]
    members = model.stems[factoring.member_stems[classes]]
    logits = (members @ outputs[rows, :, None])[:, :, 0] + factoring.member_priors[classes]
    scores[shared] += _log_softmax_at(logits, np.arange(len(words)), factoring.place_of[words])
    return scores


def _log_softmax_at(logits: Float32Array, rows: Integers, columns: Integers) -> Float32Array:
    """It overwrites `logits`."""
    logits -= logits.max(axis=1, keepdims=True)
    chosen: Float32Array = logits[rows, columns]
    chosen -= np.log(np.exp(logits, out=logits).sum(axis=1))[rows]
    return chosen
