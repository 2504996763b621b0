"""Long pairs in pieces, since the time to parse a pair grows with the cube of its length."""

from collections.abc import Iterator

import numpy as np

from aulari.align import Links
from aulari.corpus.arrays import Bitext
from aulari.runtime.arrays import BoolArray, Int16Array, Int64Array, starts_of
from aulari.text.rows import Sentences

_CHUNK_COST = 3  # Cutting a chunk is as bad as cutting this many links.


def cut_into_pieces(corpus: Bitext, links: Links, chunks: BoolArray, longest: int) -> Bitext:
    """The same words in more rows, none of which has more than `longest` on a side."""
    source, target = corpus
    cuts = []
    for row in np.flatnonzero(np.maximum(source.lengths, target.lengths) > longest):
        own = slice(*links.starts[row : row + 2])
        start, end = source.starts[row : row + 2]
        targets = int(target.starts[row + 1] - target.starts[row])
        for i, j in _cuts(
            chunks[start:end], targets, links.source[own], links.target[own], longest
        ):
            cuts.append((row + 1, start + i, target.starts[row] + j))
    before, *starts = np.array(cuts, np.int64).reshape(-1, 3).T
    return Bitext(
        *(
            Sentences(side.words, np.insert(side.starts, before, new))
            for side, new in zip(corpus, starts, strict=True)
        )
    )


def _cuts(
    chunks: BoolArray, targets: int, source: Int16Array, target: Int16Array, longest: int
) -> Iterator[tuple[int, int]]:
    """Cuts in two, again and again, where the fewest links cross in the longer side's middle."""
    sources = len(chunks)
    if max(sources, targets) <= longest:
        return
    before = np.zeros((sources + 1, targets + 1), np.int32)
    before[source + 1, target + 1] = 1
    before = before.cumsum(0, np.int32).cumsum(1, np.int32)
    cost = (before[:, -1:] + before[-1:] - 2 * before).astype(np.float32)
    cost[1:-1] += _CHUNK_COST * ~chunks[1:, None]
    off_centre = np.meshgrid(
        *(np.abs(np.linspace(-0.5, 0.5, size)) for size in cost.shape), indexing="ij", sparse=True
    )
    cost += sum(off_centre) / 2 + np.where(off_centre[targets > sources] > 0.3, np.inf, 0)
    i, j = map(int, np.unravel_index(cost.argmin(), cost.shape))
    head, tail = (source < i) & (target < j), (source >= i) & (target >= j)
    yield from _cuts(chunks[:i], j, source[head], target[head], longest)
    yield i, j
    for k, m in _cuts(chunks[i:], targets - j, source[tail] - i, target[tail] - j, longest):
        yield i + k, j + m


def row_of_token(side: Sentences, tokens: Int64Array) -> Int64Array:
    return np.searchsorted(side.starts, tokens, side="right") - 1


def move_links(links: Links, old: Bitext, new: Bitext) -> Links:
    """The links of the same words in other rows, less those that would join two rows."""
    source, target = links.tokens(old)
    rows = row_of_token(new.source, source)
    kept = np.flatnonzero(rows == row_of_token(new.target, target))
    kept = kept[np.argsort(rows[kept], kind="stable")]
    rows = rows[kept]
    return Links(
        (source[kept] - new.source.starts[rows]).astype(np.int16),
        (target[kept] - new.target.starts[rows]).astype(np.int16),
        starts_of(np.bincount(rows, minlength=new.size)),
    )
