"""The first pass: the links of the best parse under one non-terminal, by a beam search.

With one non-terminal it is all the same where unlinked words attach. So a hypothesis is just the
target span from its first link to its last, and its *gain*: the log of how much likelier it is
than leaving all its words unlinked. Hypotheses of one source span are ranked by their gain less
that of the given links which they make impossible, after Zhang and Gildea (2005).
"""

from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.grammar.pairs import Pair
from aulari.grammar.rules import INVERTED, NONE, STRAIGHT, Rules
from aulari.runtime.arrays import Float32Array, Int32Array, Records
from aulari.runtime.kernels import inner

_HYPOTHESIS = np.dtype(
    [
        ("merit", "f4"),
        ("gain", "f4"),
        ("start", "i2"),
        ("end", "i2"),
        ("split", "i2"),
        ("left", "i2"),  # Its rank in the beam of the source words before `split`, or NONE.
        ("right", "i2"),
    ],
    align=True,
)
_TIE = 0.01  # Among repeated words, the given link wins.


class Guide(NamedTuple):
    """Some links, one at most for each word."""

    source: Int32Array  # [j]: a position, or NONE.
    gain: Float32Array  # [j]


class Beams(NamedTuple):
    hypotheses: Records  # [source start, source end, rank]
    sizes: Int32Array  # [source start, source end]
    gains: Float32Array  # [i, j]
    given: Guide
    forgone: Float32Array  # [j]: the gain of given links from before j to outside the source span.
    chosen: Int32Array  # [source start, source end]: the rank that the best parse uses, or NONE.


def new_guide(longest: int) -> Guide:
    return Guide(np.empty(longest, np.int32), np.empty(longest, np.float32))


def new_beams(longest: int, beam: int) -> Beams:
    spans = longest + 1, longest + 1
    return Beams(
        hypotheses=np.empty((*spans, beam), _HYPOTHESIS),
        sizes=np.empty(spans, np.int32),
        gains=np.empty(spans, np.float32),
        given=new_guide(longest),
        forgone=np.empty(longest + 1, np.float32),
        chosen=np.empty(spans, np.int32),
    )


@inner
def find_guide(
    pair: Pair, links: Links, row: int, merged: Rules, beams: Beams, guide: Guide
) -> None:
    straight, inverted = merged.binary[0, STRAIGHT, 0, 0], merged.binary[0, INVERTED, 0, 0]
    attach = max(straight, inverted)
    _weigh_leaves(pair, merged.lexical, attach, beams.gains)
    _weigh_given(pair, links, row, beams)
    for end in range(1, pair.sources + 1):
        for start in range(end - 1, -1, -1):
            beams.sizes[start, end], beams.chosen[start, end] = 0, NONE
            if pair.allowed[start, end]:
                _fill_beam(pair, beams, start, end, straight - attach, inverted - attach)
    _trace(pair, beams, guide)


@inner
def _weigh_leaves(pair: Pair, lexical: Float32Array, attach: float, gains: Float32Array) -> None:
    for i in range(pair.sources):
        alone = lexical[pair.leaf[i, pair.targets], 0] + attach
        for j in range(pair.targets):
            gains[i, j] = -np.inf
            if pair.leaf[i, j] != NONE:
                apart = alone + lexical[pair.leaf[pair.sources, j], 0]
                gains[i, j] = lexical[pair.leaf[i, j], 0] - apart


@inner
def _weigh_given(pair: Pair, links: Links, row: int, beams: Beams) -> None:
    """Keeps the given links that are the best of both their words."""
    given = beams.given
    for j in range(pair.targets):
        given.source[j], given.gain[j] = NONE, 0
    for link in range(links.starts[row], links.starts[row + 1]):
        i, j = links.source[link], links.target[link]
        beams.gains[i, j] += _TIE
        if beams.gains[i, j] > given.gain[j]:
            given.source[j], given.gain[j] = i, beams.gains[i, j]
    for j in range(pair.targets):
        for rival in range(j):
            if given.source[rival] == given.source[j]:
                given.gain[rival if given.gain[rival] < given.gain[j] else j] = 0


@inner
def _fill_beam(
    pair: Pair, beams: Beams, start: int, end: int, straight: float, inverted: float
) -> None:
    beams.forgone[0] = 0
    for j in range(pair.targets):
        outside = not start <= beams.given.source[j] < end
        beams.forgone[j + 1] = beams.forgone[j] + outside * beams.given.gain[j]
    if end - start == 1:
        for j in range(pair.targets):
            _offer(beams, start, end, beams.gains[start, j], (j, j + 1), (end, NONE, NONE))
    for split in range(start + 1, end):
        if not (pair.allowed[start, split] and pair.allowed[split, end]):
            continue
        lefts, rights = beams.hypotheses[start, split], beams.hypotheses[split, end]
        for b in range(beams.sizes[split, end]):
            span = rights[b].start, rights[b].end
            _offer(beams, start, end, rights[b].gain, span, (split, NONE, b))
        for a in range(beams.sizes[start, split]):
            left = lefts[a]
            _offer(beams, start, end, left.gain, (left.start, left.end), (split, a, NONE))
            for b in range(beams.sizes[split, end]):
                right = rights[b]
                if left.end <= right.start or right.end <= left.start:
                    order = straight if left.start < right.start else inverted
                    span = min(left.start, right.start), max(left.end, right.end)
                    _offer(beams, start, end, left.gain + right.gain + order, span, (split, a, b))


@inner
def _offer(
    beams: Beams, start: int, end: int, gain: float, span: tuple[int, int], by: tuple[int, int, int]
) -> None:
    """A beam is sorted by merit, and has one hypothesis for each target span."""
    beam, size = beams.hypotheses[start, end], beams.sizes[start, end]
    merit = np.float32(gain - (beams.forgone[span[1]] - beams.forgone[span[0]]))
    if gain == -np.inf or (size == len(beam) and merit <= beam[size - 1].merit):
        return
    at = 0
    while at < size and (beam[at].start != span[0] or beam[at].end != span[1]):
        at += 1
    if at < size and merit <= beam[at].merit:
        return
    at = min(at, len(beam) - 1)
    beams.sizes[start, end] = max(size, at + 1)
    while at and beam[at - 1].merit < merit:
        beam[at] = beam[at - 1]
        at -= 1
    new = beam[at]
    new.merit, new.gain = merit, gain
    new.start, new.end = span
    new.split, new.left, new.right = by


@inner
def _trace(pair: Pair, beams: Beams, guide: Guide) -> None:
    for j in range(pair.targets):
        guide.source[j] = NONE
    whole = 0, pair.sources
    if pair.sources and beams.sizes[whole] and beams.hypotheses[0, pair.sources, 0].gain > 0:
        beams.chosen[whole] = 0
    for start in range(pair.sources):
        for end in range(pair.sources, start, -1):
            if beams.chosen[start, end] == NONE:
                continue
            best = beams.hypotheses[start, end, beams.chosen[start, end]]
            if end - start == 1:
                guide.source[best.start], guide.gain[best.start] = start, best.gain
            else:
                beams.chosen[start, best.split] = best.left
                beams.chosen[best.split, end] = best.right
