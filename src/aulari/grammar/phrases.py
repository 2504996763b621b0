"""From the nodes of parses to phrase pairs with their two syntactic features."""

import numpy as np

from aulari.align.spans import PairSpans
from aulari.corpus.arrays import Bitext
from aulari.grammar.pieces import row_of_token
from aulari.runtime.arrays import Float32Array, Int32Array, Records
from aulari.runtime.hashing import distinct, hash_runs, pack, unpack

FEATURES = ("direct syntactic probability", "inverse syntactic probability")


def phrase_pairs(corpus: Bitext, pieces: Bitext, nodes: Records) -> PairSpans:
    """`nodes` lie in the `pieces` of `corpus`."""
    sentence = row_of_token(corpus.source, pieces.source.starts[:-1])[nodes["row"]]
    places, phrases = [], []
    for side, parts, edges in zip(corpus, pieces, ("st", "uv"), strict=True):
        start, end = (parts.starts[nodes["row"]] + nodes[edge] for edge in edges)
        phrases.append(distinct(hash_runs(side.words, start, end)).numbers)
        places += [(tokens - side.starts[sentence]).astype(np.int16) for tokens in (start, end)]
    pairs, pair_of_node = distinct(pack(*phrases))
    scores = _highest(pair_of_node, nodes["score"])
    features = np.stack([_normalised(given, scores) for given in unpack(pairs)], axis=1)
    source_start, source_end, target_start, target_end = places
    return PairSpans(
        sentence.astype(np.int32),
        source_start,
        source_end,
        target_start,
        target_end,
        features[pair_of_node],
    )


def _highest(groups: Int32Array, scores: Float32Array) -> Float32Array:
    highest = np.full(groups.max(initial=-1) + 1, -np.inf, np.float32)
    np.maximum.at(highest, groups, scores)
    return highest


def _normalised(groups: Int32Array, scores: Float32Array) -> Float32Array:
    """Log probabilities that sum to one in each group."""
    scores = scores - _highest(groups, scores)[groups]
    return scores - np.log(np.bincount(groups, np.exp(scores))).astype(np.float32)[groups]
