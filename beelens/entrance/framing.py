"""The views of a picture that the entrance's models are shown."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, compose
from beelens.core.views import Region, Size, View

# Views are made smaller rather than have more pixels, as far as bees stay this long.
ROOMY_VIEW, LARGEST_VIEW, SHORTEST_SHOWN = 2_000_000, 16_000_000, 30
_POSE_MULTIPLE = 32
# The teacher's patch, its longest side, and the overlap of its tiles, which holds a whole bee.
PATCH, TILE, OVERLAP = 14, 392, 56


@dataclass(frozen=True)
class Tile:
    view: View
    # [2, 2]: the least and greatest x and y of the picture that this tile answers for.
    core: Floats

    def holds(self, points: Floats, slack: float | Floats = 0) -> NDArray[np.bool_]:
        low, high = self.core
        return np.asarray(((points >= low - slack) & (points < high + slack)).all(1))


def scale_for(picture: Size, length: float, shown: float) -> float:
    """The scale at which bees of that length are `shown` pixels long, or less in a huge picture."""
    roomy, largest = (math.sqrt(most / math.prod(picture)) for most in (ROOMY_VIEW, LARGEST_VIEW))
    return min(shown / length, max(roomy, SHORTEST_SHOWN / length), largest)


def whole(picture: Size, scale: float) -> Region:
    return Region.around(np.array([(0, 0), picture]), picture, 1 / scale)


def turned(plain: View, turn: int) -> View:
    """Bit 0 of `turn` mirrors x, bit 1 mirrors y, and bit 2 swaps the two."""
    if not turn:
        return plain
    size, signs = plain.size, np.array([-1.0 if turn & bit else 1.0 for bit in (1, 2)])
    flip = np.column_stack([np.diag(signs), (signs < 0) * (np.array(plain.resized) - 1)])
    if turn & 4:
        flip, size = flip[:, [1, 0, 2]], (size[1], size[0])
    return View.through(plain.region, plain.resized, size, compose(plain.to_picture, flip))


@lru_cache(32)
def pose_view(picture: Size, scale: float, turn: int = 0) -> tuple[View, Floats]:
    """The whole picture at that scale, padded as the model needs, and its map to the picture."""
    region = whole(picture, scale)
    width, height = region.resized(scale)
    padded = width + -width % _POSE_MULTIPLE, height + -height % _POSE_MULTIPLE
    view = turned(View(region, (width, height), padded), turn)
    return view, view.to_picture


def _spans(side: int, scale: float) -> list[tuple[float, float, float, float]]:
    """Along one side of the picture: each tile's ends, and its core's."""
    overlap = OVERLAP / scale
    count = max(1, math.ceil((side * scale - OVERLAP) / (TILE - OVERLAP) - 0.02))
    starts = np.linspace(0, side - overlap, count + 1).tolist()
    borders = [-1, *(start + overlap / 2 for start in starts[1:-1]), side]
    return [(starts[i], starts[i + 1] + overlap, borders[i], borders[i + 1]) for i in range(count)]


def tiles(picture: Size, scale: float, turn: int = 0) -> list[Tile]:
    """The picture at about that scale, in the fewest equal tiles that the teacher can take."""
    made = []
    for across, down in product(*(_spans(side, scale) for side in picture)):
        corners = np.column_stack([across, down])
        region = Region.around(corners[:2], picture, 1 / scale)
        width, height = (min(TILE, PATCH * max(1, round(s / PATCH))) for s in region.resized(scale))
        view = View(region, (width, height), (width, height))
        made.append(Tile(turned(view, turn), corners[2:]))
    return made
