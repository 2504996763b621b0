"""The edits that TER counts: words inserted, deleted or replaced, and blocks of words moved.

The true minimum is NP-hard, so Snover et al. (2006) move greedily, for as long as a move lowers the
edit distance. Scores compare only if the limits and the ties are the same: these are sacreBLEU's.
"""

from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import BoolArray, Int32Array, Int64Array
from aulari.runtime.kernels import inner, kernel
from aulari.text.rows import Sentences

LONGEST_BLOCK = 10
FARTHEST_MOVE = 50
MOST_MOVES_TRIED = 1000
BAND = 25
"""How far the edit distance looks to each side of the diagonal."""

_FAR = 1 << 29


class _Room(NamedTuple):
    """What the search writes on, large enough for every sentence."""

    words: Int32Array
    """The hypothesis, with the moves made so far."""
    costs: Int32Array
    """The table of its edit distance."""
    trial_words: Int32Array
    trial_costs: Int32Array
    is_wrong: BoolArray
    """For each word of the hypothesis."""
    is_missed: BoolArray
    """For each word of the reference."""
    reached: Int32Array
    """For j words of the reference, how many of the hypothesis are aligned by then."""


class _Band(NamedTuple):
    """The part of the table that is filled: row i is the first i words of the hypothesis."""

    slope: float
    reach: int
    columns: int


class _Move(NamedTuple):
    """Its fields are in the order in which moves are ranked, the lowest first."""

    distance: int
    minus_length: int
    start: int
    target: int


def count_edits(hypotheses: Sentences, references: Sentences) -> Int64Array:
    longest = int(hypotheses.lengths.max(initial=0)) + 1
    longest_reference = int(references.lengths.max(initial=0)) + 1
    cells = (longest + 1) * (2 * BAND + 2) + 2 * longest_reference
    room = _Room(
        words=np.empty(longest, np.int32),
        costs=np.empty(cells, np.int32),
        trial_words=np.empty(longest, np.int32),
        trial_costs=np.empty(cells, np.int32),
        is_wrong=np.empty(longest, np.bool_),
        is_missed=np.empty(longest_reference, np.bool_),
        reached=np.empty(longest_reference, np.int32),
    )
    edits = np.empty(hypotheses.size, np.int64)
    _count_edits(hypotheses, references, room, edits)
    return edits


@kernel
def _count_edits(
    hypotheses: Sentences, references: Sentences, room: _Room, edits: Int64Array
) -> None:
    for sentence in range(len(edits)):
        hypothesis = hypotheses.words[hypotheses.starts[sentence] : hypotheses.starts[sentence + 1]]
        reference = references.words[references.starts[sentence] : references.starts[sentence + 1]]
        if len(hypothesis) == 0 or len(reference) == 0:
            edits[sentence] = len(hypothesis) + len(reference)
            continue
        words = room.words[: len(hypothesis)]
        _copy(hypothesis, words)
        slope = len(reference) / len(words)
        # Where one side is far the longer, neighbouring rows must still overlap.
        reach = int(np.ceil(slope / 2 + BAND)) if slope / 2 > BAND else BAND
        band = _Band(slope, reach, len(reference) + 1)
        moves = tried = 0
        while True:
            distance = _fill(room.costs, band, words, reference, 0)
            _align(band, words, reference, room)
            best, tried = _best_move(band, words, reference, room, tried)
            if tried >= MOST_MOVES_TRIED or best.distance >= distance:
                break
            _move(words, best.start, -best.minus_length, best.target, room.trial_words)
            _copy(room.trial_words[: len(words)], words)
            moves += 1
        edits[sentence] = moves + distance


