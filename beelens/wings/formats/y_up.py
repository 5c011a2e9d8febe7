"""The frame of IdentiFly's CSV and of TPS, whose y is the picture's height minus ours."""

from dataclasses import replace

import numpy as np

from beelens.core.geometry import Floats
from beelens.wings.wing import Wing


def _flip(points: Floats, height: int) -> Floats:
    return np.column_stack([points[:, 0], height - points[:, 1]])


def to_wing(file: str, number: int, points: Floats, pixels_per_metre: float | None = None) -> Wing:
    """From points [19, 2] with y up, in which (-1, -1) or any gap marks a missing one."""
    missing = (points == -1).all(1) | np.isnan(points).any(1)
    landmarks = _flip(np.where(missing[:, None], np.nan, points), 0)
    return Wing(file, number, landmarks, origin="imported", pixels_per_metre=pixels_per_metre)


def on_picture(wing: Wing, size: tuple[int, int]) -> Wing:
    """Place a wing from `to_wing` on its picture, whose size is now known."""
    if wing.picture_size:
        return wing
    return replace(wing, landmarks=wing.landmarks + np.array([0, size[1]]), picture_size=size)


def from_wing(wing: Wing) -> Floats:
    return _flip(wing.landmarks, wing.picture_size[1] if wing.picture_size else 0)
