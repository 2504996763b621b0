"""A made-up language that says with endings what English says with prepositions."""

import random
from itertools import product

from aulari.corpus.files import ParallelText

ENDINGS = {"": "", "in": "tan", "from": "tik", "with": "kin", "for": "zat"}
_chance = random.Random(1)
NOUNS = {
    "".join(_chance.choices("bcdfglmnprs", k=2)) + "oo" + "".join(_chance.choices("dlmprs", k=2)): (
        "".join(_chance.choice("bdglmprs") + _chance.choice("aeiou") for _ in range(3))
    )
    for _ in range(60)
}
UNSEEN = list(zip(NOUNS, ["in", "from", "with", "for"], strict=False))
"""Nouns with a preposition that they never have in the corpus."""


def pair(noun, preposition):
    english = " ".join(filter(None, ["It is", preposition, "the", noun]))
    return f"{english}.", f"{NOUNS[noun].title()}{ENDINGS[preposition]} da."


def agglutinative_corpus():
    pairs = [pair(*both) for both in product(NOUNS, ENDINGS) if both not in UNSEEN]
    return ParallelText(*map(list, zip(*pairs, strict=True)))
