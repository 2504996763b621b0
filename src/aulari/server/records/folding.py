"""Words as the search compares them: without case, accents or the Catalan middle dot."""

import unicodedata
from functools import lru_cache

import regex

WORD = regex.compile(r"([\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?<=[lL])[·.•](?=[lL])[\p{L}\p{M}]+)*)")
LONGEST_WORD = 100

_IGNORED = regex.compile(r"[^\p{L}\p{N}\p{Mc}]")


@lru_cache(maxsize=100_000)
def folded(word: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", word).casefold())[:LONGEST_WORD]


def folded_words(text: str) -> list[str]:
    return list(filter(None, map(folded, WORD.findall(text))))
