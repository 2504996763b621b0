"""How a trained network learns from a course's text."""

from dataclasses import dataclass, field, replace

from aulari.runtime.settings import AUTO, bounded
from aulari.trainer.settings import Learning

_USUAL_PIECES = 100_000
"""The size of the target text, some 3,000 sentences, on which the schedules were set."""


@dataclass(frozen=True)
class FineTuning:
    keep: float = bounded(0.3, 0, 0.9)
    """How much to hold on to the general domain. At 0 only the new text counts."""
    learning: Learning = field(
        default=Learning(weight_decay=0, shortlist=False, validations=4, averaging=0.2)
    )

    def schedule(self, pieces: int, *, epochs: float, rate: float, dropout: float) -> Learning:
        """Fills in what is left open, for a target text of so many pieces.

        `epochs` and `rate` suit a text of the usual size. A smaller one is gone through more
        often, in smaller batches and with smaller steps.
        """
        size, learning = pieces / _USUAL_PIECES, self.learning
        if learning.epochs == AUTO:
            learning = replace(learning, epochs=round(epochs * min(max(size**-0.3, 0.5), 5), 1))
        chosen = {
            "batch": int(min(max(1.1 * (learning.epochs * pieces) ** 0.5, 100), 4000)),
            "rate": float(f"{rate * min(size**0.2, 1.5):.2g}"),
            "dropout": dropout,
        }
        return replace(
            learning, **{k: v for k, v in chosen.items() if getattr(learning, k) == AUTO}
        )  # type: ignore[arg-type]
