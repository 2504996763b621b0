"""Phrase pairs that something else listed, such as a parser, as occurrences to count.

They need not be consistent with the links, so only the links inside a pair count for it.
"""

from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.align.spans import PairSpans
from aulari.phrase.extraction import OCCURRENCE, Span, describe, orientation, sentence_of
from aulari.phrase.lexical import UNLINKED, LinkedSide, WordPairs
from aulari.phrase.table import MAX_PHRASE
from aulari.runtime.arrays import BoolArray, Float32Array, Int16Array, Record, Records
from aulari.runtime.kernels import inner, kernel

_LOWEST = -100.0  # Stands for a probability of nought.


class Listed(NamedTuple):
    found: Records  # Occurrences, with the source given.
    features: Float32Array  # [occurrence, feature]
    floor: Float32Array  # [feature]: for a pair that is not listed, 1 below the lowest that is.

    def within(self, partition: int, side: int) -> "Listed":
        """Those whose source (`side` 0) or target is in `partition`, with that side given."""
        given = ("given", "other")[side]
        here = np.flatnonzero(self.found[given]["partition"] == partition)
        found = self.found.take(here)
        if side:
            found["given"], found["other"] = found["other"], found["given"].copy()
        return Listed(found, self.features[here], self.floor)


class _LinkEnds(NamedTuple):
    """The links as one side sees them."""

    own: Int16Array  # [link]: a position.
    other: Int16Array
    probability: Float32Array  # [link]: of its own word, given the other.
    frequency: Float32Array  # [word]: its share of the text.


def list_occurrences(
    spans: PairSpans,
    sides: tuple[LinkedSide, LinkedSide],
    links: Links,
    words: WordPairs,
    partitions: int,
) -> Listed:
    """Leaves out pairs that change a number, have an empty side, or are too long for a table."""
    usable = np.ones(len(spans.sentence), bool)
    bounds = (spans.source_start, spans.source_end), (spans.target_start, spans.target_end)
    for side, (start, end) in zip(sides, bounds, strict=True):
        if np.any((start < 0) | (end > side.text.lengths[spans.sentence])):
            raise ValueError("A listed phrase lies outside its sentence.")
        usable &= (start < end) & (end - start <= MAX_PHRASE)
    source, target = (
        (np.bincount(side.text.words) / len(side.text.words)).astype(np.float32) for side in sides
    )
    ends = (
        _LinkEnds(links.source, links.target, words.inverse[words.of_link], source),
        _LinkEnds(links.target, links.source, words.direct[words.of_link], target),
    )
    found = np.zeros(len(usable), OCCURRENCE)
    _describe_pairs(spans, *sides, links, *ends, partitions, found, usable)
    features = np.maximum(spans.features[usable], _LOWEST, dtype=np.float32)
    return Listed(found.take(np.flatnonzero(usable)), features, features.min(0, initial=0) - 1)


@inner
def _weigh(
    phrase: Record, side: LinkedSide, ends: _LinkEnds, links: Span, own: Span, other: Span
) -> None:
    """A word whose links all lie outside the pair is as likely as it is anywhere."""
    log_weight, unlinked = 0.0, 0
    for i in range(own.start, own.end):
        if side.first_link[i] >= other.start and side.last_link[i] < other.end:
            log_weight += side.log_weight[i]
            unlinked += side.last_link[i] == UNLINKED
            continue
        total, inside = 0.0, 0
        for link in range(links.start, links.end):
            if ends.own[link] == i and other.start <= ends.other[link] < other.end:
                total += ends.probability[link]
                inside += 1
        log_weight += np.log(total / inside if inside else ends.frequency[side.text.words[i]])
        unlinked += inside == 0
    phrase.log_weight, phrase.unlinked = log_weight, unlinked


@kernel
def _describe_pairs(
    spans: PairSpans,
    sources: LinkedSide,
    targets: LinkedSide,
    links: Links,
    source_ends: _LinkEnds,
    target_ends: _LinkEnds,
    partitions: int,
    found: Records,
    usable: BoolArray,
) -> None:
    for k, n in enumerate(spans.sentence):
        if not usable[k]:
            continue
        source, target = sentence_of(sources, n), sentence_of(targets, n)
        given = Span(spans.source_start[k], spans.source_end[k])
        other = Span(spans.target_start[k], spans.target_end[k])
        pair = found[k]
        pair.sentence = n
        pair.previous = orientation(source, target, given, other.start - 1, -1)
        pair.next = orientation(source, target, given, other.end, 1)
        literals = describe(pair.given, source, given, partitions)
        usable[k] = literals == describe(pair.other, target, other, partitions)
        own_links = Span(links.starts[n], links.starts[n + 1])
        _weigh(pair.given, source, source_ends, own_links, given, other)
        _weigh(pair.other, target, target_ends, own_links, other, given)
