"""The indices that breeders judge a wing by."""

import math
from dataclasses import dataclass, replace

from beelens.core.geometry import Floats

# The classical discoidal shift starts from the base of the radial cell, which landmark 7 only
# approximates. This is the mean difference in degrees (docs/figures.md gives the method).
RADIAL_BASE_OFFSET = -0.35


@dataclass(frozen=True)
class Indices:
    """NaN where a landmark that the index needs is missing. Angles are in degrees."""

    cubital_index: float = math.nan
    hantel_index: float = math.nan
    precubital_index: float = math.nan
    discoidal_shift: float = math.nan


def indices(landmarks: Floats) -> Indices:
    """From landmarks [19, 2] at any scale, angle and handedness."""
    point = [0j, *(complex(x, y) for x, y in landmarks.tolist())]

    def ratio(a: int, b: int, c: int, d: int) -> float:
        divisor = abs(point[c] - point[d])
        return abs(point[a] - point[b]) / divisor if divisor else math.nan

    return Indices(
        cubital_index=ratio(2, 4, 1, 2),
        hantel_index=ratio(1, 4, 3, 6),
        precubital_index=ratio(4, 9, 8, 10),
        discoidal_shift=discoidal_shift(point[7], point[19], point[3], point[5]),
    )


def classical(found: Indices) -> Indices:
    return replace(found, discoidal_shift=found.discoidal_shift + RADIAL_BASE_OFFSET)


def discoidal_shift(base: complex, tip: complex, junction: complex, discoidal: complex) -> float:
    """Degrees toward the tip, from the radial cell's two ends and landmarks 3 and 5."""
    axis = tip - base
    if not axis:
        return math.nan
    junction, discoidal = (junction - base) / axis, (discoidal - base) / axis
    across = discoidal.imag * math.copysign(1, junction.imag)
    return math.degrees(math.atan2(discoidal.real - junction.real, across))
