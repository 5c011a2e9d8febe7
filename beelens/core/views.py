"""Descriptions of the pixels that a model is shown. Each host takes them, to the same bytes.

A view is taken in four steps:
1. Cut out the region, and average blocks of `reduction` pixels square, rounding half up.
2. Resize to `resized` with Pillow's bilinear filter.
3. Sample through `matrix` as Pillow's bilinear affine transform does, or without a matrix place
   the pixels at the top left. The rest is the mean of step 1's border, rounded half to even.
4. Invert, if asked.

A colour view is the same for each of red, green and blue.
"""

import math
from dataclasses import dataclass

import numpy as np

from beelens.core.geometry import Floats, compose, invert, transform

Size = tuple[int, int]
# With matrices in these steps, sampling is exact in doubles, so all processors round alike.
MATRIX_STEPS = 1 << 16


@dataclass(frozen=True)
class Region:
    """Pixels of the picture as displayed. `reduction` is a power of two that divides both sides."""

    left: int
    top: int
    width: int
    height: int
    reduction: int = 1

    @property
    def reduced(self) -> Size:
        return self.width // self.reduction, self.height // self.reduction

    @classmethod
    def around(cls, points: Floats, picture: Size, reduction: float) -> "Region":
        """The part of the points' box that is in the picture, reduced by at most `reduction`."""
        (x0, y0), (x1, y1) = points.min(0).tolist(), points.max(0).tolist()
        left, top = min(max(int(x0), 0), picture[0] - 1), min(max(int(y0), 0), picture[1] - 1)
        width = max(1, min(math.ceil(x1), picture[0]) - left)
        height = max(1, min(math.ceil(y1), picture[1]) - top)
        step = 1 << int(math.log2(max(1, min(reduction, width, height))))
        return cls(left, top, width - width % step, height - height % step, step)

    def resized(self, scale: float) -> Size:
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))


@dataclass(frozen=True)
class View:
    region: Region
    resized: Size
    size: Size
    # From the view to the resized region, both with the origin at a pixel's corner.
    matrix: tuple[float, ...] | None = None
    inverted: bool = False

    @classmethod
    def through(
        cls, region: Region, resized: Size, size: Size, to_picture: Floats, inverted: bool = False
    ) -> "View":
        """The view whose pixel centres land on the picture by the affine map `to_picture`."""
        from_corner = to_picture.copy()
        from_corner[:, 2] = transform(to_picture, np.full(2, -0.5))
        matrix = compose(invert(_resized_to_picture(region, resized)), from_corner)
        steps = (matrix.ravel() * MATRIX_STEPS).round() / MATRIX_STEPS
        return cls(region, resized, size, tuple(steps.tolist()), inverted)

    @property
    def to_picture(self) -> Floats:
        """The affine map from the view's pixel centres to the picture's."""
        affine = _resized_to_picture(self.region, self.resized)
        if self.matrix:
            affine = compose(affine, np.reshape(self.matrix, (2, 3)))
        affine[:, 2] = transform(affine, np.full(2, 0.5))
        return affine


def _resized_to_picture(region: Region, resized: Size) -> Floats:
    across, down = region.width / resized[0], region.height / resized[1]
    return np.array([[across, 0, region.left - 0.5], [0, down, region.top - 0.5]])


def letterbox(picture: Size, size: Size) -> tuple[View, float]:
    """The whole picture at the canvas's top left, and its scale there."""
    scale = min(size[0] / picture[0], size[1] / picture[1])
    region = Region(0, 0, *picture)
    return View(region, region.resized(scale), size), scale


# No overview needs more pixels along its longer side than this.
OVERVIEW_SIDE = 2400


def overview(picture: Size, side: float, multiple: int = 1) -> View:
    """The whole picture with a longer side of `side`, padded to a multiple of `multiple`.

    All overviews of a large scan share one region, so a host need decode it only once for them.
    """
    longer = max(picture)
    least = OVERVIEW_SIDE if longer > 2 * OVERVIEW_SIDE else 2 * side
    region = Region.around(np.array([(0, 0), picture]), picture, longer / least)
    width, height = region.resized(side / longer)
    return View(region, (width, height), (width + -width % multiple, height + -height % multiple))
