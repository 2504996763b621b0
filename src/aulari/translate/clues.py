"""What the translations of a text show of its quality, whichever engine made them."""

import math
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Int64Array
from aulari.translate.assembly import Translation

BUCKETS = 1 << 13
"""Words are known only by a hash, and many share one. It is part of a calibration's format."""

_LONGEST_COMPARED = 2000
"""Characters, since comparing takes time by the square of the length."""
_FARTHEST_JUMP = 5
_WIDEST_GAP = 20.0


class Clues(NamedTuple):
    figures: dict[str, float]
    buckets: Int64Array
    """[word of the translation, way of looking at it]"""


def find_clues(source: str, listed: Sequence[Translation]) -> Clues:
    """`listed` is an n-best list. Its first must have some words, and so must `source`."""
    best = listed[0]
    sources, words = source.lower().split(), best.text.lower().split()
    figures = {
        f"{name}[{n}]": value / len(words)
        for name, values in best.features.items()
        for n, value in enumerate(values)
    }
    figures |= {"score": best.score / len(words), "score by letter": best.score / len(source)}
    figures |= _of_text(sources, words) | _of_links(best.links, len(sources), len(words))
    return Clues(figures | _of_rivals(listed), _buckets(sources, words, best.links))


def _of_text(sources: list[str], words: list[str]) -> dict[str, float]:
    from rapidfuzz.distance import Indel

    source, text, known = " ".join(sources), " ".join(words), set(sources)
    return {
        "length": math.log(len(sources)),
        "growth in words": math.log(len(words) / len(sources)),
        "growth in letters": math.log(len(text) / len(source)),
        "word length": len(text) / len(words),
        "copied": sum(word in known and word.isalpha() for word in words) / len(words),
        "likeness": Indel.normalized_similarity(
            source[:_LONGEST_COMPARED], text[:_LONGEST_COMPARED]
        ),
        "punctuated": sum(not word.isalnum() for word in sources) / len(sources),
        "repeated": 1 - len(set(words)) / len(words),
    }


def _of_links(links: list[tuple[int, int]], sources: int, words: int) -> dict[str, float]:
    order = [i for _, i in sorted((j, i) for i, j in links)]
    jumps = (min(abs(after - before - 1), _FARTHEST_JUMP) for before, after in pairwise(order))
    return {
        "dropped": 1 - len(set(order)) / sources,
        "added": 1 - len({j for _, j in links}) / words,
        "jumps": sum(jumps) / words,
    }


def _of_rivals(listed: Sequence[Translation]) -> dict[str, float]:
    """A translation is doubtful if others score nearly as well, and differ much from it."""
    from rapidfuzz.distance import Levenshtein

    best, *rivals = listed
    if not rivals:
        return {}
    words, *others = (one.text[:_LONGEST_COMPARED].split() for one in listed)
    gaps = sum(min(max(best.score - rival.score, 0), _WIDEST_GAP) for rival in rivals)
    edits = sum(Levenshtein.distance(words, other) for other in others)
    return {
        "lead": math.log(gaps / len(rivals) + 0.02),
        "disagreement": math.log1p(edits / len(rivals)),
    }


def _buckets(sources: list[str], words: list[str], links: list[tuple[int, int]]) -> Int64Array:
    """Of each word: itself, its ending, what it translates, the two together, and its bigram."""
    linked = [""] * len(words)
    for i, j in links:
        linked[j] += f" {sources[i]}"
    keys = (
        key.encode(errors="replace")
        for before, word, source in zip(["", *words], words, linked, strict=False)
        for key in (
            f"w{word}",
            f"e{word[-2:]}",
            f"s{source}",
            f"p{word}{source}",
            f"b{before} {word}",
        )
    )
    return np.fromiter(map(zlib.crc32, keys), np.int64).reshape(len(words), -1) % BUCKETS
