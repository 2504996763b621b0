"""The scatter plot of timed reviews with the fitted curves: one panel for all, one for a group."""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from aulari.effort.published import POOLED
from aulari.effort.regression import Fit
from aulari.effort.reports import figure
from aulari.effort.timings import Timings
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store import atomic

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_GROUPS = 15

_FORMATS = ("png", "svg", "pdf")
# The dashes tell the curves apart without colour too.
_STYLES = {"linear": ("#009E73", ":"), "sqrt": ("#E69F00", "--"), "log": ("#CC3311", "-")}
_LONGEST_NAME = 28
_MOST_POINTS_AS_SHAPES = 2000


def save_plot(timings: Timings, fits: Sequence[Fit], path: str | Path) -> None:
    """Writes the picture as PNG, SVG or PDF, by the extension of `path`."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name in .png, .svg or .pdf.")
    with atomic.new_file(Path(path)) as draft, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        draw(timings, fits).savefig(draft, format=kind, dpi=130)
    if any("Glyph" in str(warning.message) for warning in caught):
        progress.warn(f"{path}: the font lacks some letters of the groups' names.")


def draw(timings: Timings, fits: Sequence[Fit]) -> "Figure":
    from matplotlib.figure import Figure

    panels = _panels(timings)
    columns = math.ceil(math.sqrt(len(panels))) if len(panels) > 3 else len(panels)
    rows = math.ceil(len(panels) / columns)
    size = (7.0, 5.0) if len(panels) == 1 else (4.0 * columns, 3.5 * rows)
    picture = Figure(figsize=size, layout="constrained")
    # The panels share their scales, and leave room at the top for a legend.
    right, top = max(timings.errors.max(), 1) * 1.05, max(timings.rtfs.max(), 1) * 1.3
    for index, (group, part) in enumerate(panels.items(), 1):
        axes = picture.add_subplot(rows, columns, index, xlim=(0, right), ylim=(0, top))
        _draw_reviews(axes, group, part)
        _draw_curves(axes, [one for one in fits if one.group == group])
    picture.supxlabel(f"{timings.measure.upper()} (%)")
    picture.supylabel("Review time over the recording's length (RTF)")
    return picture


def _panels(timings: Timings) -> dict[str, Timings]:
    """All the reviews, and then the largest groups in the table's order."""
    groups = timings.by_group()
    pooled = {POOLED: groups.pop(POOLED)}
    if len(groups) == 1:
        return groups
    largest = sorted(groups, key=lambda group: -len(groups[group].rtfs))[:MAX_GROUPS]
    if len(groups) > MAX_GROUPS:
        progress.remark(
            f"Of {len(groups):,} groups, the {MAX_GROUPS} largest have a panel of their own."
        )
    return pooled | {group: part for group, part in groups.items() if group in largest}


def _draw_reviews(axes: "Axes", group: str, timings: Timings) -> None:
    name = "".join(letter if letter.isprintable() else " " for letter in group)
    if len(name) > _LONGEST_NAME:  # Long names often differ only at the end.
        name = f"{name[: _LONGEST_NAME // 2]}…{name[-_LONGEST_NAME // 2 :]}"
    count = len(timings.rtfs)
    axes.set_title(f"{name} (n = {count:,})", loc="left", parse_math=False, usetex=False)
    axes.scatter(
        timings.errors,
        timings.rtfs,
        s=18,
        color="#0072B2",
        alpha=0.6 if count < 200 else 0.3,
        linewidths=0,
        clip_on=False,
        rasterized=count > _MOST_POINTS_AS_SHAPES,
    )
    axes.spines[["top", "right"]].set_visible(False)


def _draw_curves(axes: "Axes", fits: list[Fit]) -> None:
    errors = np.linspace(0, max(fits[0].error_range[1], 1), 200)
    for one in fits:
        if one.beta is not None:
            colour, dashes = _STYLES[one.model]
            label = f"{one.model}: β = {one.beta:#.3g}, R² = {figure(one.r2, '.2f')}"
            rtfs = [one.curve.rtf(error) for error in errors]
            axes.plot(errors, rtfs, color=colour, linestyle=dashes, linewidth=1.8, label=label)
    axes.legend(loc="upper left", fontsize="small", frameon=False)
