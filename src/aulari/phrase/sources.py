"""Sentences of tokens, in blocks of ids for the decoder."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aulari.phrase.decoder import Block
from aulari.phrase.model import PhraseModel
from aulari.phrase.zones import find_zones, no_zones
from aulari.runtime.arrays import Int32Array, starts_of
from aulari.text.rows import Sentences
from aulari.text.vocabulary import Vocabulary, number

_TOKENS_IN_BLOCK = 3000
_HYPOTHESIS_TOKENS_IN_BLOCK = 300_000
_FIXED = "\n"  # No token of a text holds one.


class Source(NamedTuple):
    """A block of sentences, with each distinct token looked up once."""

    sentences: Sequence[Sequence[str]]
    text: Sentences  # Numbered by `spellings`.
    spellings: list[str]
    ids: Int32Array  # [spelling]: its id in the model's source vocabulary.
    block: Block


def fixed_token(translation: Sequence[str]) -> str:
    """A source token that no table has, and that passes through as all these tokens."""
    return _FIXED.join([*translation, ""])


def passed_through(token: str) -> list[str]:
    return token.removesuffix(_FIXED).split(_FIXED)


def read_sources(
    model: PhraseModel, sentences: Sequence[Sequence[str]], wanted: int
) -> Iterator[Source]:
    """The sentences in blocks, of a size that is worth a call to the decoder."""
    ends = starts_of(list(map(len, sentences)))[1:]
    size = min(_TOKENS_IN_BLOCK, _HYPOTHESIS_TOKENS_IN_BLOCK // wanted)
    cuts = np.flatnonzero(np.diff(ends // size, prepend=-1)).tolist()
    for start, end in pairwise([*cuts, len(sentences)]):
        seen = Vocabulary()
        text = number(sentences[start:end], seen.add)
        keys = [word.lower() for word in seen.words] if model.casing else seen.words
        ids = np.fromiter(map(model.vocabularies.source.id_of, keys), np.int32, len(keys))
        copies = number(list(map(passed_through, keys)), model.vocabularies.target.id_of)
        zones = find_zones(text, seen.words) if model.casing else no_zones(text)
        yield Source(
            sentences[start:end],
            text,
            seen.words,
            ids,
            Block(text.mapped(ids), copies.take(text.words), zones),
        )