@inner
def _best_move(
    band: _Band, words: Int32Array, reference: Int32Array, room: _Room, tried: int
) -> tuple[_Move, int]:
    """Tries each block with an error that the reference has elsewhere, and misses there."""
    best = _Move(_FAR, 0, 0, 0)
    trial = room.trial_words[: len(words)]
    for start in range(len(words)):
        nearest = max(start - FARTHEST_MOVE, 0)
        for place in range(nearest, min(start + FARTHEST_MOVE + 1, len(reference))):
            is_wrong = is_missed = False
            longest = min(LONGEST_BLOCK, len(words) - start, len(reference) - place)
            for length in range(1, longest + 1):
                if words[start + length - 1] != reference[place + length - 1]:
                    break
                is_wrong |= room.is_wrong[start + length - 1]
                is_missed |= room.is_missed[place + length - 1]
                if not (is_wrong and is_missed) or 0 < room.reached[place + 1] - start <= length:
                    continue
                for j in range(place, place + length + 1):
                    target = int(room.reached[j])
                    if j > place and target == room.reached[j - 1]:
                        continue
                    _move(words, start, length, target, trial)
                    same = min(start, target)
                    row = slice(_row_start(band, same), _row_start(band, same + 1))
                    _copy(room.costs[row], room.trial_costs[row])
                    distance = _fill(room.trial_costs, band, trial, reference, same)
                    move = _Move(distance, -length, start, np.int64(target))  # type: ignore[arg-type]
                    if move < best:
                        best = move
                    tried += 1
                if tried >= MOST_MOVES_TRIED:
                    return best, tried
    return best, tried


@inner
def _move(words: Int32Array, start: int, length: int, target: int, moved: Int32Array) -> None:
    """Puts a block before the word at `target`. A target inside it moves it right by as much."""
    to = target - length if target > start + length else min(target, len(words) - length)
    for i in range(len(words)):
        if to <= i < to + length:
            moved[i] = words[start + i - to]
        else:
            other = i if i < to else i - length
            moved[i] = words[other if other < start else other + length]


@inner
def _fill(
    costs: Int32Array, band: _Band, words: Int32Array, reference: Int32Array, known: int
) -> int:
    """The edit distance, given the table's rows up to `known`."""
    for i in range(known + 1, len(words) + 1):
        first, end = _columns(band, i)
        row = costs[_row_start(band, i) :]
        left, diagonal = _FAR, _cost(costs, band, i - 1, first - 1)
        for j in range(first, end):
            above = _cost(costs, band, i - 1, j)
            differs = j == 0 or words[i - 1] != reference[j - 1]
            left = min(diagonal + differs, above + 1, left + 1)
            row[j - first], diagonal = left, above
    return _cost(costs, band, len(words), len(reference))


@inner
def _align(band: _Band, words: Int32Array, reference: Int32Array, room: _Room) -> None:
    """Walks back through the table. Of equal steps, a pair comes first, then a deletion."""
    i, j = len(words), len(reference)
    room.reached[0] = 0
    while i > 0 or j > 0:
        cost = _cost(room.costs, band, i, j)
        differs = i == 0 or j == 0 or words[i - 1] != reference[j - 1]
        is_pair = i > 0 and cost == _cost(room.costs, band, i - 1, j - 1) + differs
        is_deletion = not is_pair and i > 0 and cost == _cost(room.costs, band, i - 1, j) + 1
        if not is_deletion:
            room.reached[j] = i
            j -= 1
            room.is_missed[j] = differs or not is_pair
        if is_pair or is_deletion:
            i -= 1
            room.is_wrong[i] = differs or not is_pair


@inner
def _columns(band: _Band, i: int) -> tuple[int, int]:
    centre = int(i * band.slope)
    return max(centre - band.reach, 0), min(centre + band.reach, band.columns)


@inner
def _row_start(band: _Band, i: int) -> int:
    return i * min(2 * band.reach, band.columns)


@inner
def _cost(costs: Int32Array, band: _Band, i: int, j: int) -> int:
    if i == 0 and j >= 0:
        return j
    first, end = _columns(band, i)
    return int(costs[_row_start(band, i) + j - first]) if first <= j < end else _FAR


@inner
def _copy(source: Int32Array, destination: Int32Array) -> None:
    for i in range(len(source)):
        destination[i] = source[i]
