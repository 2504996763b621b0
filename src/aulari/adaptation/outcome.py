"""What adapting gained, on held-out data."""

from typing import NamedTuple


class Outcome(NamedTuple):
    held_out: str
    """What was measured on, as in `266 pairs`."""
    before: dict[str, float]
    """By measure, as in `{"wer": 12.5}`. The first is an error rate, and decides."""
    after: dict[str, float]
    chance: float = 0.0
    """By how much the error rate may differ through the choice of sentences alone."""

    @property
    def has_gained(self) -> bool:
        measure = next(iter(self.before))
        return self.after[measure] + self.chance < self.before[measure]
