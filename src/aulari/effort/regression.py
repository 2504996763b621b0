"""Least squares through the origin: RTF = β·f(E)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aulari.effort.curves import MODELS, REAL_TIME, Curve
from aulari.effort.published import POOLED, from_scratch_rtf
from aulari.effort.student import critical_t, two_sided_p
from aulari.effort.timings import Timings, group_key
from aulari.runtime.arrays import Float64Array
from aulari.runtime.errors import InputError

_NEXT_TO_NOTHING = 1e-30


class Fit(NamedTuple):
    """One model fitted to one group. A figure that the rows cannot give is None."""

    group: str
    model: str
    beta: float | None
    """Σxy/Σx², with x = f(E) and y = RTF."""
    r2: float | None
    """Uncentred: 1 − Σ(y − βx)²/Σy²."""
    p: float | None
    """Of the two-sided t test of β = 0, with n − 1 degrees of freedom."""
    n: int
    beta_se: float | None
    residual_sd: float | None
    measure: str
    error_mean: float
    error_sd: float | None
    rtf_mean: float
    rtf_sd: float | None
    least_rtf: float
    """The floor of predictions: real time, or the fastest review if that was faster."""
    error_range: tuple[float, float]
    from_scratch_rtf: float
    saving: float
    """The percentage of the time from scratch that the mean review saves."""

    @property
    def curve(self) -> Curve:
        if self.beta is None:
            raise InputError(
                f"Every {self.measure} in the group {self.group!r} is zero, so the {self.model} "
                "model has no slope. Use another --group or --model."
            )
        return Curve(self.model, self.beta, self.least_rtf)

    def interval(self, error: float, level: float) -> tuple[float, float] | None:
        """Where the RTF of one new review lies with probability `level`: βx ± t·√(s² + x²·se²)."""
        if self.residual_sd is None or self.beta_se is None:
            return None
        curve = self.curve
        x = curve.predictor(error)
        margin = critical_t(level, self.n - 1) * math.hypot(self.residual_sd, x * self.beta_se)
        return max(curve.beta * x - margin, curve.least), max(curve.beta * x + margin, curve.least)


def fit(timings: Timings, *, from_scratch: float | None = None) -> list[Fit]:
    """Every model for every group, and last for all the groups pooled."""
    scratch = from_scratch_rtf(timings.measure, from_scratch)
    return [
        _fit_one(part, group, model, scratch)
        for group, part in timings.by_group().items()
        for model in MODELS
    ]


def choose_fit(fits: Sequence[Fit], group: str | None = None, model: str | None = None) -> Fit:
    """The fit of `group` (default: pooled) with `model` (default: that of the highest R²)."""
    if model is not None and model not in MODELS:
        raise InputError(f"{model!r} is not a model. Use one of {', '.join(MODELS)}.")
    key = group_key(POOLED if group is None else group)
    wanted = [one for one in fits if group_key(one.group) == key and model in (None, one.model)]
    if not wanted:
        names = list(dict.fromkeys(repr(one.group) for one in fits))
        listed = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
        raise InputError(f"The table has no group {group!r}. Use one of {listed}.")
    # Where the rows cannot tell the models apart, the logarithm of the study is taken.
    return max(wanted, key=lambda one: (round(one.r2 or 0, 12), one.model == "log"))


def _fit_one(timings: Timings, group: str, model: str, scratch: float) -> Fit:
    x, y, n = MODELS[model](timings.errors), timings.rtfs, len(timings.rtfs)
    beta = r2 = p = beta_se = residual_sd = None
    if x @ x > _NEXT_TO_NOTHING:
        beta = float(x @ y / (x @ x))
        if n > 1 and y @ y > _NEXT_TO_NOTHING:
            unexplained = float(np.square(y - beta * x).sum())
            r2 = max(1 - unexplained / float(y @ y), 0.0)
            residual_sd = math.sqrt(unexplained / (n - 1))
            beta_se = residual_sd / math.sqrt(x @ x)
            p = two_sided_p(beta / beta_se, n - 1) if beta_se else 0.0
    return Fit(
        group=group,
        model=model,
        beta=beta,
        r2=r2,
        p=p,
        n=n,
        beta_se=beta_se,
        residual_sd=residual_sd,
        measure=timings.measure,
        error_mean=float(timings.errors.mean()),
        error_sd=_deviation(timings.errors),
        rtf_mean=float(y.mean()),
        rtf_sd=_deviation(y),
        least_rtf=float(y[y > 0].min(initial=REAL_TIME)),
        error_range=(float(timings.errors.min()), float(timings.errors.max())),
        from_scratch_rtf=scratch,
        saving=100 * (1 - float(y.mean()) / scratch),
    )


def _deviation(values: Float64Array) -> float | None:
    return float(values.std(ddof=1)) if len(values) > 1 else None
