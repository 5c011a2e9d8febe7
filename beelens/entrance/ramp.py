"""The landing ramp."""

from dataclasses import dataclass

import numpy as np

from beelens.core.geometry import Floats, transform

# A mirror swaps the two corners at the hive, and the two outer ones.
FLIP_ORDER = [1, 0, 3, 2]


@dataclass(frozen=True)
class Ramp:
    # [4, 2] pixels, clockwise in the picture. The first two lie on the hive's side.
    corners: Floats
    # 1 for a ramp that the user drew.
    score: float = 1.0

    @classmethod
    def clockwise(cls, corners: Floats, score: float = 1.0) -> "Ramp":
        """From corners that run either way round, starting with the two on the hive's side."""
        (x, y), (next_x, next_y) = corners.T, np.roll(corners, -1, 0).T
        return cls(corners if x @ next_y >= y @ next_x else corners[FLIP_ORDER], score)

    def moved(self, affine: Floats) -> "Ramp":
        return Ramp.clockwise(transform(affine, self.corners), self.score)
