"""A model whose vocabularies can take new words, without a change to the model it came from."""

from dataclasses import replace

import numpy as np

from aulari.corpus.arrays import Vocabularies
from aulari.lm.automaton import with_more_words
from aulari.phrase.casing import SHAPES
from aulari.phrase.link_model import Classes
from aulari.phrase.model import PhraseModel
from aulari.phrase.wording import Morphology
from aulari.text.vocabulary import RESERVED, UNKNOWN, Vocabulary


def with_own_vocabularies(model: PhraseModel) -> PhraseModel:
    copies = Vocabularies._make(
        Vocabulary(each.words[len(RESERVED) :]) for each in model.vocabularies
    )
    return _with_units(replace(model, vocabularies=copies))


def grown(model: PhraseModel) -> PhraseModel:
    """With room in all its arrays for the words that its vocabularies have now.

    To its language models and classes, a new word is an unknown one. It may take any case.
    """
    source, target = map(len, model.vocabularies)
    models, casing, reranker = model.decoder.models, model.casing, model.reranker
    more = max(target - models.unigrams.shape[1], 0)
    casing = casing and casing._replace(
        forms=with_more_words(casing.forms, more, SHAPES),
        shapes=_padded(casing.shapes, target, (1 << SHAPES) - 1),
        usually_title=_padded(casing.usually_title, source, False),
    )
    if reranker and not model.morphology:
        reranker = reranker._replace(ngrams=with_more_words(reranker.ngrams, more))
    if reranker and (links := reranker.links):
        sizes = zip(links.classes, (source, target), strict=True)
        classes = Classes._make(_padded(each, size, each[UNKNOWN]) for each, size in sizes)
        reranker = reranker._replace(links=links._replace(classes=classes))
    decoder = model.decoder._replace(models=with_more_words(models, more))
    return _with_units(replace(model, decoder=decoder, casing=casing, reranker=reranker))


def _with_units(model: PhraseModel) -> PhraseModel:
    old, units = model.morphology, model.vocabularies.target
    return replace(model, morphology=old and Morphology(units, old.words, old.generator))


def _padded(values: np.ndarray, size: int, filling: object) -> np.ndarray:
    return np.concatenate([values, np.full(max(size - len(values), 0), filling, values.dtype)])
