"""Finding the suffixes that are one ending in several spellings: `ko` and `eko`, `lar` and `ler`.

They look alike, hardly any stem takes both, the stem's letters tell which one it takes, and their
stems take the same other endings.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import NamedTuple

from aulari.morphs.letters import skeleton, vowels

_MIN_STEMS = 12
_MAX_SHARED_STEMS = 0.15
_MAX_SHARED_CONTEXTS = 0.2
_MIN_SHARED_COMPANY = 0.4
_CONTEXTS: tuple[Callable[[str], str], ...] = (
    lambda stem: stem[-1:],
    lambda stem: vowels(stem)[-1:],
    lambda stem: "".join(sorted(set(vowels(stem)[-3:]))),
)


class _Use(NamedTuple):
    """How a suffix is used."""

    stems: set[str]
    contexts: list[Counter[str]]
    company: Counter[str]  # Its stems' other suffixes, by their last letters.


def find_variants(joins: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Each suffix's other spellings, the commonest first, from pairs of stem and suffix."""
    stems_of, suffixes_of = defaultdict(set), defaultdict(list)
    for stem, suffix in dict.fromkeys(joins):
        stems_of[suffix].add(stem)
        suffixes_of[stem].append(suffix)
    common = [suffix for suffix, stems in stems_of.items() if len(stems) >= _MIN_STEMS]
    common.sort(key=lambda suffix: (-len(stems_of[suffix]), suffix))
    tails = {suffix: skeleton(suffix[-2:]) for suffix in stems_of}
    contexts = {stem: [context(stem) for context in _CONTEXTS] for stem in suffixes_of}
    uses, alike = {}, defaultdict(list)
    for suffix in common:
        stems = stems_of[suffix]
        uses[suffix] = _Use(
            stems,
            [Counter(column) for column in zip(*map(contexts.__getitem__, stems), strict=True)],
            Counter(tails[s] for stem in stems for s in suffixes_of[stem] if s != suffix),
        )
        for look in {skeleton(suffix), skeleton(suffix[1:])} - {""}:
            alike[look].append(suffix)
    variants = defaultdict(list)
    for one, other in {pair for group in alike.values() for pair in combinations(group, 2)}:
        if _alternate(uses[one], uses[other]):
            variants[one].append(other)
            variants[other].append(one)
    rank = {suffix: rank for rank, suffix in enumerate(common)}
    return {s: sorted(variants[s], key=rank.__getitem__) for s in common if s in variants}


def _alternate(one: _Use, other: _Use) -> bool:
    return (
        len(one.stems & other.stems) <= _MAX_SHARED_STEMS * min(len(one.stems), len(other.stems))
        and min(map(_overlap, one.contexts, other.contexts)) <= _MAX_SHARED_CONTEXTS
        and _overlap(one.company, other.company) >= _MIN_SHARED_COMPANY
    )


def _overlap(one: Counter[str], other: Counter[str]) -> float:
    """The share that two distributions have in common."""
    total, other_total = one.total(), other.total()
    return sum(min(one[key] / total, other[key] / other_total) for key in sorted(one & other))
