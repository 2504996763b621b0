"""Learning prefixes, stems and suffixes from a list of words alone.

A word is a stem and an ending, each drawn from a distribution that favours what other words use
(Goldwater, Griffiths and Johnson 2006). Counts are of distinct words other than the word itself.
All that follows the stem stays one suffix, which translates better than its parts.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from aulari.morphs.parts import Morphs
from aulari.runtime.arrays import Float64Array, Int32Array, spread, starts_of
from aulari.text.vocabulary import Vocabulary

ROUNDS = 10
SHORTEST_STEM = 3
LONGEST_SUFFIX = 12
LONGEST_WORD = 60
LEAST_STEMS_FOR_A_SUFFIX = 5
LOG_PROBABILITY_OF_A_LETTER = -2.2
NEW_STEMS = 2.0
"""What a morph that no other word has counts for, before its letters are paid for."""
NEW_SUFFIXES = 1.0

PREFIX_LENGTHS = range(2, 6)
SHORTEST_PREFIXED_STEM = 5
LEAST_SHARE_FOR_A_PREFIX = 0.25
"""Of the stems that start with its letters, those that are a stem without them too."""
LEAST_STEMS_FOR_A_PREFIX = 15


def segment(words: Sequence[str], counts: Sequence[int] | np.ndarray) -> list[Morphs]:
    """The morphs of each word, which spell it. Only words of letters that occur are cut."""
    usable = [
        word
        for word, count in zip(words, counts, strict=True)
        if count and word.isalpha() and SHORTEST_STEM <= len(word) <= LONGEST_WORD
    ]
    cuts = dict(zip(usable, _stem_lengths(usable), strict=True)) if usable else {}
    prefixes = _prefixes({word[:cut] for word, cut in cuts.items()})
    analyses = []
    for word in words:
        stem, suffix = (word[: cuts[word]], word[cuts[word] :]) if word in cuts else (word, "")
        prefix = prefixes.get(stem, "")
        affixes = [(affix,) if affix else () for affix in (prefix, suffix)]
        analyses.append(Morphs(affixes[0], stem[len(prefix) :], affixes[1]))
    return analyses


def _stem_lengths(words: list[str]) -> list[int]:
    """By expectation-maximisation over every way of cutting every word in two."""
    lengths = np.array(list(map(len, words)))
    shortest = np.maximum(lengths - LONGEST_SUFFIX, SHORTEST_STEM)
    choices = lengths - shortest + 1
    cut, firsts = spread(shortest, choices), starts_of(choices)[:-1]
    owner = np.repeat(np.arange(len(words)), choices)
    ways = [(words[n], at) for n, at in zip(owner.tolist(), cut.tolist(), strict=True)]
    stem = _numbered([word[:at] for word, at in ways])
    suffix = _numbered([word[at:] for word, at in ways])
    rest = lengths[owner] - cut
    new_stem = NEW_STEMS * np.exp(LOG_PROBABILITY_OF_A_LETTER * cut)
    new_suffix = NEW_SUFFIXES * np.exp(LOG_PROBABILITY_OF_A_LETTER * rest)

    chance = 1 / choices[owner]
    for _ in range(ROUNDS):
        stems, suffixes = _by_others(stem, chance), _by_others(suffix, chance)
        is_possible = (suffixes >= LEAST_STEMS_FOR_A_SUFFIX) | (rest == 0)
        weight = (stems + new_stem) * (suffixes + new_suffix) * is_possible
        chance = weight / np.add.reduceat(weight, firsts)[owner]
    is_best = chance == np.maximum.reduceat(chance, firsts)[owner]
    return list(np.maximum.reduceat(cut * is_best, firsts).tolist())


def _numbered(morphs: list[str]) -> Int32Array:
    return np.fromiter(map(Vocabulary().add, morphs), np.int32, len(morphs))


def _by_others(morph: Int32Array, chance: Float64Array) -> Float64Array:
    """How many other words are expected to use each of these morphs."""
    return np.maximum(np.bincount(morph, chance)[morph] - chance, 0)


def _prefixes(stems: set[str]) -> dict[str, str]:
    """For each stem that is a prefix before another stem, that prefix."""
    ways = [
        (stem[:length], stem)
        for stem in sorted(stems)
        for length in PREFIX_LENGTHS
        if len(stem) - length >= SHORTEST_PREFIXED_STEM
    ]
    tried = Counter(prefix for prefix, _ in ways)
    fitting = [(prefix, stem) for prefix, stem in ways if stem[len(prefix) :] in stems]
    found = Counter(prefix for prefix, _ in fitting)
    return {
        stem: prefix
        for prefix, stem in fitting
        if found[prefix] >= max(LEAST_STEMS_FOR_A_PREFIX, LEAST_SHARE_FOR_A_PREFIX * tried[prefix])
    }
