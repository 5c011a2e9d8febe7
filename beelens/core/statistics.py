"""The few distributions that the core needs. SciPy is too large to send to a phone."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from beelens.core.geometry import Floats

Z_95 = 1.959964


@cache
def student_95(freedom: int) -> float:
    """The t that 95% of Student's distribution lies within."""
    # With t = sqrt(freedom) tan(angle), the density is a power of the angle's cosine.
    edges = np.linspace(0, np.pi / 2, 20001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95, mass / mass[-1], edges[1:]))


def chi_square_tail(value: float, freedom: int) -> float:
    half = value / 2
    if half <= 0:
        return 1.0
    powers = (freedom / 2 - k for k in range(1, freedom // 2 + 1))
    terms = sum(math.exp(p * math.log(half) - half - math.lgamma(p + 1)) for p in powers)
    return terms + (math.erfc(math.sqrt(half)) if freedom % 2 else 0)


def wilson_low(hits: int, count: int) -> float:
    """The lower end of a share's 95% interval."""
    if not count:
        return 0.0
    spread = Z_95 * math.sqrt(hits * (count - hits) / count + Z_95**2 / 4)
    return max(0, (hits + Z_95**2 / 2 - spread) / (count + Z_95**2))


@dataclass(frozen=True)
class Spread:
    """`low` to `high` is the mean's 95% confidence interval. NaN where there are too few values."""

    count: int
    mean: float = math.nan
    deviation: float = math.nan
    low: float = math.nan
    high: float = math.nan
    least: float = math.nan
    most: float = math.nan

    @classmethod
    def of(cls, values: Floats) -> "Spread":
        values = values[np.isfinite(values)]
        count = len(values)
        if not count:
            return cls(0)
        mean = float(values.mean())
        deviation = float(values.std(ddof=1)) if count > 1 else math.nan
        reach = student_95(count - 1) * deviation / math.sqrt(count) if count > 1 else math.nan
        extremes = float(values.min()), float(values.max())
        return cls(count, mean, deviation, mean - reach, mean + reach, *extremes)
