"""Where a wing lies in its picture, and the views of it that follow from that."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beelens.core.geometry import (
    Floats,
    compose,
    determinant,
    fit_similarity,
    magnification,
    similarity,
    transform,
)
from beelens.core.views import Region, Size, View
from beelens.wings.anatomy import CENTRE, FRAME, TEMPLATE

# The wing frame, with room for the finder to be off.
_REACH = np.array([(-130, -130), (1000, -130), (1000, 420), (-130, 420)], float)
# A view samples with a 2 x 2 filter, so it aliases above this many pixels per lab px.
_FINEST = 1.3
# From the wing frame to a crop, which leaves a margin above the leading edge.
CROP_SHIFT = np.array([0.0, 16.0])


@dataclass(frozen=True, eq=False)
class Pose:
    # From the wing frame to the picture's pixels.
    affine: Floats
    inverted: bool = False

    @classmethod
    def usable(cls, landmarks: Floats) -> "Pose | None":
        """The pose of landmarks [19, 2], or None if too few are known and apart."""
        if len({(x, y) for x, y in landmarks.tolist() if not math.isnan(x)}) < 3:
            return None
        return cls(fit_similarity(TEMPLATE, landmarks, is_mirrored(landmarks)))

    @cached_property
    def centre(self) -> Floats:
        return transform(self.affine, CENTRE)

    @cached_property
    def scale(self) -> float:
        """Pixels per lab px."""
        return magnification(self.affine)

    @property
    def mirrored(self) -> bool:
        return determinant(self.affine) < 0

    def flipped(self, turn: bool, mirror: bool, invert: bool) -> "Pose":
        flip = similarity(1, np.pi * turn, CENTRE, CENTRE, mirror)
        return Pose(compose(self.affine, flip), self.inverted != invert)

    def region(self, picture: Size) -> Region:
        return Region.around(transform(self.affine, _REACH), picture, self.scale / 0.85)

    def view(self, region: Region, size: Size, to_frame: Floats) -> View:
        """`to_frame` maps the view's pixels to the wing frame."""
        return View.through(
            region,
            _resized(region, self.scale),
            size,
            compose(self.affine, to_frame),
            self.inverted,
        )

    def crop(self, region: Region) -> View:
        """The whole wing in standard orientation at 2400 dpi, for people to look at."""
        return self.view(region, FRAME, np.column_stack([np.eye(2), -CROP_SHIFT]))


def _resized(region: Region, scale: float) -> Size:
    # Rounded, so that two views of one wing nearly always share the resizing.
    excess = round(4 * scale / region.reduction) / 4
    return region.reduced if excess <= _FINEST else region.resized(1.1 / excess / region.reduction)


def is_mirrored(landmarks: Floats) -> bool:
    """Whether landmarks [19, 2] with y down are the mirror image of the standard orientation."""
    known = ~np.isnan(landmarks[:, 0])
    template = TEMPLATE[known] - TEMPLATE[known].mean(0)
    return determinant(template.T @ landmarks[known]) < 0
