"""Writing the decoder's lower-case output with its capitals."""

from collections.abc import Mapping, Sequence

import numpy as np

from aulari.phrase.casing import (
    LOWER,
    MIXED,
    UPPER,
    Casing,
    capitalize,
    choose_shapes,
    find_cues,
    fold_case,
)
from aulari.phrase.sources import Source
from aulari.runtime.arrays import Int64Array
from aulari.text.capitals import in_capitals, is_in_capitals
from aulari.text.rows import Sentences
from aulari.text.vocabulary import Vocabulary


class Recaser:
    def __init__(self, casing: Casing, remembered: Mapping[str, str]) -> None:
        """`remembered` has the spellings that go before the model's choice, by their lower case."""
        self._casing, self._remembered = casing, remembered
        self._mixed = {form.lower(): form for form in Vocabulary.from_array(casing.mixed).words}

    def restore(
        self,
        tokens: list[str],
        text: Sentences,
        source: Source,
        links: tuple[Int64Array, Int64Array],
    ) -> None:
        """Changes `tokens`, which spell `text.words`. Sentences do not get their capital here."""
        copies = source.block.copies
        same = copies.words[copies.starts[links[0]]] == text.words[links[1]]
        written = fold_case(source.text, source.spellings, source.ids)
        cues = find_cues(written, self._casing.usually_title, links, same, len(tokens))
        shapes = choose_shapes(self._casing, text, cues)
        lower = tokens.copy() if self._remembered else []
        for j in np.flatnonzero(shapes != LOWER).tolist():
            tokens[j] = self._spelt(tokens[j], shapes[j])
        for j, token in enumerate(lower):
            tokens[j] = self._remembered.get(token, tokens[j])
        # `McKay`, `utf8` and addresses stay as the source has them, whatever the corpus did.
        for i, j in zip(links[0][same].tolist(), links[1][same].tolist(), strict=True):
            spelling = source.spellings[source.text.words[i]]
            if not spelling.isalpha() or written.shape[i] == MIXED:
                tokens[j] = spelling

    def _spelt(self, token: str, shape: int) -> str:
        if shape == MIXED:
            return self._mixed.get(token, token)
        return token.upper() if shape == UPPER else capitalize(token)


def match_sentence_case(tokens: list[str], source: Sequence[str]) -> None:
    """Starts with a capital if the source does, and is all in capitals if the source is."""
    opening = next((token[0] for token in source if token[0].isalnum()), "")
    if is_in_capitals(source):
        tokens[:] = in_capitals(tokens)
    elif not opening.islower():
        first = next((j for j, token in enumerate(tokens) if token[0].isalnum()), None)
        if first is not None and tokens[first].islower() and tokens[first].isalpha():
            tokens[first] = capitalize(tokens[first])
