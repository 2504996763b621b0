"""Fits and predictions, in words and tables for people."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from aulari.effort.curves import LEAST_FOR_LOG, Curve
from aulari.effort.prediction import Prediction
from aulari.effort.published import POOLED
from aulari.effort.regression import Fit, choose_fit
from aulari.text.tables import Table

_FORMULAS = {"linear": "{}", "sqrt": "√{}", "log": "ln {}"}
_LOG_NEAR_ZERO = f"In the log model, rates below {LEAST_FOR_LOG:.2f} count as that."
_WORK = {"wer": "transcribing", "ter": "translating"}


def fit_table(fits: Sequence[Fit]) -> Table:
    """A row for each group and model. What is the group's own is on its first row."""
    rows = []
    for group, of_group in groupby(fits, attrgetter("group")):
        for index, one in enumerate(of_group):
            error, rtf = _spread(one.error_mean, one.error_sd), _spread(one.rtf_mean, one.rtf_sd)
            summary = [group, f"{one.n}", error, rtf, f"{one.saving:.0f}%"]
            p = "<0.001" if one.p is not None and one.p < 0.001 else figure(one.p, ".3f")
            regression = [one.model, figure(one.beta, "#.4g"), figure(one.r2, ".3f"), p]
            rows.append([*([""] * len(summary) if index else summary), *regression])
    headings = ["group", "n", fits[0].measure.upper(), "RTF", "saving", "model", "β", "R²", "p"]
    return Table(headings, rows, text_columns=(0, 5))


def fit_notes(fits: Sequence[Fit]) -> list[str]:
    best = choose_fit(fits)
    notes = [
        f"Best pooled fit: {_equation(best.model, best.curve.beta, best.measure)}. "
        "R² is uncentred, and so is high even where errors explain little.",
        f"The saving is against {_WORK[best.measure]} from scratch, at an RTF of "
        f"{best.from_scratch_rtf:g}.",
    ]
    if best.error_range[0] < LEAST_FOR_LOG:
        notes.append(_LOG_NEAR_ZERO)
    if any(one.p is None for one in fits):
        notes.append("A dash marks a figure that needs more rows, or values above zero.")
    return notes


def prediction_lines(prediction: Prediction) -> list[str]:
    lines = [f"Review: {_duration(prediction.review_minutes)}, at an RTF of {prediction.rtf:.2f}"]
    if prediction.review_minutes_interval:
        low, high = prediction.review_minutes_interval
        lines.append(
            f"{prediction.level:g}% prediction interval: {low:,.1f} to {high:,.1f} minutes"
        )
    elif prediction.coefficients == "fit":
        lines.append("No interval: it needs at least two timed reviews")
    outcome = "saves {:.0f}%" if prediction.saving >= 0 else "takes {:.0f}% longer"
    lines.append(
        f"From scratch: {_duration(prediction.from_scratch_minutes)}; "
        f"reviewing {outcome.format(abs(prediction.saving))}"
    )
    origin = "Your fit" if prediction.coefficients == "fit" else "The published fit"
    pooled = "all groups" if prediction.coefficients == "fit" else "all languages"
    group = f"{pooled} pooled" if prediction.group == POOLED else prediction.group
    equation = _equation(prediction.model, prediction.beta, prediction.measure)
    lines.append(f"{origin} for {group}: {equation}")
    if prediction.model == "log" and prediction.error < LEAST_FOR_LOG:
        lines.append(_LOG_NEAR_ZERO)
    if prediction.rtf > Curve(prediction.model, prediction.beta, least=0).rtf(prediction.error):
        lines.append("The RTF is raised to its floor, as even a perfect text has to be watched.")
    return lines


def figure(value: float | None, form: str) -> str:
    return "–" if value is None else format(value, form)


def _equation(model: str, beta: float, measure: str) -> str:
    return f"RTF = {beta:.4g} · {_FORMULAS[model].format(measure.upper())}"


def _spread(mean: float, deviation: float | None) -> str:
    return f"{mean:.1f}" + ("" if deviation is None else f" ± {deviation:.1f}")


def _duration(minutes: float) -> str:
    return f"{minutes:,.1f} minutes" + (f" ({minutes / 60:,.1f} hours)" if minutes >= 120 else "")
