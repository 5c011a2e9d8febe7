"""One frame against its background, at the scale that suits the bees."""

import math
from dataclasses import dataclass

import numpy as np

from beelens.core.geometry import transform
from beelens.core.ports import Host, Pixels
from beelens.core.views import Region, Size, View
from beelens.flowers.sightings import LOOK_SIZE, Sightings

DETECTOR, BACKGROUND = "visitors", "background"
# The detector knows bees of 14 to 50 px, and its cost goes with area.
SMALLEST_BEE = 19
# Until bees are seen. In 1080p, that suits bees of 28 to 100 px.
USUAL_SIDE = 960
SMALLEST_SIDE, LARGEST_SIDE = 200, 2048
# Weaker sightings are never bees, however alike the user's examples they look.
LOWEST_SCORE = 0.04


def scales(size: Size) -> list[float]:
    """Those worth trying, smallest first. Halving is much the quickest way to shrink a frame."""
    ladder = (2.0**power for power in range(-6, 2))
    top = max(size)
    return [
        s
        for s in ladder
        if SMALLEST_SIDE <= top * s <= (LARGEST_SIDE if s <= 1 else 1.5 * USUAL_SIDE)
    ] or [1]


def scale_for(size: Size, bee_size: float | None) -> float:
    ladder = scales(size)
    if bee_size is None:
        return min(ladder, key=lambda s: abs(math.log(s * max(size) / USUAL_SIDE)) + (s > 1) * 0.5)
    return next((scale for scale in ladder if scale * bee_size >= SMALLEST_BEE), ladder[-1])


def whole_view(size: Size, scale: float) -> View:
    """The graph needs sides of 64 px or more, that divide by 16."""
    region = Region.around(np.array([(0, 0), size]), size, 1 / scale)
    width, height = region.resized(scale)
    return View(
        region, (width, height), (max(64, width + -width % 16), max(64, height + -height % 16))
    )


@dataclass(frozen=True)
class Found:
    sightings: Sightings
    # The frame's mean level, from 0 to 1.
    light: float


async def detect(host: Host, view: View, index: int, frame: Pixels, background: Pixels) -> Found:
    outputs = await host.run(DETECTOR, [frame, background])
    rows = outputs["bees"].reshape(-1, 5 + LOOK_SIZE)
    rows = rows[(rows[:, 0] >= LOWEST_SCORE) & (rows[:, 1:3] < np.add(view.resized, 4)).all(1)]
    affine = view.to_picture
    # Boxes count from a pixel's corner, and the map from its centre.
    centres = transform(affine, rows[:, 1:3]) + 0.5
    boxes = np.column_stack([rows[:, 0], centres, rows[:, 3:5] * affine[0, 0]])
    return Found(Sightings.of(index, boxes, rows[:, 5:]).distinct(), float(outputs["light"][0]))
