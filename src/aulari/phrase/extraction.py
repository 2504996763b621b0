"""Listing the phrase pairs that are consistent with a word alignment (Koehn et al. 2003).

The code is symmetric: one side is `given`, and the `other` is what it translates to. Pairs are
listed one partition at a time, and all pairs of one given phrase fall in the same partition.
"""

from typing import NamedTuple

import numpy as np

from aulari.phrase.lexical import UNLINKED, LinkedSide
from aulari.phrase.table import DISCONTINUOUS, MONOTONE, SWAP
from aulari.runtime.arrays import Int32Array, Record, Records
from aulari.runtime.hashing import hash_words, mix
from aulari.runtime.kernels import inner, kernel
from aulari.text.rows import Sentences

_PHRASE = np.dtype(
    [
        ("hash", "i8"),  # Stands for the words: among a billion phrases, 0.03 pairs collide.
        ("log_weight", "f4"),
        ("start", "i2"),
        ("partition", "i2"),
        ("length", "u1"),
        ("unlinked", "u1"),
    ]
)
OCCURRENCE = np.dtype(
    [("given", _PHRASE), ("other", _PHRASE), ("sentence", "i4"), ("previous", "u1"), ("next", "u1")]
)
_BUFFER = 1 << 19  # More than the pairs of any one sentence's position.


class Partition(NamedTuple):
    number: int
    total: int  # A power of two.


class Span(NamedTuple):
    start: int
    end: int


def occurrences(
    given: LinkedSide, other: LinkedSide, partition: Partition, longest: int
) -> list[Records]:
    parts = []
    token = 0
    while token < len(given.text.words):
        found = np.empty(_BUFFER, OCCURRENCE)
        sentence = int(np.searchsorted(given.text.starts, token, side="right")) - 1
        token, size = _extract(given, other, partition, longest, sentence, token, found)
        parts.append(found[:size])
    return parts


@inner
def _partition_of(words: Int32Array, span: Span, partitions: int) -> int:
    """By the first two words, since one frequent word alone would overfill its partition."""
    hashed = mix(0, words[span.start])
    return (
        mix(hashed, words[span.start + 1]) if span.end - span.start > 1 else hashed
    ) & partitions - 1


@inner
def sentence_of(side: LinkedSide, n: int) -> LinkedSide:
    start, end = side.text.starts[n], side.text.starts[n + 1]
    text = Sentences(side.text.words[start:end], side.text.starts)
    first, last = side.first_link[start:end], side.last_link[start:end]
    return LinkedSide(text, first, last, side.log_weight[start:end], side.literals)


@inner
def _is_consistent(other: LinkedSide, linked: Span, given: Span) -> bool:
    """Whether no word of `linked` has a link outside `given`."""
    for j in range(linked.start, linked.end):
        if other.first_link[j] < given.start or other.last_link[j] >= given.end:
            return False
    return True


@inner
def describe(phrase: Record, side: LinkedSide, span: Span, partitions: int) -> int:
    """Fills in `phrase`, and returns the sum of its literals."""
    log_weight, unlinked, literals = 0.0, 0, 0
    for i in range(span.start, span.end):
        log_weight += side.log_weight[i]
        unlinked += side.last_link[i] == UNLINKED
        literals += side.literals[side.text.words[i]]
    phrase.hash = hash_words(side.text.words, span.start, span.end)
    phrase.log_weight, phrase.unlinked = log_weight, unlinked
    phrase.start, phrase.length = span.start, span.end - span.start
    phrase.partition = _partition_of(side.text.words, span, partitions)
    return literals


@inner
def orientation(given: LinkedSide, other: LinkedSide, span: Span, j: int, step: int) -> int:
    """How `span` lies to word `j`, just before its translation (`step` -1) or just after (1)."""
    if not 0 <= j < len(other.last_link):
        at_edge = span.start == 0 if step < 0 else span.end == len(given.last_link)
        return MONOTONE if at_edge else DISCONTINUOUS
    if other.last_link[j] == span.start - 1 and span.start > 0:
        return MONOTONE if step < 0 else SWAP
    if other.first_link[j] == span.end:
        return SWAP if step < 0 else MONOTONE
    return DISCONTINUOUS


@inner
def _extract_at(
    given: LinkedSide,
    other: LinkedSide,
    start: int,
    partition: Partition,
    longest: int,
    found: Records,
) -> int:
    """Lists one sentence pair's pairs whose given phrase begins at `start`. Returns how many."""
    size = 0
    first, last = len(other.last_link), UNLINKED
    for end in range(start + 1, min(start + longest, len(given.last_link)) + 1):
        span = Span(start, end)
        first, last = min(first, given.first_link[end - 1]), max(last, given.last_link[end - 1])
        if _partition_of(given.text.words, span, partition.total) != partition.number:
            continue
        if not 0 <= last - first < longest or not _is_consistent(
            other, Span(first, last + 1), span
        ):
            continue
        for left in range(first, max(last - longest, -1), -1):
            if left < first and other.last_link[left] != UNLINKED:
                break
            previous = orientation(given, other, span, left - 1, -1)
            for right in range(last, min(left + longest, len(other.last_link))):
                if right > last and other.last_link[right] != UNLINKED:
                    break
                pair = found[size]
                pair.previous, pair.next = previous, orientation(given, other, span, right + 1, 1)
                literals = describe(pair.given, given, span, partition.total)
                # A pair that drops, changes or invents a number or an address is not kept.
                size += literals == describe(
                    pair.other, other, Span(left, right + 1), partition.total
                )
    return size


@kernel
def _extract(
    given: LinkedSide,
    other: LinkedSide,
    partition: Partition,
    longest: int,
    n: int,
    first_token: int,
    found: Records,
) -> tuple[int, int]:
    """Goes on from `first_token`, in sentence `n`. Returns the next token and the pairs listed."""
    words, starts = given.text
    size = 0
    for token in range(first_token, len(words)):
        while token >= starts[n + 1]:
            n += 1
        alone = _partition_of(words, Span(token, token + 1), partition.total)
        longer = _partition_of(words, Span(token, min(token + 2, len(words))), partition.total)
        if partition.number != alone and partition.number != longer:
            continue
        if size + longest**3 > len(found):
            return token, size
        start = token - starts[n]
        for _ in range(
            _extract_at(
                sentence_of(given, n),
                sentence_of(other, n),
                start,
                partition,
                longest,
                found[size:],
            )
        ):
            found[size].sentence = n
            size += 1
    return len(words), size
