"""Words reduced to how they sound, roughly, so that two spellings of one sound compare as near."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

_ALIKE = str.maketrans("cqzvywj", "kksbiui", "h")
_CONFUSED = str.maketrans("eioudfbgm", "aaaattpkn")
_DOUBLED = re.compile(r"(\D)\1+")


def sounds(text: str) -> str:
    """Only letters and digits, without case or accents: `Schrödinger's` gives `skrodingers`."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
    letters = re.sub("c(?=[eiy])", "s", letters.replace("ph", "f").replace("x", "ks"))
    return _DOUBLED.sub(r"\1", letters.translate(_ALIKE))


def _outline(sounds: str) -> str:
    """With one vowel for all, and one consonant for each set that is easily confused."""
    return _DOUBLED.sub(r"\1", sounds.translate(_CONFUSED).removesuffix("r"))


class SoundAlikes:
    """Texts to compare others with."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self._sounds = list(map(sounds, texts))
        self._outlines = list(map(_outline, self._sounds))

    def likeness(self, others: Sequence[str]) -> NDArray[np.float32]:
        """From 0 to 1, with a row for each of `others` and a column for each text."""
        theirs = list(map(sounds, others))
        closely = process.cdist(theirs, self._sounds, scorer=fuzz.ratio)
        loosely = process.cdist(list(map(_outline, theirs)), self._outlines, scorer=fuzz.ratio)
        return np.asarray((closely + loosely) / 200, np.float32)
