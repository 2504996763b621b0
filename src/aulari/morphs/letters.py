"""What spelling changes depend on, in any alphabet: which letters are vowels."""

import unicodedata
from functools import cache

VOWEL, CONSONANT = "V", "C"  # Capitals, so that no letter of a lower-case word is one of them.
_PLAIN_VOWELS = "aeiouyıæøœə" + "аеиоуыэюяіє" + "αεηιουω"


@cache
def kind(letter: str) -> str:
    """VOWEL or CONSONANT. A digit or a sign is a kind of its own."""
    if not letter.isalpha():
        return letter
    return VOWEL if unicodedata.normalize("NFD", letter)[0] in _PLAIN_VOWELS else CONSONANT


def vowels(text: str) -> str:
    return "".join([letter for letter in text if kind(letter) == VOWEL])


def skeleton(text: str) -> str:
    """The same for `lar` and `ler`."""
    return "".join([VOWEL if kind(letter) == VOWEL else letter for letter in text])


def with_vowels(text: str, new: str) -> str:
    """`text` with its vowels replaced, in order."""
    following = iter(new)
    return "".join([next(following) if kind(letter) == VOWEL else letter for letter in text])


def shared_start(one: str, other: str) -> int:
    """How many letters both begin with."""
    if one.startswith(other):
        return len(other)
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))
