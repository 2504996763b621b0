"""What a small text can teach a trained model: its phrase pairs, in the model's own ids."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aulari.align import Alignment, align
from aulari.align.lexicon import NO_COUNTS, WordCounts
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.phrase.cutting import cut_into_units
from aulari.phrase.model import PhraseModel
from aulari.phrase.scoring import DIRECT_LEXICAL, Phrases, extract_table
from aulari.phrase.table import PhrasePairs
from aulari.phrase.word_counts import Dictionary
from aulari.runtime.arrays import Int32Array
from aulari.text.rows import Sentences
from aulari.text.vocabulary import RESERVED, Vocabulary, number

Rows = Sequence[Sequence[str]]

_ALIGNMENT = Alignment(model1_rounds=2, hmm_rounds=1, threshold=0.45)
"""What the model knows already takes the place of further rounds."""


class Lesson(NamedTuple):
    pairs: PhrasePairs
    target: Sentences
    """Numbered by `words`."""
    words: Int32Array
    """The model's id of each word of the text's target side."""
    spellings: Counter[str]
    """Of the target's tokens, as they were written away from the start of a sentence."""


def can_learn(model: PhraseModel) -> bool:
    """An imported table may lack Moses' four usual scores."""
    return bool(model.decoder.table.pairs.scores.shape[1] > DIRECT_LEXICAL)


def study(
    model: PhraseModel,
    text: tuple[Rows, Rows],
    dictionaries: Sequence[Dictionary],
    threads: int,
) -> Lesson:
    """New words are added to the model's vocabularies, so give it some of its own first.

    `text` is each side's tokens. It is aligned with the help of the `dictionaries`.
    """
    sources, targets = text
    if model.morphology:
        targets = cut_into_units(model, model.morphology, targets)
    vocabularies, sides, ids = [], [], []
    for rows, whole in zip((sources, targets), model.vocabularies, strict=True):
        written = Vocabulary()
        side = number(rows, written.add)
        own, folded = written.folded(str.lower if model.casing else str)
        added = [*range(len(RESERVED)), *map(whole.add, own.words[len(RESERVED) :])]
        vocabularies.append(own)
        sides.append(side.mapped(folded))
        ids.append(np.array(added, np.int32))
    corpus, local = Bitext(*sides), Vocabularies(*vocabularies)
    parts = [NO_COUNTS, *(dictionary.among(*ids) for dictionary in dictionaries)]
    known = WordCounts._make(map(np.concatenate, zip(*parts, strict=True)))
    links = align(corpus, local, _ALIGNMENT, threads, known)
    pairs = extract_table(corpus, local, links, Phrases(), threads, known=known).pairs
    pairs = pairs._replace(
        sources=pairs.sources.mapped(ids[0]), targets=pairs.targets.mapped(ids[1])
    )
    return Lesson(pairs, corpus.target, ids[1], _spellings(targets))


def _spellings(targets: Rows) -> Counter[str]:
    found: Counter[str] = Counter()
    for tokens in targets:
        opens = True
        for token in tokens:
            has_case = token.lower() != token.upper()
            if has_case and not (opens and token.istitle()):
                found[token] += 1
            opens = (opens and not has_case) or token[-1] in ".?!:"
    return found
