"""Finding the suffixes that are one ending in several spellings: `ko` and `eko`, `lar` and `ler`.

They look alike, hardly any stem takes two of them, the stem's letters tell which one it takes, and
their stems take the same other endings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from aulari.morphs.letters import CONSONANT, kind, skeleton, vowel_set, vowels

_MIN_STEMS = 12
_MAX_SHARED_STEMS = 0.15
_MAX_SHARED_CONTEXTS = 0.2
_MIN_SHARED_COMPANY = 0.8


class _Use(NamedTuple):
    """How a suffix is used: counts are of its stems."""

    suffix: str
    stems: set[str]
    last_letters: Counter[str]
    last_vowels: Counter[str]
    vowel_sets: Counter[str]
    company: Counter[str]  # Their other suffixes, by the last letters.


def find_variants(joins: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """From pairs of stem and suffix: a suffix's spellings, commonest first, if it has several."""
    groups: dict[str, list[_Use]] = {}
    alike: dict[str, list[_Use]] = defaultdict(list)
    for use in _uses(joins):
        looks = dict.fromkeys([skeleton(use.suffix), skeleton(use.suffix[1:])])
        homes = (
            groups[other.suffix]
            for look in looks
            for other in alike[look]
            if _alternate(use, other) and all(_exclusive(use, u) for u in groups[other.suffix])
        )
        groups[use.suffix] = next(homes, [])
        groups[use.suffix].append(use)
        for look in filter(None, looks):
            alike[look].append(use)
    return {s: [use.suffix for use in group] for s, group in groups.items() if len(group) > 1}


def _uses(joins: Iterable[tuple[str, str]]) -> list[_Use]:
    """Those of the common suffixes, the commonest first."""
    stems_of, tails_of = defaultdict(set), defaultdict(list)
    for stem, suffix in dict.fromkeys(joins):
        stems_of[suffix].add(stem)
        tails_of[stem].append(skeleton(suffix[-2:]))
    contexts = {stem: (stem[-1:], vowels(stem)[-1:], vowel_set(stem)) for stem in tails_of}
    uses = []
    for suffix, stems in stems_of.items():
        if len(stems) >= _MIN_STEMS:
            letters, last, sets = map(Counter, zip(*map(contexts.__getitem__, stems), strict=True))
            company = Counter(tail for stem in stems for tail in tails_of[stem])
            company[skeleton(suffix[-2:])] -= len(stems)
            uses.append(_Use(suffix, stems, letters, last, sets, company))
    return sorted(uses, key=lambda use: (-len(use.stems), use.suffix))


def _alternate(one: _Use, other: _Use) -> bool:
    """Vowels must follow the stem's vowels, and a first letter its last letter."""
    a, b = one.suffix, other.suffix
    if a[1:] == b or a == b[1:] or (a[1:] == b[1:] and kind(a[0]) == kind(b[0]) == CONSONANT):
        shared = _overlap(one.last_letters, other.last_letters)
    elif skeleton(a) == skeleton(b):
        shared = _overlap(one.last_vowels, other.last_vowels)
        shared = min(shared, _overlap(one.vowel_sets, other.vowel_sets))
    else:
        return False
    return (
        shared <= _MAX_SHARED_CONTEXTS
        and _overlap(one.company, other.company) >= _MIN_SHARED_COMPANY
    )


def _exclusive(one: _Use, other: _Use) -> bool:
    return len(one.stems & other.stems) <= _MAX_SHARED_STEMS * min(len(one.stems), len(other.stems))


def _overlap(one: Counter[str], other: Counter[str]) -> float:
    """The share that two distributions have in common."""
    total, other_total = one.total(), other.total()
    return sum(min(one[key] / total, other[key] / other_total) for key in sorted(one & other))
