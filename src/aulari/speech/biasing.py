"""Putting a lecture's terms where Whisper misheard them.

Whisper first hears a window without them, so that the wrong slides cannot lead it astray. Each
guess is then written into the text and scored against the sound, with the terms as a hint. Which
guesses stay is settled at the end, when it is known which terms the lecture is really about.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

from aulari.speech.terms import WORD, Guess
from aulari.speech.whisper import Encoded, Whisper
from aulari.subtitles import Word
from aulari.subtitles.markup import escape

FOLLOWING = 2
"""The words after a guess that count for it: they are improbable if it skipped or added sound."""
SHARE_OF_RIGHT_SLIDES = 0.3
"""Of their terms, that are heard in the lecture."""

# The least gain in log probability at which a guess stays.
FOR_AN_EXPECTED_TERM = -0.5
FOR_DOUBT = -3.5  # Added to that, as far as Whisper doubted what it heard.
FOR_ANOTHER_TERM = 1.5
FOR_AN_INFLECTION = 2.5
FOR_ANOTHER_EVERYDAY_WORD = 5.0


class Heard(NamedTuple):
    """The words of a window, and how much better each guess would fit its sound."""

    words: list[Word]
    gains: dict[Guess, float]


def try_guesses(
    words: list[Word], guesses: Sequence[Guess], encoded: Encoded, whisper: Whisper, voice: Any
) -> Heard:
    if not guesses:
        return Heard(words, {})
    hint = ", ".join(dict.fromkeys(guess.term for guess in guesses)) + "."
    as_heard = [voice.encode(word.joint + word.text) for word in words]

    def totals(changes: Iterable[Guess]) -> list[float]:
        """The log probability of all that precedes each word's place."""
        places = list(as_heard)
        for first, last, _, text, *_ in changes:
            places[first:last] = [voice.encode(words[first].joint + text)] + [[]] * (
                last - first - 1
            )
        logs = whisper.log_probabilities(encoded, list(chain(*places)), voice, hint)
        sums = [0.0, *accumulate(logs)]
        return [sums[end] for end in accumulate(map(len, places), initial=0)]

    before, gains = totals([]), {}
    for group in _groups(guesses):
        after = totals(group)
        for guess in group:
            first, last = guess.first, min(guess.last + FOLLOWING, len(words))
            gains[guess] = (after[last] - after[first]) - (before[last] - before[first])
    return Heard(words, gains)


def with_terms(windows: Sequence[Heard], terms: Sequence[str]) -> list[Word]:
    """All the words of a recording, with those of the guesses that stay."""
    sure = list(_corrected(windows, is_expected=lambda term: False))
    said = set(WORD.findall(" ".join(word.text for word in sure).lower())) if terms else set()
    found = {term for term in terms if said.issuperset(WORD.findall(term.lower()))}
    are_right = len(found) >= SHARE_OF_RIGHT_SLIDES * len(terms)
    return list(_corrected(windows, is_expected=lambda term: are_right or term in found))


def _corrected(windows: Iterable[Heard], is_expected: Callable[[str], bool]) -> Iterator[Word]:
    for heard, gains in windows:
        chosen: list[Guess] = []
        for guess in sorted(gains, key=gains.__getitem__, reverse=True):
            is_better = gains[guess] > _least_gain(guess, is_expected(guess.term))
            if is_better and not any(_meet(guess, other) for other in chosen):
                chosen.append(guess)
        words = list(heard)
        for guess in sorted(chosen, reverse=True):
            replaced = slice(guess.first, guess.last)
            words[replaced] = _in_place_of(words[replaced], guess.text, gains[guess])
        yield from words


def _least_gain(guess: Guess, is_expected: bool) -> float:
    if guess.is_everyday and not is_expected:
        return FOR_ANOTHER_EVERYDAY_WORD
    if guess.is_inflection:
        return FOR_AN_INFLECTION
    return FOR_AN_EXPECTED_TERM + FOR_DOUBT * guess.doubt if is_expected else FOR_ANOTHER_TERM


def _in_place_of(heard: Sequence[Word], text: str, gain: float) -> Iterator[Word]:
    """The words of `text` in the time of `heard`. Their confidence is their chance against it."""
    start, end, parts = heard[0].start or 0.0, heard[-1].end or 0.0, text.split()
    step, confidence = (end - start) / len(parts), (1 + math.tanh(gain / 2)) / 2
    for number, part in enumerate(parts):
        times = start + number * step, start + (number + 1) * step
        yield Word(escape(part), *times, " " if number else heard[0].joint, confidence)


def _groups(guesses: Iterable[Guess]) -> list[list[Guess]]:
    """Guesses that are far enough apart are tried at once."""
    groups: list[list[Guess]] = []
    for guess in guesses:
        fitting = (g for g in groups if not any(_meet(guess, other, FOLLOWING) for other in g))
        if (group := next(fitting, None)) is None:
            groups.append([guess])
        else:
            group.append(guess)
    return groups


def _meet(one: Guess, other: Guess, margin: int = 0) -> bool:
    return one.first < other.last + margin and other.first < one.last + margin
