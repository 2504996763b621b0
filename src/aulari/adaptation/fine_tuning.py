"""How a trained network learns from a course's text."""

from dataclasses import dataclass, field, replace

from aulari.runtime.settings import AUTO, bounded, filled
from aulari.trainer.settings import Learning

_USUAL_PIECES = 100_000
"""The size of the target text, some 3,000 sentences, on which the schedules were set."""


@dataclass(frozen=True)
class FineTuning:
    keep: float = bounded(AUTO, 0, 0.9)
    """How much to hold on to the general domain: the old weights' share in the new model."""
    learning: Learning = field(
        default=Learning(weight_decay=0, shortlist=False, validations=1, averaging=0.2)
    )

    def scheduled(
        self, pieces: int, affordable: float, *, epochs: float, rate: float, dropout: float
    ) -> "FineTuning":
        """With what is left open filled in, for a target text of so many `pieces`.

        `epochs` and `rate` suit a text of the usual size. A smaller one is gone through more
        often, in smaller batches and with smaller steps. There is time for `affordable` pieces.
        """
        size = pieces / _USUAL_PIECES
        learning = filled(
            self.learning, {"epochs": round(epochs * min(max(size**-0.3, 0.5), 5), 1)}
        )
        chosen = {
            "batch": int(
                min(max(1.1 * min(learning.epochs * pieces, affordable) ** 0.5, 100), 4000)
            ),
            "rate": float(f"{rate * min(size**0.2, 1.5):.2g}"),
            "dropout": dropout,
        }
        return replace(self, learning=filled(learning, chosen))
