"""Joining a phrase table with the pairs of a small text that is closer to what is translated."""

from dataclasses import dataclass

import numpy as np

from aulari.phrase.scoring import (
    DIRECT,
    DIRECT_LEXICAL,
    INVERSE,
    INVERSE_LEXICAL,
    LONG_RARITY,
    RARITY,
)
from aulari.phrase.table import (
    ABSENT,
    PhrasePairs,
    PhraseTable,
    build_table,
    find_phrases,
    join_pairs,
)
from aulari.phrase.word_counts import Avoided, Columns
from aulari.runtime.arrays import Float32Array, Int32Array, Int64Array, starts_of
from aulari.runtime.hashing import distinct, hash_runs
from aulari.runtime.settings import bounded
from aulari.text.rows import Sentences

ADDED = (
    "is in the closer text",
    "is only in the closer text",
    "log(1 + its count in the closer text)",
    "source words of a pair that is in the closer text",
    "how far the closer text avoids its pairs of words",
)
"""The features that follow the general table's."""


@dataclass(frozen=True)
class Mixing:
    trust: float = bounded(1.0, 0.001, 1000)
    """So many uses of a source phrase in the closer text count as much as one elsewhere..."""
    damping: float = bounded(0.3, 0, 1)
    """...after its uses elsewhere are raised to this power."""


def mixed_table(
    general: PhraseTable, columns: Columns, close: PhrasePairs, avoided: Avoided, settings: Mixing
) -> PhraseTable:
    """As `mix`, with less work for the many source phrases that `close` lacks."""
    found = find_phrases(general, close.sources)
    is_met = np.zeros(general.pairs.sources.size, bool)
    is_met[found[found != ABSENT]] = True
    met, rest = (general.pairs.take(np.flatnonzero(flags)) for flags in (is_met, ~is_met))
    rest = rest._replace(scores=_widened(rest, avoided))
    return build_table([mix(met, columns, close, avoided, settings), rest])


def mix(
    general: PhrasePairs, columns: Columns, close: PhrasePairs, avoided: Avoided, settings: Mixing
) -> PhrasePairs:
    """The pairs of both, with their probabilities interpolated, and the ADDED features."""
    old = general.targets.size
    both = join_pairs([general, close._replace(scores=columns.fitted(close.scores))])
    phrases, phrase_of_source = distinct(_hashes(both.sources))
    phrase_of_row = phrase_of_source[both.phrase_of_pair()]
    _, pair_of_row = distinct(_hashes(both.targets) * 31 + phrase_of_row)
    # An imported table may list a pair twice. The closer text's joins the later one.
    row_of_pair = np.full(len(pair_of_row), -1)
    row_of_pair[pair_of_row[:old]] = np.arange(old)
    twin = row_of_pair[pair_of_row[old:]]
    is_new = twin < 0
    rows = np.where(is_new, np.arange(old, len(pair_of_row)), twin)

    counts, own_counts = columns.counts(general), 1 / close.scores[:, RARITY]
    elsewhere = np.bincount(phrase_of_row[:old], counts, len(phrases))
    here = np.bincount(phrase_of_row[old:], own_counts, len(phrases))
    weight = settings.trust * elsewhere**settings.damping * (elsewhere > 0)
    share = (here / np.maximum(here + weight, 1e-9)).astype(np.float32)
    scores = _widened(both, avoided)
    scores[:old, DIRECT] += np.log1p(-share[phrase_of_row[:old]])
    own_share = share[phrase_of_row[old:]]
    earlier = np.where(is_new[:, None], 0, np.exp(scores[rows][:, [DIRECT, INVERSE]]))
    own = np.exp(close.scores)
    scores[rows, DIRECT] = np.log(earlier[:, 0] + own_share * own[:, DIRECT])
    scores[rows, INVERSE] = np.log(earlier[:, 1] + own_share * (own[:, INVERSE] - earlier[:, 1]))
    for column in DIRECT_LEXICAL, INVERSE_LEXICAL:
        scores[rows, column] = close.scores[:, column]
    total, lengths = own_counts.copy(), close.sources.lengths[close.phrase_of_pair()]
    total[~is_new] += counts[twin[~is_new]]
    if columns.has_counts:
        scores[rows, RARITY], scores[rows, LONG_RARITY] = 1 / total, (lengths - 1) / total
    scores[rows, -len(ADDED) : -1] = np.column_stack(
        [np.ones(len(rows)), is_new, np.log1p(own_counts), lengths]
    )
    part = (own_counts / (total + 1))[:, None]
    ways = part * np.exp(close.reordering) + (1 - part) * np.exp(both.reordering[rows])
    both.reordering[rows] = np.log(ways)

    kept = np.concatenate([np.arange(old), rows[is_new]])
    kept = kept[np.argsort(phrase_of_row[kept], kind="stable")]
    first_pair = starts_of(np.bincount(phrase_of_row[kept], minlength=len(phrases)))
    sources = both.sources.take(_examples(phrase_of_source, len(phrases)))
    return both._replace(scores=scores).with_rows(sources, first_pair, kept)


def _widened(pairs: PhrasePairs, avoided: Avoided) -> Float32Array:
    scores = np.zeros((len(pairs.scores), pairs.scores.shape[1] + len(ADDED)), np.float32)
    scores[:, : -len(ADDED)], scores[:, -1] = pairs.scores, avoided.scores(pairs)
    return scores


def _hashes(rows: Sentences) -> Int64Array:
    return hash_runs(rows.words, rows.starts[:-1], rows.starts[1:])


def _examples(numbers: Int32Array, size: int) -> Int64Array:
    examples = np.empty(size, np.int64)
    examples[numbers] = np.arange(len(numbers))
    return examples
