"""The rules of a grammar in Chomsky normal form (Wu 1997): their start, and their re-estimation.

A binary rule is A → [B C], which keeps the order in the target, or A → ⟨B C⟩, which inverts it.
A lexical rule is A → x/y, A → x/ε or A → ε/y. Non-terminal 0 is the start symbol.
"""

from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime.arrays import Float32Array, Float64Array, Int32Array, Int64Array, starts_of
from aulari.runtime.hashing import pack, unpack
from aulari.runtime.kernels import inner

STRAIGHT, INVERTED = 0, 1
NONE = -1

_UNLINKED_COUNT = 0.1  # Any word may go untranslated, and so any pair has a parse.
_INVERTED_SHARE = 0.2
_HOME_WEIGHT = 8.0
_KEPT = 0.1  # The share of the old counts in the new, without which unused rules would be lost.


class Leaves(NamedTuple):
    """Numbers what lexical rules yield: the pairs x/y, then each x/ε, then each ε/y."""

    target: Int32Array  # Source word x is paired with `target[starts[x]:starts[x + 1]]`, sorted.
    starts: Int64Array


class Counts(NamedTuple):
    """How often each rule is used."""

    binary: Float64Array  # [A, orientation, B, C]
    lexical: Float64Array  # [leaf, A]

    def updated(self, found: "Counts") -> "Counts":
        """Each non-terminal's rules move towards their maximum likelihood, so it cannot fall."""
        return Counts(
            *(_KEPT * old + (1 - _KEPT) * new for old, new in zip(self, found, strict=True))
        )

    def merged(self) -> "Counts":
        """The counts of a grammar whose one non-terminal stands for all of these."""
        return Counts(self.binary.sum((0, 2, 3), keepdims=True), self.lexical.sum(1, keepdims=True))

    def rules(self) -> "Rules":
        totals = self.binary.sum((1, 2, 3)) + self.lexical.sum(0)
        binary = np.log(self.binary) - np.log(totals).reshape(-1, 1, 1, 1)
        return Rules(binary.astype(np.float32), np.log(self.lexical / totals).astype(np.float32))


class Rules(NamedTuple):
    """Log probabilities, laid out as `Counts`."""

    binary: Float32Array
    lexical: Float32Array


@inner
def leaf_of_pair(leaves: Leaves, x: int, y: int) -> int:
    low, high = leaves.starts[x], leaves.starts[x + 1]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if leaves.target[middle] <= y else (low, middle)
    return low if low < high and leaves.target[low] == y else NONE


@inner
def leaf_of_source(leaves: Leaves, x: int) -> int:
    return len(leaves.target) + x


@inner
def leaf_of_target(leaves: Leaves, y: int) -> int:
    return len(leaves.target) + len(leaves.starts) - 1 + y


def heuristic_start(
    corpus: Bitext, vocabularies: Vocabularies, links: Links, nonterminals: int, seed: int
) -> tuple[Leaves, Counts]:
    """Counts leaves in `links`, and gives each non-terminal a band of word frequencies.

    A leaf holds one word a side, so a word's links share it, and what is left goes to ε.
    """
    tokens = links.tokens(corpus)
    share = 1 / np.maximum(*(np.bincount(ends)[ends] for ends in tokens))
    words = [side.words[ends] for side, ends in zip(corpus, tokens, strict=True)]
    pairs, pair_of_link = np.unique(pack(*words), return_inverse=True)
    source, target = unpack(pairs)
    leaves = Leaves(target, starts_of(np.bincount(source, minlength=len(vocabularies.source))))

    counts, bands = [np.bincount(pair_of_link, share)], []
    for side, vocabulary, linked in zip(corpus, vocabularies, words, strict=True):
        frequency = np.bincount(side.words, minlength=len(vocabulary))
        counts.append(frequency - np.bincount(linked, share, len(vocabulary)) + _UNLINKED_COUNT)
        bands.append(_bands(frequency, nonterminals))
    home = np.concatenate([bands[0][source], *bands])
    lexical = np.where(home[:, None] == np.arange(nonterminals), _HOME_WEIGHT, 1.0)
    lexical *= (np.concatenate(counts) / lexical.sum(1))[:, None]

    binary = np.random.default_rng(seed).uniform(1, 2, (nonterminals, 2, *2 * [nonterminals]))
    binary /= binary.sum((0, 2, 3), keepdims=True)
    binary[:, STRAIGHT] *= 1 - _INVERTED_SHARE
    binary[:, INVERTED] *= _INVERTED_SHARE
    inner_nodes = max(lexical.sum() - corpus.size, 1)
    return leaves, Counts(inner_nodes * binary, lexical)


def _bands(frequency: Int64Array, bands: int) -> Int64Array:
    """Each word's band, from the rarest words to the commonest, with as many tokens in each."""
    order = np.argsort(frequency, kind="stable")
    band = np.empty_like(order)
    band[order] = bands * (np.cumsum(frequency[order]) - frequency[order]) // (frequency.sum() + 1)
    return band
