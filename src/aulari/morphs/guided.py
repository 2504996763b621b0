"""Cutting words into prefixes, lemma and ending, where each word's lemma is known.

An ending is one morph whatever the lemma: `urra` is `ur` and `a`, and `gauzak` is `gauza` and `ak`.
What changes at the join is left to generation.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aulari.morphs.letters import is_letters, shared_start
from aulari.morphs.parts import Morphs
from aulari.morphs.variants import find_variants
from aulari.runtime.arrays import Integers, rank_in_groups
from aulari.text.vocabulary import Vocabulary

_MAX_CUT = 3  # Letters that a lemma may lose before an ending.
_MAX_SHARED = 2  # Letters that may be both the lemma's last and the ending's first.
_MAX_ADDED = 3  # Letters that may come between them.
_LETTER_PRIOR = 0.2  # For each letter that is added, unless it doubles the lemma's last.
_UNSEEN = 0.1  # The first count of an ending that never follows a lemma unchanged.
_ROUNDS = 8
_MIN_PREFIX_LEMMAS = 3
_MIN_SUFFIX_LEMMAS = 2


class _Match(NamedTuple):
    """A word is its prefix and `rest`, which begins with `kept` letters of its lemma."""

    prefix: str
    lemma: str
    rest: str
    kept: int


def segment_by_lemmas(
    words: Sequence[str], lemmas: Sequence[str], counts: Sequence[int] | Integers
) -> list[Morphs]:
    """Each of the distinct `words` gets morphs that no other has.

    A word stays whole if it has more than letters, is unlike its lemma, or has affixes that do not
    recur, which is how most of a lemmatiser's errors show.
    """
    matches = _match_all(words, lemmas)
    endings = dict(zip(matches, _choose_endings(list(matches.values())), strict=True))
    joins = dict.fromkeys((matches[i].lemma, ending) for i, ending in endings.items() if ending)
    uses = Counter(ending for _, ending in joins)
    usual = {suffix: group[0] for suffix, group in find_variants(joins).items()}
    analyses = [Morphs((), word, ()) for word in words]
    taken = set(analyses)
    for i in sorted(matches, key=lambda i: -int(counts[i])):
        prefix, lemma, rest, kept = matches[i]
        spellings = usual.get(endings[i], endings[i]), endings[i], rest[kept:]
        options = [(s,) for s in spellings if uses[s] >= _MIN_SUFFIX_LEMMAS]
        for suffixes in options if endings[i] else [()]:
            morphs = Morphs((prefix,) if prefix else (), lemma, suffixes)
            if morphs not in taken:
                taken.add(morphs)
                analyses[i] = morphs
                break
    return analyses


def _match_all(words: Sequence[str], lemmas: Sequence[str]) -> dict[int, _Match]:
    """By each word's place, for those that are a lemma with affixes."""
    found = map(_match, words, (lemma.lower() for _, lemma in zip(words, lemmas, strict=True)))
    matches = {i: match for i, match in enumerate(found) if match}
    uses = Counter(prefix for prefix, _ in {(m.prefix, m.lemma) for m in matches.values()})
    return {
        i: m for i, m in matches.items() if not m.prefix or uses[m.prefix] >= _MIN_PREFIX_LEMMAS
    }


def _match(word: str, lemma: str) -> _Match | None:
    if word == lemma or len(lemma) < 2 or not is_letters(word + lemma):
        return None
    start = word.find(lemma[: max(len(lemma) - _MAX_CUT, len(lemma) // 2, 2)])
    if start < 0:
        return None
    kept = shared_start(word[start:], lemma)
    if kept < len(lemma) and (start + kept == len(word) or (start and kept < 4)):
        return None
    return _Match(word[:start], lemma, word[start:], kept)


def _choose_endings(matches: list[_Match]) -> list[str]:
    """Where each word's ending begins, by expectation maximisation.

    A word is as likely as its ending is, times the change at the join given the two letters there.
    """
    suffixes, joins, changes = Vocabulary(), Vocabulary(), Vocabulary()
    options = []
    forms = {(match.lemma, match.rest) for match in matches}
    for n, (_, lemma, rest, kept) in enumerate(matches):
        starts = range(max(kept - _MAX_SHARED, 1), min(kept + _MAX_ADDED + 1, len(rest)))
        for start in starts if kept < len(rest) else [kept]:
            if start > kept and (lemma, rest[:kept] + rest[start:]) in forms:
                continue  # The lemma takes that ending with nothing added.
            join = lemma[-1] + rest[start : start + 1]
            change = f"{join} {lemma[kept:]} {rest[kept:start]} {rest[start:kept]}"
            ids = suffixes.add(rest[start:]), joins.add(join), changes.add(change)
            options.append(
                (n, *ids, len(rest[kept:start].lstrip(lemma[-1])), start == kept == len(lemma))
            )
    word, suffix, join_of, change_of, letters, plain = np.array(options, np.int64).reshape(-1, 6).T
    prior = _LETTER_PRIOR**letters
    odds = (np.bincount(suffix, plain)[suffix] + _UNSEEN) * prior
    for _ in range(_ROUNDS):
        share = odds / np.bincount(word, odds)[word] + 1e-9
        of_change = np.bincount(change_of, share)[change_of]
        of_join = np.bincount(join_of, share)[join_of]
        odds = np.bincount(suffix, share)[suffix] * (of_change + prior) / (of_join + 1) * prior
    order, rank = rank_in_groups(word, np.log(odds, dtype=np.float32))
    return [suffixes.words[best] for best in suffix[order[rank == 0]].tolist()]
