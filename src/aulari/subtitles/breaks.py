"""How badly a break between two words reads: 0 after a sentence, most after an article."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from aulari.subtitles.grammar import grammar_of

AFTER_SENTENCE = 0.0
AFTER_CLAUSE = 1.0
BEFORE_CONJUNCTION = 2.5
BEFORE_PREPOSITION = 3.5
ANYWHERE = 6.0
INSIDE_PHRASE = 13.0
AFTER_ARTICLE = INSIDE_NAME = 70.0
BESIDE_LONE_MARK = 180.0
ORPHANS = (4.0, 2.0)
"""Added where a break strands one word of a clause, or two."""

_SENTENCE_END = re.compile(r"""[.!?…。！？؟।]["'”’»)\]]{0,3}$""")
_CLAUSE_END = re.compile(r"""(?:[,;:—–、，；：،)\]]|--)["'”’»]{0,3}$""")
_TITLE = re.compile(r"(?:Mrs?|Ms|Dra?|Prof|Sra?|St|Fig|vs|e\.g|i\.e|[A-Z])\.")
_OPENERS = frozenset("«“([¿¡「（")
_OPENING_MARKS = _OPENERS | {"-", "–", "—", ">>"}
_CLOSING_MARKS = ".,;:!?…»”)]%。、，；：！？」）"
_PARTICLES = frozenset(["de", "del", "da", "di", "van", "von", "der", "bin", "al"])


class _Kind(NamedTuple):
    """What a word says about the breaks on its two sides."""

    before: float
    after: float
    is_name: bool
    is_closing_mark: bool


def ends_sentence(word: str) -> bool:
    return bool(_SENTENCE_END.search(word)) and not _TITLE.fullmatch(word)


def break_costs(words: Sequence[str], language: str | None) -> list[float]:
    """Item i is the cost of a break before `words[i]`. The two ends cost nothing."""
    kinds = [_kind(word, language) for word in words]
    costs = [0.0, *(_cost(before, after) for before, after in pairwise(kinds)), 0.0]
    for at in range(1, len(words) - 1):
        is_particle = words[at] in _PARTICLES and costs[at] > AFTER_CLAUSE
        if is_particle and kinds[at - 1].is_name and kinds[at + 1].is_name:
            costs[at] = costs[at + 1] = INSIDE_NAME
    return _with_orphans(costs)


def _with_orphans(costs: list[float]) -> list[float]:
    """A break at a comma strands a word only if that is the first or the last of its sentence."""
    total = list(costs)
    for edge in [at for at, cost in enumerate(costs) if cost <= AFTER_CLAUSE]:
        for distance, cost in enumerate(ORPHANS, 1):
            is_beside_stop = distance == 1 and costs[edge] == AFTER_SENTENCE
            least = AFTER_SENTENCE if is_beside_stop else AFTER_CLAUSE
            for at in (edge - distance, edge + distance):
                if 0 < at < len(costs) and costs[at] > least:
                    total[at] += cost
    return total


def _cost(before: _Kind, after: _Kind) -> float:
    if after.is_closing_mark:
        return BESIDE_LONE_MARK
    if before.after <= AFTER_CLAUSE:
        return before.after
    if before.is_name and after.is_name:
        return INSIDE_NAME
    return after.before if before.after == ANYWHERE else max(before.after, after.before)


@lru_cache(maxsize=1 << 16)
def _kind(word: str, language: str | None) -> _Kind:
    grammar = grammar_of(language)
    bare = word.lstrip('¿¡«“"([').rstrip(_CLOSING_MARKS)
    lower = bare.lower().replace("’", "'")
    before = after = ANYWHERE
    if lower in grammar.articles_after:
        before = AFTER_ARTICLE
    elif lower in grammar.leaning_back:
        before = INSIDE_PHRASE
    elif lower in grammar.conjunctions or word[:1] in _OPENERS:
        before = BEFORE_CONJUNCTION
    elif lower in grammar.prepositions:
        before = BEFORE_PREPOSITION

    if word in _OPENING_MARKS:
        after = BESIDE_LONE_MARK
    elif ends_sentence(word):
        after = AFTER_SENTENCE
    elif _CLAUSE_END.search(word):
        after = AFTER_CLAUSE
    elif lower in grammar.articles:
        after = AFTER_ARTICLE
    elif word[-1:].isdigit() or before < ANYWHERE or lower in grammar.leaning_forward:
        after = INSIDE_PHRASE

    is_capitalised = bare[:1].isupper() and (not bare.isupper() or bool(_TITLE.fullmatch(word)))
    is_name = is_capitalised and (
        word.endswith(".") or not any(lower in small for small in grammar)
    )
    return _Kind(before, after, is_name, not word.strip(_CLOSING_MARKS))
