"""Sentences that are all in capitals, as headings and older captions are."""

from collections.abc import Sequence


def is_in_capitals(tokens: Sequence[str]) -> bool:
    return "".join(tokens).isupper() and sum(map(str.isalpha, tokens)) > 1


def in_capitals(tokens: Sequence[str]) -> list[str]:
    return [token.upper() if token.isalpha() else token for token in tokens]


def in_sentence_case(tokens: Sequence[str]) -> list[str]:
    lower = [token.lower() if token.isalpha() else token for token in tokens]
    first = next(n for n, token in enumerate(lower) if token.isalpha())
    lower[first] = lower[first].capitalize()
    return lower
