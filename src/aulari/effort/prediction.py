"""The time that a review will take."""

from typing import NamedTuple

from aulari.effort.curves import check_range
from aulari.effort.published import from_scratch_rtf, published_curve
from aulari.effort.regression import Fit
from aulari.runtime import progress
from aulari.runtime.errors import InputError


class Prediction(NamedTuple):
    rtf: float
    review_minutes: float
    from_scratch_minutes: float
    saving: float
    """The percentage of the time from scratch that reviewing saves; negative if it costs more."""
    rtf_interval: tuple[float, float] | None
    """Where the RTF of one review lies with probability `level`. Only a fit gives one."""
    review_minutes_interval: tuple[float, float] | None
    level: float | None
    """In percent."""
    measure: str
    error: float
    coefficients: str
    """`published` or `fit`."""
    group: str
    model: str
    beta: float


def predict(
    measure: str,
    error: float,
    minutes: float,
    *,
    source: str | None = None,
    target: str | None = None,
    fit: Fit | None = None,
    level: float = 95,
    from_scratch: float | None = None,
) -> Prediction:
    """The review of `minutes` of recording, whose text has a `wer` or `ter` of `error` percent.

    The coefficient is that of `fit`, or else the published one for the languages.
    """
    check_range("The number of minutes", minutes)
    if not 50 <= level < 100:
        raise InputError(f"The level is {level:g}. Give a percentage from 50 to under 100.")
    if fit is None:
        group, curve = published_curve(measure, source, target)
        scratch, interval = from_scratch_rtf(measure, from_scratch), None
    else:
        _check_use(fit, measure, source, target)
        group, curve = fit.group, fit.curve
        own = fit.from_scratch_rtf if from_scratch is None else from_scratch
        scratch = from_scratch_rtf(measure, own)
        interval = fit.interval(error, level / 100)
    rtf = curve.rtf(error)
    _warn_of_doubts(measure, error, fit)
    return Prediction(
        rtf=rtf,
        review_minutes=rtf * minutes,
        from_scratch_minutes=scratch * minutes,
        saving=100 * (1 - rtf / scratch),
        rtf_interval=interval,
        review_minutes_interval=interval and (interval[0] * minutes, interval[1] * minutes),
        level=level if interval else None,
        measure=measure,
        error=error,
        coefficients="published" if fit is None else "fit",
        group=group,
        model=curve.model,
        beta=curve.beta,
    )


def _check_use(fit: Fit, measure: str, source: str | None, target: str | None) -> None:
    if fit.measure != measure:
        raise InputError(f"The fit is of {fit.measure}, not {measure}. Give a {fit.measure}.")
    if source is not None or target is not None:
        raise InputError(
            "--from and --to choose among the published coefficients. With --fit, use --group."
        )


def _warn_of_doubts(measure: str, error: float, fit: Fit | None) -> None:
    if 0 < error < 1:
        progress.warn(f"{error:g} is read as {error:g}%. For {error:.0%}, write {error * 100:g}.")
    if fit is not None and not fit.error_range[0] <= error <= fit.error_range[1]:
        progress.warn(
            f"The fit rests on a {measure.upper()} from {fit.error_range[0]:g} to "
            f"{fit.error_range[1]:g}, and may not hold for {error:g}."
        )
