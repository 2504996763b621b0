"""Keeping what must be copied from an engine that spells, and putting it into the translation.

Networks copy short numbers well, and little else. So an address, a formula or a word in a foreign
alphabet is shown to the engine as a short number, which is swapped back afterwards.
"""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, groupby
from types import MappingProxyType
from typing import NamedTuple

import regex

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import JOINER, bare, literal
from aulari.translate.numbers import with_numbers
from aulari.translate.revision import Revision
from aulari.translate.source import is_formula

_LONGEST_WORD = 40
_FIRST_STAND_IN = 41  # Smaller numbers may be written out, or taken for the day of a month.
_MAY_BE_LITERAL = regex.compile(r"[\d/@_<>=+*^×÷≤≥≠≈±−]|\.\w|--").search
_HAS_DIGIT = regex.compile(r"\d").search
_IS_IDENTIFIER = regex.compile(r"\w_\w|\p{L}\w\.\p{Ll}\w").search  # max_length and notes.txt
_IS_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
).search
"""In these scripts a token is a whole clause."""
_PLAIN_MARKS = dict(zip("‘’‚“”„«»‐‑–—", '\'\'\'"""""----', strict=True))

Lacks = Callable[[str], bool]


class Masked(NamedTuple):
    """A piece of text, and what the engine is shown of it."""

    tokens: list[str]
    shown: list[str]
    has_numbers: bool = False
    originals: Mapping[str, str] = MappingProxyType({})
    """By what stands in for each."""
    withheld: Sequence[int] = ()
    """The tokens that are not shown at all: signs that the engine lacks."""

    @property
    def needs_links(self) -> bool:
        return self.has_numbers or bool(self.withheld)

    def restore(self, hypothesis: Hypothesis) -> Hypothesis:
        """From a translation of what was shown to one of the piece, with every literal in it."""
        if self.shown is self.tokens and not self.has_numbers:
            return hypothesis
        if hypothesis.tokens == self.shown and self.shown is not self.tokens:
            links = [(i, i) for i in range(len(self.tokens))]
            return hypothesis._replace(tokens=self.tokens, links=links)
        if self.has_numbers:
            hypothesis = with_numbers(hypothesis, self.shown)
        if self.originals:
            hypothesis = hypothesis._replace(tokens=list(map(self._unmasked, hypothesis.tokens)))
        return self._with_withheld(hypothesis) if self.withheld else hypothesis

    def _unmasked(self, token: str) -> str:
        if bare(token) in self.originals:
            return token.replace(bare(token), self.originals[bare(token)])
        return regex.sub(r"\d+", lambda number: self.originals.get(number[0], number[0]), token)

    def _with_withheld(self, hypothesis: Hypothesis) -> Hypothesis:
        kept = [i for i in range(len(self.tokens)) if i not in self.withheld]
        links = [(kept[i], j) for i, j in hypothesis.links]
        revision = Revision(hypothesis._replace(links=links), self.tokens)
        for i in self.withheld:
            edge = 0 if i < kept[0] else len(hypothesis.tokens) if i > kept[-1] else None
            revision.insert(i, self.tokens[i], edge)
        return revision.result()


def mask(tokens: list[str], lacks: Lacks | None) -> Masked:
    """`lacks` tells the characters that the engine cannot read, if there are any."""
    text = " ".join(tokens)
    lacking = set(filter(lacks, set("".join(map(bare, tokens))) - {" "})) if lacks else set()
    if not (lacking or _MAY_BE_LITERAL(text) or max(map(len, tokens)) > _LONGEST_WORD):
        return Masked(tokens, tokens)

    stand_ins = _StandIns(text)
    shown, withheld = [], []
    for i, token in enumerate(tokens):
        word = seen = bare(token)
        if _is_literal(word):
            seen = stand_ins.number_for(word)
        elif lacks and not lacking.isdisjoint(word):
            seen = stand_ins.readable(word, lacks)
        if not seen:
            withheld.append(i)
        else:
            before, after = token.startswith(JOINER), token.endswith(JOINER)
            shown.append(token if seen == word else JOINER * before + seen + JOINER * after)
    has_numbers = any(map(_HAS_DIGIT, shown))
    return Masked(
        tokens, tokens if shown == tokens else shown, has_numbers, stand_ins.originals, withheld
    )


def _is_literal(word: str) -> bool:
    if len(word) > _LONGEST_WORD and not _IS_UNSPACED(word):
        return True
    if word.isalpha():
        return False
    is_address = bool(literal(word)) and not literal(word).isdigit()
    return is_address or is_formula(word) or bool(_IS_IDENTIFIER(word))


class _StandIns:
    def __init__(self, text: str) -> None:
        self.originals: dict[str, str] = {}
        self._words = set(text.replace(JOINER, "").split())
        self._free: Iterator[str] = (n for n in map(str, count(_FIRST_STAND_IN)) if n not in text)

    def number_for(self, original: str) -> str:
        number = next(self._free)
        self.originals[number] = original
        return number

    def readable(self, word: str, lacks: Lacks) -> str:
        """`word` in characters that the engine has. Nothing stands in for a sign."""
        plain = "".join(_plain(character) if lacks(character) else character for character in word)
        if not any(map(str.isalnum, filter(_is_no_sign, word))):
            return "" if any(map(lacks, plain)) else plain
        if _IS_UNSPACED(word):
            runs = [(missing, "".join(run)) for missing, run in groupby(word, _foreign(lacks))]
            return "".join(self.number_for(run) if missing else run for missing, run in runs)
        if any(map(lacks, plain)) or plain in self._words or plain in self.originals:
            return self.number_for(word)
        self.originals[plain] = word  # A name gets its accents back. Another word is translated.
        return plain


def _foreign(lacks: Lacks) -> Callable[[str], bool]:
    """Digits go with what is lacking, so that a stand-in never touches another number."""
    return lambda character: lacks(character) or character.isdecimal()


def _is_no_sign(character: str) -> bool:
    return unicodedata.category(character) != "No"  # ² and ½


def _plain(character: str) -> str:
    """A letter without its accent, or a typewriter's form of a mark."""
    if character.isalpha():
        return unicodedata.normalize("NFD", character)[0]
    return _PLAIN_MARKS.get(character, character)
