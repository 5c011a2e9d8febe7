"""The landing ramp."""

from dataclasses import dataclass

from beelens.geometry import Floats


@dataclass(frozen=True)
class Ramp:
    # [4, 2] pixels, clockwise in the picture. The first two lie on the hive's side.
    corners: Floats
    # 1 for a ramp that the user drew.
    score: float = 1.0
