"""Rules with exceptions: what happens at a join, by ever more of the letters on its two sides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Int64Array

NO_CHANGE = ""

Rules = list[dict[str, str]]
"""For each level, the change at each key."""


class Level(NamedTuple):
    left: Callable[[str], str]  # What it sees of the word so far.
    right: Callable[[str], str]  # And of the suffix.
    gain: float  # How many more examples a rule must mend than it breaks.


class Examples(NamedTuple):
    lefts: Sequence[str]
    suffixes: Sequence[str]
    weights: Sequence[float]


def find_change(levels: Sequence[Level], rules: Rules, left: str, suffix: str) -> str:
    """The last level that has a rule decides."""
    for level, changes in zip(reversed(levels), reversed(rules), strict=True):
        if changes:
            change = changes.get(f"{level.left(left)}\t{level.right(suffix)}")
            if change is not None:
                return change
    return NO_CHANGE


def learn_rules(
    levels: Sequence[Level],
    examples: Examples,
    changes: Sequence[str],
    fits: Callable[[str, str, str], bool] = lambda change, left, right: True,
) -> Rules:
    """Each level corrects those before it (Brill 1995), so only what they get wrong is kept.

    `fits` says whether a change may be made wherever a level sees those letters.
    """
    names, truth = _numbered([NO_CHANGE, *changes])
    guess, truth = np.full(len(changes), truth[0]), truth[1:]
    weights = np.array(examples.weights)
    lefts, left_of = _numbered(examples.lefts)
    suffixes, suffix_of = _numbered(examples.suffixes)
    rules: Rules = [{} for _ in levels]
    for level, learnt in zip(levels, rules, strict=True):
        if np.array_equal(guess, truth):
            break
        ends, end_of = _numbered([level.left(left) for left in lefts])
        heads, head_of = _numbered([level.right(suffix) for suffix in suffixes])
        keys, key_of = np.unique(
            end_of[left_of] * len(heads) + head_of[suffix_of], return_inverse=True
        )
        options, option_of = np.unique(key_of * len(names) + truth, return_inverse=True)
        right_already = np.bincount(key_of, weights * (guess == truth))
        gains = np.bincount(option_of, weights) - right_already[options // len(names)]
        chosen = np.full(len(keys), -1)
        useful = np.flatnonzero(gains >= level.gain)
        for option in options[useful[np.argsort(gains[useful], kind="stable")]].tolist():
            key, change = divmod(option, len(names))
            end, head = divmod(int(keys[key]), len(heads))
            if fits(names[change], ends[end], heads[head]):
                chosen[key], learnt[f"{ends[end]}\t{heads[head]}"] = change, names[change]
        guess = np.where(chosen[key_of] < 0, guess, chosen[key_of])
    return rules


def _numbered(texts: Sequence[str]) -> tuple[list[str], Int64Array]:
    """The distinct texts, and each text's place among them."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))
