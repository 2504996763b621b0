"""A word as prefixes, a stem and suffixes."""

from typing import NamedTuple


class Morphs(NamedTuple):
    """Joined, they need not spell the word: a stem may be a lemma, which changes at the joins."""

    prefixes: tuple[str, ...]
    stem: str
    suffixes: tuple[str, ...]
