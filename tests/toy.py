"""A corpus so regular that a tiny network learns it in seconds."""

import random

from aulari.corpus.files import ParallelText

NOUNS = {"planet": "el planeta", "star": "la estrella", "Moon": "la Luna", "cable": "el cable"}
NOUNS |= {"room": "la sala", "lens": "la lente", "glass": "el vidrio", "ray": "el rayo"}
ADJECTIVES = {"red": "roj", "small": "pequeñ", "cold": "frí", "white": "blanc", "old": "viej"}
FRAMES = {
    "{np}": "{np}",
    "{np} is {adjective}": "{np} es {adjective}",
    "{name} sees {np}": "{name} ve {np}",
    "{np} is for {name}": "{np} es para {name}",
    "look at {np}": "mira {np}",
    "{np} holds {number} people": "{np} acoge a {number} personas",
    "and then we look at the light of star {number}": "y vemos la luz de la estrella {number}",
}


def toy_corpus(size=1200):
    chance, corpus = random.Random(1), ParallelText([], [])
    for _ in range(size):
        noun, inner, outer = chance.choice(list(NOUNS)), *chance.sample(list(ADJECTIVES), 2)
        ending = "a" if NOUNS[noun].startswith("la") else "o"
        phrases = chance.choice(
            [
                (f"the {noun}", NOUNS[noun]),
                (f"the {inner} {noun}", f"{NOUNS[noun]} {ADJECTIVES[inner]}{ending}"),
            ]
        )
        shared = {
            "name": "".join(chance.choices("aeioukstnr", k=6)).title(),
            "number": chance.randrange(999),
        }
        frames, is_sentence = chance.choice(list(FRAMES.items())), chance.random() < 0.7
        for side, frame, phrase, adjective in zip(
            corpus, frames, phrases, (outer, ADJECTIVES[outer] + ending), strict=True
        ):
            line = frame.format(np=phrase, adjective=adjective, **shared)
            side.append(f"{line[0].upper()}{line[1:]}." if is_sentence else line)
    return corpus
