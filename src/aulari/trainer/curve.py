"""The learning curve as a picture."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure

from aulari.trainer.checkpoint import History


def draw_curve(histories: Sequence[History], title: str, score: str) -> bytes:
    """A PNG image, with a line for each network."""
    figure = Figure(figsize=(9, 3.8), dpi=110, layout="constrained")
    figure.suptitle(title)
    losses, scores = figure.subplots(1, 2, sharex=True)
    for history in histories:
        losses.plot(*zip(*history.losses, strict=True), linewidth=1.2)
        (line,) = scores.plot(*zip(*history.scores, strict=True), marker="o", markersize=4)
        best = max(reversed(history.scores), key=lambda point: point[1])
        scores.plot(*best, marker="*", markersize=13, color=line.get_color())
    top = max(value for history in histories for _, value in history.scores)
    losses.set_title("Training loss (cross-entropy for each piece)", fontsize=10)
    scores.set_title(f"{score}; ★ is kept ({top:.2f})", fontsize=10)
    for axes in losses, scores:
        axes.set(xlabel="epochs", xlim=(0, None))
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
