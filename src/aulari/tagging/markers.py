"""Chunks from text alone, by the marker hypothesis (Green 1979): small words bound phrases.

Which side a marker leans to shows at pauses. A preposition or an article often follows a pause and
hardly ever precedes one; a postposition, or a case ending, does the opposite.
"""

import numpy as np

from aulari.runtime.arrays import BoolArray, Int32Array
from aulari.text.rows import Sentences
from aulari.text.tokens import JOINER
from aulari.text.vocabulary import Vocabulary

_MARKERS = 100
_ENDING = 2


def marked_chunks(text: Sentences, vocabulary: Vocabulary) -> BoolArray:
    """Whether each token starts a chunk."""
    is_pause = np.fromiter(map(_is_pause, vocabulary.words), bool, len(vocabulary))[text.words]
    is_bound = np.zeros(len(text.words) + 1, bool)  # [the gap before each token]
    is_bound[text.starts] = True
    is_bound[:-1] |= is_pause
    is_bound[1:] |= is_pause

    markers = _markers(text.words[~is_pause], vocabulary)[text.words]
    after_pause, before_pause = (
        np.bincount(markers, gaps) for gaps in (is_bound[:-1], is_bound[1:])
    )
    is_word = markers < len(vocabulary)
    opens = (after_pause > before_pause)[markers] & is_word & ~is_pause
    closes = (before_pause > after_pause)[markers] & ~is_pause
    # Where most small words lean back, an ending is a case and closes its phrase by itself.
    # Elsewhere it only shows a content word, and those that follow each other stay together.
    leans_back = closes & is_word
    if leans_back.sum() < opens.sum():
        leans_back = closes
    starts = is_bound[:-1]
    starts[1:] |= (opens[1:] & ~opens[:-1]) | (closes[:-1] & ~leans_back[1:])

    is_glue = np.fromiter(map(_is_glue, vocabulary.words), bool, len(vocabulary))[text.words]
    starts[is_glue] = False
    starts[1:][is_glue[:-1]] = False
    is_bound[text.starts] = True
    return starts


def _markers(words: Int32Array, vocabulary: Vocabulary) -> Int32Array:
    """[word]: itself if it is frequent, and otherwise an id for its ending, past the words'."""
    counts = np.bincount(words, minlength=len(vocabulary))
    _, endings = vocabulary.folded(lambda word: word[-_ENDING:])
    markers = endings + len(vocabulary)
    frequent = np.argsort(-counts, kind="stable")[:_MARKERS]
    markers[frequent] = frequent
    return markers


def _is_pause(token: str) -> bool:
    return not any(map(str.isalnum, token)) and not _is_glue(token)


def _is_glue(token: str) -> bool:
    """The hyphen of `e-mail`, or the apostrophe of `l'aigua`."""
    return token.startswith(JOINER) and token.endswith(JOINER)
