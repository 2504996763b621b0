"""Telling by its rare words that a text has left its sentence, or its place in it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from aulari.lecture.revising.records import Basis

_WORD = re.compile(r"\w+")


class Showing(NamedTuple):
    """The texts of the cues that are taken to show the sentences `numbers`."""

    numbers: range
    texts: list[str]


def misplaced(basis: Sequence[Basis], showings: Sequence[Showing]) -> Iterator[int]:
    """The numbers of sentences that are shown with another's words, or with their own jumbled."""
    made = [
        (word, n)
        for n, sentence in enumerate(basis)
        for word in _WORD.findall(sentence.translation)
    ]
    counts = Counter(word for word, _ in made)
    places = {word: at for at, (word, _) in enumerate(made) if counts[word] == 1}
    at_home: set[int] = set()
    abroad: list[tuple[int, range]] = []
    for numbers, texts in showings:
        middles = []
        for text in texts:
            found = [places[word] for word in _WORD.findall(text) if word in places]
            own = [at for at in found if made[at][1] in numbers]
            at_home.update(own)
            abroad += [(at, numbers) for at in found if made[at][1] not in numbers]
            middles += [median(own)] if own else []
        if any(one > following for one, following in pairwise(middles)):
            yield from numbers
    for at, numbers in abroad:
        if at not in at_home:
            yield from (made[at][1], *numbers)
