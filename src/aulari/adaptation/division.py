"""Dividing a course's text into what is learnt from, what is tuned on and what is measured on."""

from typing import NamedTuple

from aulari.corpus.files import ParallelText
from aulari.systems.weighing import MIN_DEV_PAIRS

_MOST_MEASURED = 200
_ENOUGH_TO_TUNE = 500
"""A smaller development set is made up to this from the course's text."""
_RUNS = 2
"""Each part comes from so many places."""


class Division(NamedTuple):
    train: ParallelText
    dev: ParallelText
    """For tuning weights, or for choosing among a network's checkpoints."""
    measured: ParallelText
    """No weights are tuned on it."""
    is_partial: bool
    """Whether `train` lacks some of the course's text."""


def divide(text: ParallelText, dev: ParallelText | None, *, is_tuned: bool) -> Division:
    """Pairs are held out in runs, since a sentence is easy beside the rest of its own lecture."""
    if dev and not is_tuned:
        return Division(text, dev, dev, is_partial=False)
    size = len(text.source)
    train, measured = _hold_out(text, min(size // 10, _MOST_MEASURED))
    if is_tuned:
        dev = dev or ParallelText([], [])
        more = max(min(size // 8, _ENOUGH_TO_TUNE - len(dev.source)), 0)
        train, held = _hold_out(train, more * (more + len(dev.source) >= MIN_DEV_PAIRS), 0.25)
        dev = ParallelText(dev.source + held.source, dev.target + held.target)
    return Division(train, dev or measured, measured, len(train.source) < size)


def _hold_out(
    text: ParallelText, size: int, phase: float = 0.75
) -> tuple[ParallelText, ParallelText]:
    """No held source stays in the rest, in any case or spacing, unless that would leave nothing."""
    total, keys = len(text.source), [" ".join(line.casefold().split()) for line in text.source]
    rows = [int((n % _RUNS + phase) * total / _RUNS) + n // _RUNS for n in range(size)]
    held = {keys[row]: row for row in sorted(rows)}
    if not (rest := [row for row, key in enumerate(keys) if key not in held]):
        return text, ParallelText([], [])
    return text.take(rest), text.take(list(held.values()))
