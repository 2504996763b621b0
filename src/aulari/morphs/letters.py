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


def vowel_set(text: str) -> str:
    """The last three vowels in no order, since harmony may pass over neutral ones."""
    return "".join(sorted(set(vowels(text)[-3:])))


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


def is_letters(text: str) -> bool:
    """With the marks that some scripts write their vowels with."""
    return text.isalpha() or all(unicodedata.category(letter)[0] in "LM" for letter in text)
