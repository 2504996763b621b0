"""From attention between pieces to links between tokens."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from aulari.runtime.arrays import Float32Array

NO_TOKEN = -1
"""The token of a piece that is no text, such as the end of the sentence or a language's tag."""

_STRONG = 0.35


def owners(piece_sizes: Iterable[int], token_sizes: Iterable[int]) -> list[int]:
    """The token that each piece starts in, where the two are cuts of one text."""
    ends = list(accumulate(token_sizes))
    starts = accumulate(piece_sizes, initial=0)
    return [min(bisect_right(ends, start), len(ends) - 1) for start in starts][:-1]


def links_from_attention(
    attention: Float32Array, source_tokens: Sequence[int], target_tokens: Sequence[int]
) -> list[tuple[int, int]]:
    """(source token, target token), given the token that each column and each row is a piece of.

    A target token is linked to what it attends to most, unless that is no text, and to any other
    source token that has a large share of its attention.
    """
    if max(source_tokens, default=NO_TOKEN) < 0 or max(target_tokens, default=NO_TOKEN) < 0:
        return []
    shares = (_membership(target_tokens) @ attention @ _membership(source_tokens).T)[:-1]
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
    is_link = (shares >= np.minimum(shares.max(axis=1, keepdims=True), _STRONG)) & (shares > 0)
    sources, targets = np.nonzero(is_link[:, :-1].T)
    return list(zip(sources.tolist(), targets.tolist(), strict=True))


def links_by_position(sources: int, targets: int) -> list[tuple[int, int]]:
    """The diagonal, for a network whose attention tells nothing."""
    return [(int((j + 0.5) * sources / targets), j) for j in range(targets if sources else 0)]


def _membership(tokens: Sequence[int]) -> Float32Array:
    """Shape (tokens + 1, pieces). The last row is NO_TOKEN's."""
    table = np.zeros((max(tokens) + 2, len(tokens)), np.float32)
    table[tokens, np.arange(len(tokens))] = 1
    return table
