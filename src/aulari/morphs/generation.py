"""Putting morphs together into words, with the spelling changes at the joins.

A suffix is joined in two steps: its vowels follow those of the word so far, and then the letters
on both sides of the join change. Prefixes are written as they are.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from aulari.morphs.letters import kind, shared_start, skeleton, vowel_set, vowels, with_vowels
from aulari.morphs.parts import Morphs
from aulari.morphs.rules import NO_CHANGE, Examples, Level, Rules, find_change, learn_rules
from aulari.morphs.variants import find_variants
from aulari.runtime.arrays import Integers, UInt8Array

_VARIANT_WEIGHT = 0.25  # A stem that takes a variant says less against a suffix than one for it.


def _last(letters: int) -> "itemgetter[slice]":
    return itemgetter(slice(-letters, None))


def _first(letters: int) -> "itemgetter[slice]":
    return itemgetter(slice(letters))


_HARMONY = (
    Level(lambda left: vowels(left)[-1:], vowels, 3),
    Level(lambda left: vowels(left)[-1:], str, 2),
    Level(vowel_set, vowels, 2),
    Level(lambda left: vowels(left)[-2:], vowels, 2),
    Level(str, vowels, 1),
)
_SPELLING = (
    Level(lambda left: kind(left[-1]), _first(1), 3),
    Level(_last(1), _first(1), 2),
    Level(lambda left: kind(left[-1]), _first(2), 3),
    Level(_last(1), _first(2), 2),
    Level(_last(2), _first(1), 2),
    Level(_last(2), _first(2), 2),
    Level(lambda left: kind(left[-1]), str, 3),
    Level(_last(1), str, 2),
    Level(_last(3), _first(1), 2),
    Level(_last(2), str, 2),
    Level(_last(3), _first(2), 2),
    Level(_last(3), str, 2),
    Level(_last(4), _first(2), 2),
    Level(str, lambda suffix: kind(suffix[0]), 1),
    Level(str, _first(1), 1),
    Level(str, _first(2), 1),
)


@dataclass(frozen=True)
class Generator:
    harmony: Rules  # A change is the suffix's new vowels.
    spelling: Rules  # A change is "letters cut from the left, letters put in, cut from the suffix".
    irregular: dict[str, str]  # The words that were seen, and that the rules get wrong.

    @classmethod
    def learn(
        cls, words: Sequence[str], analyses: Sequence[Morphs], counts: Sequence[int] | Integers
    ) -> "Generator":
        """From a corpus' distinct words. Rules count each once, as rare words are like new ones."""
        order = np.argsort(-np.asarray(counts, np.int64), kind="stable").tolist()
        seen: dict[Morphs, str] = {}
        for i in order:
            seen.setdefault(analyses[i], words[i])
        regular = cls(*_learn_joins(seen), {})
        irregular = {_key(m): word for m, word in seen.items() if regular.word(m) != word}
        return cls(regular.harmony, regular.spelling, irregular)

    def word(self, morphs: Morphs) -> str:
        """The stem may be unknown, a number, or a name with its capitals."""
        if irregular := self.irregular.get(_key(morphs)):
            return irregular
        word = morphs.stem
        for suffix in morphs.suffixes:
            word = self._join(word, suffix) if word and suffix else word + suffix
        return "".join(morphs.prefixes) + word

    def _join(self, left: str, suffix: str) -> str:
        lower = left.lower()
        new_vowels = find_change(_HARMONY, self.harmony, lower, suffix)
        change = find_change(_SPELLING, self.spelling, lower, suffix)
        if new_vowels:
            suffix = with_vowels(suffix, new_vowels)
        if not change:
            return left + suffix
        cut, added, dropped = change.split("\t")
        return left[: max(len(left) - len(cut), 1)] + added + suffix[len(dropped) :]

    def to_array(self) -> UInt8Array:
        stored = json.dumps([self.harmony, self.spelling, self.irregular], ensure_ascii=False)
        return np.frombuffer(stored.encode(), np.uint8)

    @classmethod
    def from_array(cls, array: UInt8Array) -> "Generator":
        return cls(*json.loads(array.tobytes()))


def _key(morphs: Morphs) -> str:
    return "\t".join([*morphs.prefixes, "", morphs.stem, *morphs.suffixes])


def _learn_joins(seen: dict[Morphs, str]) -> tuple[Rules, Rules]:
    """A stem that takes `eko` is also an example of what becomes of its variant `ko`."""
    joined = dict(_joins(seen.items()))
    weights = [1.0] * len(joined)
    variants = find_variants(joined)
    for (left, suffix), word in list(joined.items()):
        for variant in variants.get(suffix, ()):
            joined.setdefault((left, variant), word)
    weights += [_VARIANT_WEIGHT] * (len(joined) - len(weights))
    examples = Examples([left for left, _ in joined], [suffix for _, suffix in joined], weights)
    changes = [_changes(left, suffix, word) for (left, suffix), word in joined.items()]
    return (
        learn_rules(_HARMONY, examples, [new_vowels for new_vowels, _ in changes]),
        learn_rules(_SPELLING, examples, [change for _, change in changes], _fits),
    )


def _joins(seen: Iterable[tuple[Morphs, str]]) -> Iterator[tuple[tuple[str, str], str]]:
    """What stands before each suffix, the suffix, and what the two become."""
    for (prefixes, stem, suffixes), spelt in seen:
        word = spelt.removeprefix("".join(prefixes))
        for suffix in reversed(suffixes[1:]):
            if not suffix or word == suffix or not word.endswith(suffix):
                break
            yield (word.removesuffix(suffix), suffix), word
            word = word.removesuffix(suffix)
        else:
            if stem and suffixes and suffixes[0]:
                yield (stem, suffixes[0]), word


def _changes(left: str, suffix: str, word: str) -> tuple[str, str]:
    """The suffix's new vowels, and the change at the join, that make `word`."""
    if word == left + suffix:
        return NO_CHANGE, NO_CHANGE
    kept = shared_start(word, left)
    ending = word[kept:]
    same = shared_start(skeleton(ending)[::-1], skeleton(suffix)[::-1])
    cut, added, dropped = left[kept:], ending[: len(ending) - same], suffix[: len(suffix) - same]
    spelt = dropped + ending[len(added) :]
    return (
        NO_CHANGE if spelt == suffix else vowels(spelt),
        f"{cut}\t{added}\t{dropped}" if cut or added or dropped else NO_CHANGE,
    )


def _fits(change: str, end: str, head: str) -> bool:
    """A rule removes only letters that it sees, and no digit."""
    if not change:
        return True
    cut, _, dropped = change.split("\t")
    return end.endswith(cut) and head.startswith(dropped) and (not cut or cut.isalpha())
