"""The best way through two sequences of chunks: edit distance with jumps (Leusch et al. 2006).

The given chunks are taken in order, and each is matched once or skipped. On the other side, the
path may jump anywhere at a fixed cost, so any word order can be followed.
"""

import numpy as np

from aulari.runtime.arrays import Float32Array, Int32Array, Records
from aulari.runtime.kernels import kernel

SHAPES = ((1, 1), (1, 2), (2, 1))
"""How many given chunks, and how many others, make one match."""
SKIPPED = -1
JUMP = 0.05

CELL = np.dtype([("gain", "f4"), ("start", "i4"), ("shape", "i4")])
"""The best way on from a place: its gain, and the other chunk and the shape that it begins with."""


@kernel
def best_path(gains: Float32Array, cells: Records, matches: Int32Array) -> None:
    """Fills `matches` [given chunk, (other chunk, shape)] where a match begins, else SKIPPED.

    `gains` is [given chunk, other chunk, shape], and `cells` has room for one more of each chunk.
    """
    given, others, _ = gains.shape
    for j in range(others + 1):
        cells[given, j].gain = 0
    for i in range(given - 1, -1, -1):
        best = 0
        for j in range(others + 1):
            cell = cells[i, j]
            cell.gain, cell.start, cell.shape = cells[i + 1, j].gain, j, SKIPPED
            for shape, (down, across) in enumerate(SHAPES):
                if i + down <= given and j + across <= others:
                    gain = gains[i, j, shape] + cells[i + down, j + across].gain
                    if gain > cell.gain:
                        cell.gain, cell.shape = gain, shape
            if cell.gain > cells[i, best].gain:
                best = j
        top = cells[i, best]
        for j in range(others + 1):
            cell = cells[i, j]
            if top.gain - JUMP > cell.gain:
                cell.gain, cell.start, cell.shape = top.gain - JUMP, best, top.shape
        matches[i, 0] = matches[i, 1] = SKIPPED
    i = j = 0
    while i < given:
        j, shape = cells[i, j].start, cells[i, j].shape
        if shape == SKIPPED:
            i += 1
        else:
            matches[i, 0], matches[i, 1] = j, shape
            i, j = i + SHAPES[shape][0], j + SHAPES[shape][1]
