"""The three curves RTF = β·f(E), and what they give for an error rate at or near zero."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float64Array
from aulari.runtime.errors import InputError

REAL_TIME = 1.0
"""The RTF of watching a recording once, which even a perfect text needs."""
LEAST_FOR_LOG = math.e
"""Below this error rate the logarithm stays at 1, instead of falling to zero and beyond."""
LARGEST = 1e6
"""No real error rate, RTF or number of minutes comes near it, and no sum of such overflows."""

MODELS: dict[str, Callable[[Float64Array], Float64Array]] = {
    "linear": lambda errors: errors,
    "sqrt": np.sqrt,
    "log": lambda errors: np.log(np.maximum(errors, LEAST_FOR_LOG)),
}
"""Each model's f."""


class Curve(NamedTuple):
    model: str
    beta: float
    least: float = REAL_TIME
    """No predicted RTF is lower."""

    def predictor(self, error: float) -> float:
        """f(E)."""
        check_range("The error rate", error)
        return float(MODELS[self.model](np.array(error, np.float64)))

    def rtf(self, error: float) -> float:
        return max(self.beta * self.predictor(error), self.least)


def check_range(what: str, value: float, least: float = 0) -> None:
    if not least <= value <= LARGEST:
        raise InputError(f"{what} is {value:g}. Give a number from {least:g} to {LARGEST:,.0f}.")
