"""The arithmetic of the plots: round ticks, places in percent, and depths of shade."""

import math
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float64Array, Int64Array

SHADES = 3
_MOST_STEPS = 5


class Axis(NamedTuple):
    ticks: list[float]

    @property
    def marks(self) -> list[tuple[str, float]]:
        """Each tick's label and place."""
        places = self.places(np.array(self.ticks)).tolist()
        return [(f"{tick:.10g}", place) for tick, place in zip(self.ticks, places, strict=True)]

    def places(self, values: Float64Array) -> Float64Array:
        """From 0 at the first tick to 100 at the last."""
        return (100 * (values - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])).round(2)


def axis_for(values: Float64Array) -> Axis:
    """An axis in steps of 1, 2 or 5 times a power of ten that holds all values but NaN."""
    low, high = round(float(np.nanmin(values)), 6), round(float(np.nanmax(values)), 6)
    if high == low:
        low, high = max(low - 1, 0), high + 1
    least = (high - low) / _MOST_STEPS
    power = 10 ** math.floor(math.log10(least))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
    return Axis([n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)])


def shades(merits: Float64Array) -> Int64Array:
    """For (systems, parts), how far each is above the part's median, from -SHADES to SHADES.

    The deepest shade starts short of the largest distance, or one poor system would pale the rest.
    """
    leads = np.nan_to_num(merits - np.nanmedian(merits, axis=0))
    far = max(float(np.quantile(abs(leads), 0.85)), 0.02 * float(np.nanmean(abs(merits))), 1e-9)
    depths: Int64Array = np.clip(SHADES * leads / far, -SHADES, SHADES).round().astype(np.int64)
    return depths
