"""A text as the engines get it: short pieces of tokens, with the markup set aside."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from aulari.text.sentences import split_sentences
from aulari.text.tokens import JOINER, bare, detokenize, split_on_spaces, tokenize

MAX_PIECE = 120
"""A longer sentence is translated in pieces, which keeps the time linear in its length."""

HIDDEN = "\0"

_BREAK = r"[\t\n-\r\x1c-\x1f\x85\u2028\u2029]\s*|<br\s*/?>"
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
_TAG = (
    rf"</?[a-z][\w.:-]*(?:{_ATTRIBUTE})*\s*/?>"
    r"|<(?:v|lang)(?:\.[\w.-]+)?\s[^<>]*>|<[\d:]+\.\d+>"  # WebVTT's voices and times
    r"|\{\\[^{}]*\}"  # Overrides such as {\an8}
)
_MARKUP = re.compile(f"({_BREAK})|{_TAG}", re.IGNORECASE)
_OPERATOR = re.compile(r"[<>=+*^×÷≤≥≠≈±−]")
_OPERAND = re.compile(r"\w\d*|\d[\d.,]*\w?")
_PAUSES = frozenset(",;:.!?…")


class Mark(NamedTuple):
    """A tag, or a break such as a tab, that stands before token `at`."""

    at: int
    text: str
    space_before: bool
    space_after: bool

    @property
    def is_break(self) -> bool:
        return bool(re.fullmatch(_BREAK, self.text, re.IGNORECASE))


class SourceText(NamedTuple):
    tokens: list[str]
    cuts: list[int]  # Piece i is `tokens[cuts[i]:cuts[i + 1]]`.
    marks: list[Mark]

    def pieces(self) -> list[list[str]]:
        return [self.tokens[start:end] for start, end in pairwise(self.cuts)]


def read_tokenized(text: str) -> SourceText:
    tokens: list[str] = []
    ends, marks = [], []
    for line in text.split("\n"):
        marks.append(Mark(len(tokens), "\n", False, False))
        tokens += split_on_spaces(line)
        ends.append(len(tokens))
    return SourceText(tokens, _cut(tokens, ends), marks[1:])


def read_ordinary(text: str, language: str) -> SourceText:
    """Tags are taken out before the sentences are found, since one may hide a sentence's end."""
    tokens: list[str] = []
    sentence_ends: list[int] = []
    marks: list[Mark] = []
    plain: list[str] = []
    tags: list[tuple[int, Mark]] = []
    position = letters = 0
    for match in [*_MARKUP.finditer(text), None]:
        plain.append(text[position : match.start() if match else len(text)])
        if match:
            position = match.end()
            letters += _letters(plain[-1])
            mark = Mark(
                0,
                match[0],
                text[match.start() - 1 : match.start()] == " ",
                text[position : position + 1] == " ",
            )
            tags.append((letters, mark))
        if match and not match[1]:
            continue
        first = len(tokens)
        for sentence in split_sentences("".join(plain), language):
            tokens += _tokens(sentence)
            sentence_ends.append(len(tokens))
        marks += _place(tags, tokens, first)
        plain, tags, letters = [], [], 0
    return SourceText(tokens, _cut(tokens, sentence_ends), marks)


def read_whole(text: str, tokenized: bool) -> list[str]:
    """All the tokens of `text`, without its tags."""
    return split_on_spaces(text) if tokenized else tokenize(hide_markup(text).replace(HIDDEN, ""))


def halves(tokens: list[str]) -> tuple[list[str], list[str]]:
    """Two or more tokens, cut at the best pause near their middle."""
    margin = max(len(tokens) // 4, 1)
    places = range(margin, len(tokens) - margin + 1)
    cut = _best_cut(tokens, sorted(places, key=lambda at: abs(2 * at - len(tokens))))
    return tokens[:cut], tokens[cut:]


def is_formula(word: str) -> bool:
    return len(word) > 1 and bool(_OPERATOR.search(word))


def hide_markup(text: str) -> str:
    """`text` with HIDDEN for each character of its tags, spaces apart."""
    return _MARKUP.sub(lambda match: re.sub(r"\S", HIDDEN, match[0]), text)


def _letters(text: str) -> int:
    return sum(map(letters_in, map(bare, tokenize(text))))


def letters_in(word: str) -> int:
    return len("".join(word.split()))


def _tokens(sentence: str) -> list[str]:
    """A formula, such as `x + 1 < y`, becomes one unknown token, so that it stays as it is."""
    tokens = tokenize(sentence)
    if not _OPERATOR.search(sentence):
        return tokens
    kinds = "".join(
        "o" if _OPERATOR.match(word) else "x" if _OPERAND.fullmatch(word) else " "
        for word in map(bare, tokens)
    )
    for formula in reversed(list(re.finditer("x(?:o{1,2}x)+", kinds))):
        parts = tokens[formula.start() : formula.end()]
        tokens[formula.start() : formula.end()] = [detokenize(parts)]
    return tokens


def _place(tags: list[tuple[int, Mark]], tokens: list[str], at: int) -> list[Mark]:
    """Finds each tag's token from the letters before it. A tag inside a word moves to its edge."""
    marks = []
    passed = 0
    for letters, mark in tags:
        while at < len(tokens):
            size = letters_in(bare(tokens[at]))
            if passed + (1 if mark.text.startswith("</") else size) > letters:
                break
            passed, at = passed + size, at + 1
        marks.append(mark._replace(at=at))
    return marks


def _cut(tokens: list[str], sentence_ends: list[int]) -> list[int]:
    cuts = [0]
    for end in sentence_ends:
        while end - cuts[-1] > MAX_PIECE:
            places = range(cuts[-1] + MAX_PIECE, cuts[-1] + MAX_PIECE // 2, -1)
            cuts.append(_best_cut(tokens, places))
        if end > cuts[-1]:
            cuts.append(end)
    return cuts


def _best_cut(tokens: list[str], places: Iterable[int]) -> int:
    """The first of the best."""
    return max(places, key=lambda at: _good_cut(tokens[at - 1], tokens[at]))


def _good_cut(before: str, after: str) -> tuple[bool, bool]:
    return not (before.endswith(JOINER) or after.startswith(JOINER)), bare(before) in _PAUSES
