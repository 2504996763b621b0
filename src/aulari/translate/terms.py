"""Finding a glossary's terms in a text, and the form that their translations take there."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from aulari.text.capitals import in_capitals, is_in_capitals
from aulari.text.tokens import bare, detokenize, split_on_spaces, tokenize
from aulari.translate.source import MAX_PIECE, SourceText

_UNITS = regex.compile(r"\w+|\S").findall
_PLAIN = str.maketrans("’‘ʼ´‐‑–", "''''---", "\xad\u200b")
_ROOT = 0
_LONGEST_TERM = 100  # In tokens. With a piece, it must fit the phrase decoder.
_LONGEST_ACRONYM = 4
_LONGEST_NAME = 7
"""A name that is also an ordinary word is short: `Will`, `Turkey`, `Windows`."""
_ENTRIES_THAT_SHOW_A_HABIT = 5


class Term(NamedTuple):
    """Tokens `start` to `end` of a piece, and what they must become."""

    start: int
    end: int
    target: list[str]
    is_name: bool

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def opening(self, piece: list[str]) -> "Term":
        """With the capital of the sentence, if it has that."""
        has_capital = first_word(piece) == self.start and piece[self.start][0].isupper()
        return self._replace(target=with_capital(self.target)) if has_capital else self


def units(text: str) -> list[str]:
    """Words and signs, in a form that does not depend on how they were typed or tokenised."""
    plain = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN)
    return [plain] if plain.isalpha() else _UNITS(plain)


class Terms:
    """A trie of the terms without their case, so a search costs the same however many there are."""

    def __init__(self, pairs: Mapping[str, str], tokenized: bool) -> None:
        self._split = split_on_spaces if tokenized else tokenize
        self._tokenized = tokenized
        self._children: dict[tuple[int, str], int] = {}
        self._entries: dict[int, list[tuple[str, str]]] = {}
        for term, translation in pairs.items():
            node = _ROOT
            for unit in units(term):
                node = self._children.setdefault((node, unit.casefold()), len(self._children) + 1)
            if any(map(str.isalpha, term)):
                self._entries.setdefault(node, []).append((term, translation))
        starts = [term[0] for term, translation in pairs.items() if term != translation]
        self._capitalises = len(starts) >= _ENTRIES_THAT_SHOW_A_HABIT and not any(
            map(str.islower, starts)
        )

    def find(self, source: SourceText) -> tuple[SourceText, list[list[Term]]]:
        """The text with no cut inside a term, and the terms of each of its pieces."""
        breaks = {mark.at for mark in source.marks if mark.is_break}
        words = [units(bare(token)) for token in source.tokens]
        cuts, at = [0], 0
        found: list[list[Term]] = []
        for first, end in pairwise(source.cuts):
            is_joined = at > first and end - cuts[-2] <= MAX_PIECE
            if is_joined:  # What was taken for the end of a sentence, as in `St. Louis`.
                cuts.pop()
            elif at < end:
                found.append([])
            else:
                continue
            while at < end:
                term = self._longest(source.tokens, words, at, range(first, end), breaks)
                if term:
                    found[-1].append(term._replace(start=at - cuts[-1], end=term.end - cuts[-1]))
                at = term.end if term else at + 1
            cuts.append(at)
        return source._replace(cuts=cuts), found

    def _longest(
        self, tokens: list[str], words: list[list[str]], start: int, piece: range, breaks: set[int]
    ) -> Term | None:
        node, ends = _ROOT, []
        for at in range(start, min(start + _LONGEST_TERM, len(words))):
            for unit in words[at]:
                node = self._children.get((node, unit.casefold()), -1)
            if node <= _ROOT or (at > start and at in breaks):
                break
            if node in self._entries:
                ends.append((at + 1, node))
        for end, node in reversed(ends):
            written = [unit for word in words[start:end] for unit in word]
            is_loud = is_in_capitals(tokens[piece.start : piece.stop])
            opens = start - piece.start <= first_word(tokens[piece.start : piece.stop])
            for term, translation in sorted(
                self._entries[node], key=lambda entry: units(entry[0]) != written
            ):
                listed = units(term)
                is_name = listed == units(translation)
                if not self._is_same(listed, written, is_name, is_loud):
                    continue
                if is_name:
                    kept = tokens[start:end]
                    return Term(start, end, kept if self._tokenized else _apart(kept), True)
                target = _cased(self._split(translation), listed, written, opens)
                return Term(start, end, in_capitals(target) if is_loud else target, False)
        return None

    def _is_same(self, listed: list[str], written: list[str], is_name: bool, is_loud: bool) -> bool:
        """Whether a difference of case leaves it the same term."""
        size = sum(map(len, listed))
        if is_loud:  # There, `IT` is far more often the pronoun.
            return size > 2 or not "".join(listed).isupper()
        if listed == written:
            return True
        if "".join(written).isupper() and size > 1:
            return size > _LONGEST_ACRONYM
        pairs = zip(listed, written, strict=True)
        lowered = [n for n, (one, other) in enumerate(pairs) if _capitals(one) > _capitals(other)]
        if not lowered:
            return True
        if is_name:
            return False
        if not all(_is_capitalised(listed[n]) for n in lowered):
            return size > _LONGEST_NAME
        return self._capitalises or (lowered == [0] and size > _LONGEST_NAME)


def _apart(tokens: Sequence[str]) -> list[str]:
    """Without the joiners at either end."""
    return tokenize(detokenize(tokens))


def _capitals(word: str) -> int:
    return sum(map(str.isupper, word))


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and word[1:].islower()


def _cased(target: list[str], listed: list[str], written: list[str], opens: bool) -> list[str]:
    """The translation gains or loses capitals as the term has, but for the sentence's own."""
    if _all_capitals(written) and not _all_capitals(listed):
        return in_capitals(target)
    if written[0].islower() and _is_capitalised(listed[0]):
        count = len(target) if any(map(_is_capitalised, listed[1:])) else 1
        return [x.lower() if _is_capitalised(x) else x for x in target[:count]] + target[count:]
    if listed[0].islower() and not written[0].islower() and not opens:
        return with_capital(target)
    return target


def _all_capitals(words: Iterable[str]) -> bool:
    text = "".join(words)
    return len(text) > 1 and text.isupper()


def first_word(tokens: Sequence[str]) -> int:
    return next((at for at, token in enumerate(tokens) if bare(token)[:1].isalnum()), 0)


def with_ending(tokens: list[str], ending: str) -> list[str]:
    return [*tokens[:-1], tokens[-1] + ending]


def with_capital(tokens: list[str]) -> list[str]:
    return [tokens[0].capitalize(), *tokens[1:]] if tokens[0].islower() else tokens
