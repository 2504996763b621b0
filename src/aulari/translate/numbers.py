"""Seeing that every number of a source is in its translation, and mending it where one is not."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import JOINER, bare
from aulari.translate.revision import Revision

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_SPACED_NUMBER = re.compile(r"\d+(?:[.,:]\d+| \d{3}(?!\d))*")
_THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
_SEPARATOR = f"(?:[., ]| {JOINER}['’]{JOINER} )?"
_AFTERNOON = frozenset(["pm", "p.m"])
_MOST_IN_WORDS = 20
_CLAIMED = "#"


class _Number(NamedTuple):
    token: int
    text: str


def with_numbers(hypothesis: Hypothesis, source: list[str]) -> Hypothesis:
    """A missing number takes the place of a garbled one, or else goes in by the links."""
    output = _Output(hypothesis.tokens)
    numbers = sorted(_numbers(source), key=lambda number: -len(number.text))
    missing = sorted(number for number in numbers if not output.claim(number.text))
    if not missing:
        return hypothesis
    revision = Revision(hypothesis, source)
    for number in missing:
        word = bare(source[number.token])
        if garbled := _garbled(number, output.unclaimed(), revision, source):
            output.replace(garbled, number, revision)
        elif not _is_in_words(number, word, revision):
            is_whole = word.isascii() and len(_NUMBER.findall(word)) == 1
            revision.insert(number.token, word if is_whole else number.text)
    return revision.result()


def _numbers(source: list[str]) -> Iterator[_Number]:
    """All but the hours of the afternoon, which other languages count to 24."""
    for i, token in enumerate(source):
        for match in () if token.isalpha() else _NUMBER.finditer(token):
            unit = token[match.end() :] or "".join(source[i + 1 : i + 2])
            if unit.lower() not in _AFTERNOON:
                yield _Number(i, match[0])


class _Stray(NamedTuple):
    """A number of the translation that is none of the source's."""

    characters: range
    tokens: range
    text: str


class _Output:
    """The text of a translation, in which each number can answer for one of the source's."""

    def __init__(self, tokens: list[str]) -> None:
        self._text = _in_ascii_digits(" ".join(tokens))
        self._tokens = tokens

    def claim(self, number: str) -> bool:
        """Separators may change: `1,250` is in `1 250`, and `10:30` is in `10 h 30`."""
        text = self._text
        for part in re.split("[.,:]", _THOUSANDS.sub("", _in_ascii_digits(number))):
            digits = part.lstrip("0") or "0"
            groups = [digits[max(end - 3, 0) : end] for end in range(len(digits), 0, -3)]
            match = re.search(rf"(?<!\d)0*{_SEPARATOR.join(groups[::-1])}(?!\d)", text)
            if not match:
                return False
            text = _claimed(text, range(*match.span()))
        self._text = text
        return True

    def unclaimed(self) -> list[_Stray]:
        starts = self._starts()
        return [
            _Stray(
                range(*match.span()),
                range(
                    bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1)
                ),
                match[0],
            )
            for match in _SPACED_NUMBER.finditer(self._text)
        ]

    def replace(self, stray: _Stray, number: _Number, revision: Revision) -> None:
        self._text = _claimed(self._text, stray.characters)
        written = " ".join(self._tokens)[stray.characters.start : stray.characters.stop]
        old = " ".join(revision.tokens[j] for j in stray.tokens)
        new = re.sub(rf"(?<!\d){re.escape(written)}(?!\d)", number.text, old, count=1)
        revision.replace(number.token, stray.tokens, new)

    def _starts(self) -> list[int]:
        return list(accumulate((len(token) + 1 for token in self._tokens), initial=0))


def _garbled(
    number: _Number, strays: list[_Stray], revision: Revision, source: list[str]
) -> _Stray | None:
    """The stray that is linked to `number`, or else the nearest that no word accounts for."""

    def sources(stray: _Stray) -> set[int]:
        return {i for i, j in revision.links if j in stray.tokens}

    def is_candidate(stray: _Stray) -> bool:
        is_alike = 2 * len(set(stray.text) & set(number.text)) > len(set(number.text))
        return is_alike or not all(source[i].isalpha() for i in sources(stray) or [number.token])

    place = revision.place_of(number.token)
    return min(
        filter(is_candidate, strays),
        key=lambda stray: (number.token not in sources(stray), abs(stray.tokens[0] - place)),
        default=None,
    )


def _is_in_words(number: _Number, word: str, revision: Revision) -> bool:
    """Whether a small number or an ordinal has a word to itself: `2` as `two`, `21st` as `XXI`."""
    if not number.text.isdecimal() or len(number.text) > 2:
        return False
    if int(number.text) > _MOST_IN_WORDS and word == number.text:
        return False
    shared = {j for i, j in revision.links if i != number.token}
    return any(
        i == number.token and j not in shared and bare(revision.tokens[j]).isalpha()
        for i, j in revision.links
    )


def _claimed(text: str, characters: range) -> str:
    return text[: characters.start] + _CLAIMED * len(characters) + text[characters.stop :]


def _in_ascii_digits(text: str) -> str:
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
