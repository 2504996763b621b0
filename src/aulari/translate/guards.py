"""Faults that any engine can make, and that must not reach the user."""

from collections import defaultdict
from itertools import accumulate

import regex

from aulari.text.hypothesis import Hypothesis
from aulari.text.repeats import repetitions
from aulari.text.tokens import JOINER

_LOOP = 6  # So many repeats in a row are a fault, unless the source has them too.
_OPENING = dict(zip(")]»”?!", "([«“¿¡", strict=True))
_PAIRED = frozenset("()[]«»“”¿¡")
_QUOTES = "„“”", "«»"  # Which of them opens depends on the language.
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_SLACK = 20  # So many characters may go unsaid: `Thank you very much` can be `Gracias`.


def is_sound(tokens: list[str], source: list[str], spelled: bool) -> bool:
    """Whether `tokens` can pass for a translation. Only an engine that spells can stop early."""
    return not loops(tokens, source) and not (spelled and _is_too_short(tokens, source))


def _is_too_short(tokens: list[str], source: list[str]) -> bool:
    """Whether it says nothing, or under half as much as the source."""
    text, original = "".join(tokens), "".join(source)
    if not any(map(str.isalnum, text)):
        return True
    return len(text) < len(original) and 2 * _size(text) < _size(original) - _SLACK


def _size(text: str) -> int:
    """A Chinese, Japanese or Korean character says about as much as three letters."""
    return len(text) - text.count(JOINER) + 2 * len(_WIDE.findall(text))


def loops(tokens: list[str], source: list[str]) -> bool:
    if len(tokens) - len(set(tokens)) < _LOOP - 1:
        return False
    times = max((found.times for found in repetitions(tokens, _LOOP)), default=0)
    return times > 0 and not any(repetitions(source, times // 2))


def without_stray_marks(hypothesis: Hypothesis, source: list[str]) -> Hypothesis:
    """Drops a bracket, or a `¡`, that has no partner, unless the source has such a one too."""
    stray = _unpaired(hypothesis.tokens)
    if not stray or _unpaired(source):
        return hypothesis
    kept = [at not in stray for at in range(len(hypothesis.tokens))]
    moved = list(accumulate(kept, initial=0))
    return hypothesis._replace(
        tokens=[token for token, keep in zip(hypothesis.tokens, kept, strict=True) if keep],
        links=[(i, moved[j]) for i, j in hypothesis.links if kept[j]],
    )


def _unpaired(tokens: list[str]) -> set[int]:
    if _PAIRED.isdisjoint("".join(tokens)):
        return set()
    stray: set[int] = set()
    unclosed: dict[str, list[int]] = defaultdict(list)
    for at, token in enumerate(tokens):
        mark = token.strip(JOINER)
        if mark in _OPENING and unclosed[_OPENING[mark]]:
            stray.remove(unclosed[_OPENING[mark]].pop())
        elif mark in _PAIRED:
            stray.add(at)
            unclosed[mark].append(at)
    for marks in _QUOTES:
        quotes = {at for at, token in enumerate(tokens) if token.strip(JOINER) in marks}
        if len(quotes) % 2 == 0:
            stray -= quotes
    return stray
