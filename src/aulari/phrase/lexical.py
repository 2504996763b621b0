"""What extraction needs to know of each token: where it is linked, and its lexical weight."""

from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.align.lexicon import UNLINKED as USUALLY_UNLINKED
from aulari.align.lexicon import WordCounts
from aulari.corpus.arrays import Bitext
from aulari.runtime.arrays import Float32Array, Int16Array, Int32Array, Int64Array
from aulari.runtime.hashing import Numbering, pack, unpack
from aulari.text.rows import Sentences

UNLINKED = -1


class LinkedSide(NamedTuple):
    """One side of an aligned corpus. The arrays run parallel to `text.words`."""

    text: Sentences
    first_link: Int16Array  # A position in the other sentence; beyond any, if there is no link.
    last_link: Int16Array  # Or UNLINKED.
    log_weight: Float32Array
    literals: Int64Array  # [word]: a hash of the number or address that it is, or 0.


class WordPairs(NamedTuple):
    """The pairs of words that are linked somewhere."""

    source: Int32Array
    target: Int32Array
    inverse: Float32Array  # w(source | target)
    direct: Float32Array
    of_link: Int32Array  # [link]: its pair of words.


def link_sides(
    corpus: Bitext, links: Links, literals: tuple[Int64Array, Int64Array], known: WordCounts
) -> tuple[LinkedSide, LinkedSide, WordPairs]:
    """A token's weight is its mean probability given the words it is linked to (Koehn et al. 2003).

    All of those lie inside any phrase pair that holds the token, so the lexical weight of a pair
    is just a product over its tokens.
    """
    positions = links.source, links.target
    tokens = links.tokens(corpus)
    pairs = Numbering(len(tokens[0]) // 2)
    pair_of_link = pairs.add(pack(corpus.source.words[tokens[0]], corpus.target.words[tokens[1]]))
    words, pair_counts = unpack(pairs.keys()), np.bincount(pair_of_link).astype(float)
    known_pair = pairs.add(pack(known.source, known.target))
    pair_counts += np.bincount(known_pair, known.times, pairs.size)[: len(pair_counts)]
    known_totals = [known.totals(s, len(literals[s])) for s in (0, 1)]
    link_counts = [
        np.bincount(tokens[s], minlength=len(corpus[s].words)).astype(np.int16) for s in (0, 1)
    ]
    unlinked = [
        np.bincount(corpus[s].words[link_counts[s] == 0], minlength=len(literals[s]))
        + USUALLY_UNLINKED * known_totals[s]
        for s in (0, 1)
    ]
    sides, probabilities = [], []
    for own, other in (0, 1), (1, 0):
        linked = np.bincount(words[other][pair_of_link], minlength=len(unlinked[other]))
        totals = linked + unlinked[other] + known_totals[other]
        probabilities.append((pair_counts / totals[words[other]]).astype(np.float32))
        text = corpus[own]
        weight = (unlinked[own] / (unlinked[own].sum() or 1)).astype(np.float32)[text.words]
        weight[tokens[own]] = 0
        np.add.at(weight, tokens[own], probabilities[own][pair_of_link])
        weight /= np.maximum(link_counts[own], 1)
        first = np.full(len(weight), np.iinfo(np.int16).max, np.int16)
        last = np.full(len(weight), UNLINKED, np.int16)
        np.minimum.at(first, tokens[own], positions[other])
        np.maximum.at(last, tokens[own], positions[other])
        sides.append(LinkedSide(text, first, last, np.log(weight), literals[own]))
    return sides[0], sides[1], WordPairs(*words, probabilities[0], probabilities[1], pair_of_link)
