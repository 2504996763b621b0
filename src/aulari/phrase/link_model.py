"""An n-gram model of how a translation moves through its source, across the edges of phrases.

Each target token becomes one symbol: its class, the class of the source word that it is linked to,
and the jump to that word. It is a bilingual language model over classes (Stewart et al. 2014), with
the jumps of an operation sequence model (Durrani et al. 2011).
"""

from typing import NamedTuple

import numpy as np

from aulari.lm import Automaton
from aulari.runtime.arrays import Int32Array, Int64Array
from aulari.text.rows import Sentences
from aulari.text.vocabulary import RESERVED

CLASSES = 100
_JUMPS = np.array([-4, -1, 0, 1, 2, 3, 6])
"""The least of each kind of jump but the first. One more kind is for a token with no link."""
_KINDS = len(_JUMPS) + 2
_LABELS = CLASSES + len(RESERVED)
SYMBOLS = len(RESERVED) + _LABELS * _LABELS * _KINDS


class Linked(NamedTuple):
    """Translations, with the links to their sources."""

    text: Sentences
    source_words: Int32Array
    source_starts: Int64Array  # [translation]: where its source starts in `source_words`.
    links: tuple[Int64Array, Int64Array]  # Positions in `source_words` and in `text.words`.


class Classes(NamedTuple):
    source: Int32Array  # [word]
    target: Int32Array

    def symbols(self, linked: Linked) -> Sentences:
        """Of several links of a token, the last in the source counts."""
        text, source_words, source_starts, (sources, targets) = linked
        position = np.full(len(text.words), -1)
        np.maximum.at(position, targets, sources)
        has_link = position >= 0
        latest = np.maximum.accumulate(np.where(has_link, np.arange(len(position)), -1))
        earlier = np.append(-1, latest[:-1])
        opens = earlier < np.repeat(text.starts[:-1], text.lengths)
        origin = np.where(opens, np.repeat(source_starts - 1, text.lengths), position[earlier])
        jump = (np.searchsorted(_JUMPS, position - origin, side="right") + 1) * has_link
        source = self.source[source_words[position]] * has_link
        symbols = (self.target[text.words] * _LABELS + source) * _KINDS + jump + len(RESERVED)
        return Sentences(symbols.astype(np.int32), text.starts)


class LinkModel(NamedTuple):
    classes: Classes
    ngrams: Automaton
