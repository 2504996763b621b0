"""A block's best translations under the whole model: decoded, put into words and reranked."""

from functools import cached_property

import numpy as np

from aulari.phrase.decoder import Decoded
from aulari.phrase.model import PhraseModel
from aulari.phrase.sources import Source, passed_through
from aulari.phrase.wording import Spelt
from aulari.runtime.arrays import Float32Array, Int64Array, rank_in_groups
from aulari.text.rows import Sentences
from aulari.text.vocabulary import UNKNOWN


class Listing:
    """The derivations that were `decoded` from `source`, and all that the model knows of them."""

    def __init__(self, model: PhraseModel, source: Source, decoded: Decoded) -> None:
        self._model, self._source, self.decoded = model, source, decoded

    @property
    def words(self) -> Spelt:
        return self._worded[0]

    def further_features(self) -> Float32Array:
        """The reranker's, if there is one."""
        if not (reranker := self._model.reranker):
            return np.zeros((self.decoded.text.size, 0), np.float32)
        return reranker.features(self.decoded, *self._worded)

    @cached_property
    def _worded(self) -> tuple[Spelt, Int64Array]:
        """A word that passed through, and that the target side lacks, is spelt as its source."""
        text, known = self.decoded.text, len(self._model.vocabularies.target)
        unknown = np.flatnonzero(text.words == UNKNOWN)
        ids = text.words.copy()
        ids[unknown] = known + self._source.text.words[self.decoded.phrase_starts()[unknown]]
        others = [passed_through(token)[-1] for token in self._source.spellings]
        others = [word.lower() for word in others] if self._model.casing else others
        units = Spelt(Sentences(ids, text.starts), known, others)
        morphology = self._model.morphology
        return morphology.spelt(units) if morphology else (units, np.zeros(text.size, np.int64))


def best_translations(model: PhraseModel, source: Source, wanted: int) -> Listing:
    """Up to `wanted` derivations of each sentence, best first."""
    decoded = model.decoder.decode(source.block, model.search, model.listed(wanted))
    if model.reranker:
        further = Listing(model, source, decoded).further_features()
        scores = decoded.paths.score + further @ model.reranker.weights
        order, rank = rank_in_groups(decoded.paths.sentence, scores)
        decoded = decoded.take(order[rank < wanted], scores)
    return Listing(model, source, decoded)
