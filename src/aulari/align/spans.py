"""Phrase pairs by their places in a corpus, as an aligner of chunks or a parser lists them."""

from typing import NamedTuple

from aulari.runtime.arrays import Float32Array, Int16Array, Int32Array


class PairSpans(NamedTuple):
    """In order of sentence. Positions count from the start of the sentence, and ends exclude."""

    sentence: Int32Array
    source_start: Int16Array
    source_end: Int16Array
    target_start: Int16Array
    target_end: Int16Array
    features: Float32Array  # [pair, feature]: log probabilities for the table; there may be none.
