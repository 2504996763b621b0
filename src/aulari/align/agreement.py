"""Training both directions to agree (Liang et al. 2006): IBM Model 1, then HMMs.

A *cell* is a source position and a target position of one sentence pair. The E step multiplies
the two directions' posteriors in each cell, and that product is the count for both.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aulari.align.hmm import MAX_JUMP, Trellis, hmm_posteriors, model1_posteriors, new_trellis
from aulari.align.lexicon import Lexicon, LexiconEstimator, WordCounts
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime.arrays import Float32Array, Float64Array, Int32Array, Int64Array
from aulari.runtime.hashing import Numbering
from aulari.runtime.kernels import kernel
from aulari.runtime.progress import Advance
from aulari.runtime.settings import bounded
from aulari.runtime.threads import in_order

_CELLS_IN_BLOCK = 200_000
_PAIRS_FOR_JUMPS = 3000  # A few dozen parameters need no more sentences than this.
_JUMP_SMOOTHING = 0.1
_NEAR = np.exp(-0.7 * np.abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1)) + 0.02
_USUAL_JUMPS = 30  # With known word pairs the text may be one sentence, which shows too few.


@dataclass(frozen=True)
class AlignerTraining:
    model1_rounds: int = bounded(3, 1, 100)
    hmm_rounds: int = bounded(3, 0, 100)
    stem_letters: int = bounded(4, 1, 1000)


class Block(NamedTuple):
    """Sentence pairs with the number of the word pair in each cell, target position first."""

    text: Bitext
    cells: Int32Array


class _Jumps(NamedTuple):
    """Probabilities [direction, jump], or none for Model 1, and which pairs to count them in."""

    probabilities: Float32Array
    count_every: int


def cut_by_cells(corpus: Bitext, cells: int) -> list[range]:
    """Runs of sentence pairs of about equal size, none much over `cells`."""
    ends = np.cumsum(corpus.source.lengths * corpus.target.lengths + 1)
    cuts = np.searchsorted(ends, np.linspace(0, ends[-1], ends[-1] // cells + 2), side="right")
    return [range(start, end) for start, end in pairwise(cuts) if start < end]


def agreed_posteriors(
    corpus: Bitext,
    vocabularies: Vocabularies,
    settings: AlignerTraining,
    threads: int,
    advance: Advance,
    known: WordCounts,
) -> Iterator[tuple[Bitext, Float32Array]]:
    """Trains on `corpus`, then yields it in blocks, with each cell's product of posteriors."""
    pairs = Numbering(len(corpus.source.words))
    blocks = [
        _number_cells(corpus.part(rows), pairs) for rows in cut_by_cells(corpus, _CELLS_IN_BLOCK)
    ]
    estimator = LexiconEstimator(corpus, vocabularies, pairs, settings.stem_letters, known)
    del pairs
    lexicon = estimator.uniform()
    jumps = _Jumps(np.zeros((2, 0), np.float32), corpus.size // _PAIRS_FOR_JUMPS + 1)
    rounds = settings.model1_rounds + settings.hmm_rounds

    def expect(block: Block) -> tuple[Float32Array, Float64Array]:
        longest = int(max(side.lengths.max() for side in block.text))
        agreed = np.empty(len(block.cells), np.float32)
        jump_counts = np.zeros(jumps.probabilities.shape)
        _expect(
            block, lexicon, jumps, (new_trellis(longest), new_trellis(longest)), agreed, jump_counts
        )
        return agreed, jump_counts

    def expectations() -> Iterator[tuple[Block, Float32Array, Float64Array]]:
        for block, result in zip(blocks, in_order(expect, blocks, threads), strict=True):
            advance(block.text.size / (rounds + 1))
            yield block, *result

    for finished in range(1, rounds + 1):
        counts = np.zeros(len(lexicon.forward.translate), np.float32)
        all_jump_counts = np.zeros(jumps.probabilities.shape)
        for block, agreed, jump_counts in expectations():
            _add_counts(counts, block.cells, agreed)
            all_jump_counts += jump_counts
        lexicon = estimator.estimate(counts)
        if finished == settings.model1_rounds:
            jumps = jumps._replace(probabilities=np.array([_NEAR, _NEAR], np.float32))
        elif finished > settings.model1_rounds:
            all_jump_counts += _USUAL_JUMPS * _NEAR * bool(known.times.size)
            jumps = jumps._replace(probabilities=_estimate_jumps(all_jump_counts))
    for block, agreed, _ in expectations():
        yield block.text, agreed


def _estimate_jumps(counts: Float64Array) -> Float32Array:
    counts[:, [0, -1]] = counts[:, [1, -2]]  # The outermost counts are sums over all longer jumps.
    shares = counts / (counts.sum(axis=1, keepdims=True) + 1)
    smoothed: Float64Array = (1 - _JUMP_SMOOTHING) * shares + _JUMP_SMOOTHING / counts.shape[1]
    return smoothed.astype(np.float32)


def _number_cells(text: Bitext, pairs: Numbering) -> Block:
    keys = np.empty(text.source.lengths @ text.target.lengths, np.int64)
    _list_word_pairs(text, keys)
    return Block(text, pairs.add(keys))


@kernel
def _list_word_pairs(text: Bitext, keys: Int64Array) -> None:
    source, target = text
    cell = 0
    for n in range(len(source.starts) - 1):
        for j in range(target.starts[n], target.starts[n + 1]):
            for i in range(source.starts[n], source.starts[n + 1]):
                keys[cell] = np.int64(source.words[i]) << 32 | target.words[j]
                cell += 1


@kernel
def _expect(
    block: Block,
    lexicon: Lexicon,
    jumps: _Jumps,
    trellises: tuple[Trellis, Trellis],
    agreed: Float32Array,
    jump_counts: Float64Array,
) -> None:
    source, target = block.text
    forward, backward = trellises
    first = 0
    for n in range(len(source.starts) - 1):
        source_words = source.words[source.starts[n] : source.starts[n + 1]]
        target_words = target.words[target.starts[n] : target.starts[n + 1]]
        lengths = len(source_words), len(target_words)
        if min(lengths) == 0:
            continue
        for i in range(lengths[0]):
            backward.unlinked[i] = lexicon.backward.unlinked[source_words[i]]
        for j in range(lengths[1]):
            forward.unlinked[j] = lexicon.forward.unlinked[target_words[j]]
            for i in range(lengths[0]):
                pair = block.cells[first + j * lengths[0] + i]
                forward.emit[j, i + 1] = lexicon.forward.translate[pair]
                backward.emit[i, j + 1] = lexicon.backward.translate[pair]
        counted = jump_counts.shape[1] if n % jumps.count_every == 0 else 0
        for way in range(2):
            trellis, given, observed = trellises[way], lengths[way], lengths[1 - way]
            if jumps.probabilities.size:
                counts = jump_counts[way, :counted]
                hmm_posteriors(trellis, given, observed, jumps.probabilities[way], counts)
            else:
                model1_posteriors(trellis, given, observed)
        for j in range(lengths[1]):
            for i in range(lengths[0]):
                agreed[first] = forward.posterior[j, i + 1] * backward.posterior[i, j + 1]
                first += 1


@kernel
def _add_counts(counts: Float32Array, cells: Int32Array, agreed: Float32Array) -> None:
    for cell in range(len(cells)):
        if agreed[cell] > 1e-6:
            counts[cells[cell]] += agreed[cell]
