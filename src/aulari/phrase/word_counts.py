"""How often words translated each other in a model's corpus, as far as its table tells."""

from typing import NamedTuple

import numpy as np

from aulari.align.lexicon import WordCounts
from aulari.phrase.scoring import DIRECT, DIRECT_LEXICAL, FEATURES, RARITY
from aulari.phrase.table import PhrasePairs
from aulari.runtime.arrays import Float32Array, Int32Array, Int64Array, spread, starts_of
from aulari.runtime.hashing import pack, unpack
from aulari.runtime.kernels import kernel
from aulari.text.rows import Sentences
from aulari.text.vocabulary import UNKNOWN

_USUAL_COUNT = 10
"""Of a source phrase, in a table that has probabilities alone, as Moses' has."""
_SAMPLE = 20_000
_DOUBT = 1.0
"""Added to both counts, so that a rare word says little."""


class Columns(NamedTuple):
    """What a table's features are: Moses' four, perhaps the rest of FEATURES, and any others."""

    has_counts: bool
    usual: Float32Array  # What a new pair has in each of the others.

    @classmethod
    def of(cls, pairs: PhrasePairs) -> "Columns":
        some = pairs.scores[:: len(pairs.scores) // _SAMPLE + 1]
        rarity = some[:, RARITY : RARITY + 1]
        has_counts = some.shape[1] >= len(FEATURES) and bool(np.all((rarity > 0) & (rarity <= 1)))
        others = some[:, len(FEATURES) if has_counts else DIRECT_LEXICAL + 1 :]
        return cls(has_counts, np.minimum(np.quantile(others, 0.75, axis=0), 0, dtype=np.float32))

    def counts(self, pairs: PhrasePairs) -> Float32Array:
        if self.has_counts:
            return np.asarray(1 / pairs.scores[:, RARITY], np.float32)
        counts = _USUAL_COUNT * np.exp(np.minimum(pairs.scores[:, DIRECT], 0))
        return np.asarray(np.maximum(counts, 0.01), np.float32)

    def fitted(self, scores: Float32Array) -> Float32Array:
        """FEATURES as these columns."""
        shared = scores if self.has_counts else scores[:, : DIRECT_LEXICAL + 1]
        return np.hstack([shared, np.tile(self.usual, (len(scores), 1))])

    def with_more(self, columns: int) -> "Columns":
        return self._replace(usual=np.append(self.usual, np.zeros(columns, np.float32)))


class Dictionary(NamedTuple):
    pairs: WordCounts  # Each once, sorted.
    keys: Int64Array  # [pair]: its two words, packed.
    totals: tuple[Float32Array, Float32Array]  # [side][word]

    @classmethod
    def of(cls, table: PhrasePairs) -> "Dictionary":
        """From the links of the pairs whose source is one word."""
        pairs = table.take(np.flatnonzero(table.sources.lengths == 1))
        lengths, is_linked = pairs.targets.lengths, pairs.links != 0
        source = np.repeat(pairs.sources.words[pairs.phrase_of_pair()], lengths)
        # A pair with an unlinked word repeats an occurrence of the pair without that word.
        counts = Columns.of(table).counts(pairs) * np.where(pairs.targets.tally(~is_linked), 0.1, 1)
        keys, numbers = np.unique(pack(source, pairs.targets.words)[is_linked], return_inverse=True)
        summed = np.bincount(numbers, np.repeat(counts, lengths)[is_linked], len(keys))
        words = WordCounts(*unpack(keys), summed.astype(np.float32))
        return cls(words, keys, (words.totals(0, 1), words.totals(1, 1)))

    def among(self, source: Int32Array, target: Int32Array) -> WordCounts:
        """Renumbered for small vocabularies, in which word i is `source[i]` or `target[i]` here."""
        first, end = (np.searchsorted(self.keys, pack(source + n, 0 * source)) for n in (0, 1))
        rows = spread(first, end - first)
        own_target = np.zeros(max(len(self.totals[1]), target.max() + 1), np.int32)
        own_target[target] = np.arange(len(target))
        own_target[UNKNOWN] = UNKNOWN
        sources = np.repeat(np.arange(len(source), dtype=np.int32), end - first)
        found = WordCounts(sources, own_target[self.pairs.target[rows]], self.pairs.times[rows])
        rest = np.maximum(self.total(1, target) - found.totals(1, len(target)), 0)
        rest[UNKNOWN] = max(self.totals[1].sum() - found.times.sum() - rest.sum(), 0)
        others = np.full(len(target), UNKNOWN, np.int32), np.arange(len(target), dtype=np.int32)
        return WordCounts._make(map(np.concatenate, zip(found, (*others, rest), strict=True)))

    def total(self, side: int, words: Int32Array) -> Float32Array:
        totals = self.totals[side]
        return totals.take(words, mode="clip") * (words < len(totals))

    def times(self, source: Int32Array, target: Int32Array) -> Float32Array:
        keys = pack(source, target)
        if not len(self.keys):
            return np.zeros(len(keys), np.float32)
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        counts: Float32Array = self.pairs.times[at] * (self.keys[at] == keys)
        return counts


class Avoided(NamedTuple):
    """The pairs of words that a text has less often than a model would expect.

    It tells against all the model's phrases with such a pair, also those that the text lacks.
    """

    targets: Sentences  # [source word], sorted. Any further source word is taken for the last.
    log_ratios: Float32Array

    @classmethod
    def of(cls, general: Dictionary, close: Dictionary) -> "Avoided":
        rows = np.flatnonzero(close.total(0, general.pairs.source))
        source, target, times = WordCounts._make(column[rows] for column in general.pairs)
        expected = close.total(0, source) * times / general.total(0, source)
        ratios = np.log((close.times(source, target) + _DOUBT) / (expected + _DOUBT))
        kept = ratios < -0.1
        starts = starts_of(np.append(np.bincount(source[kept]), 0))
        return cls(Sentences(target[kept], starts), ratios[kept].astype(np.float32))

    def scores(self, pairs: PhrasePairs) -> Float32Array:
        scores = np.zeros(pairs.targets.size, np.float32)
        _add_avoided(self, pairs, scores)
        return scores


@kernel
def _add_avoided(avoided: Avoided, pairs: PhrasePairs, scores: Float32Array) -> None:
    sources, targets = pairs.sources, pairs.targets
    for phrase in range(len(pairs.first_pair) - 1):
        for i in range(sources.starts[phrase + 1] - sources.starts[phrase]):
            word = min(sources.words[sources.starts[phrase] + i], len(avoided.targets.starts) - 2)
            first = avoided.targets.starts[word]
            listed = avoided.targets.words[first : avoided.targets.starts[word + 1]]
            for pair in range(pairs.first_pair[phrase], pairs.first_pair[phrase + 1]):
                for j in range(targets.starts[pair], targets.starts[pair + 1]):
                    if len(listed) and pairs.links[j] >> i & 1:
                        at = np.searchsorted(listed, targets.words[j])
                        if at < len(listed) and listed[at] == targets.words[j]:
                            scores[pair] += avoided.log_ratios[first + at]
