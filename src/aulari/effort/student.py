"""The two tails of Student's t distribution."""

import math
from functools import lru_cache

_LOG_OF_THE_LEAST_FLOAT = -750


def two_sided_p(t: float, freedom: int) -> float:
    """P(|T| ≥ t), as the regularised incomplete beta function."""
    import mpmath

    # Where the density itself underflows, the series would take long only to reach zero.
    if -freedom / 2 * math.log1p(t * t / freedom) < _LOG_OF_THE_LEAST_FLOAT:
        return 0.0
    x = freedom / (freedom + t * t)
    return min(float(mpmath.betainc(freedom / 2, 0.5, 0, x, regularized=True)), 1.0)


@lru_cache(maxsize=256)
def critical_t(level: float, freedom: int) -> float:
    """The t for which P(|T| < t) is `level`, by bisection."""
    low, high = 0.0, 1.0
    while two_sided_p(high, freedom) > 1 - level:
        low, high = high, 2 * high
    while high - low > 1e-9 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > 1 - level else (low, middle)
    return high
