"""Where the picture is darker than its surroundings, as a hive's opening is."""

from collections import deque

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.views import Size
from beelens.entrance.chunk import Chunk, Points
from beelens.entrance.thumbnails import blurred, grid, placement, sampled, thumbnail
from beelens.entrance.visibility import CLEAR_DEPTH, LEAST_LIGHT

# So many of the latest thumbnails are laid on each other, which takes the bees out.
PICTURES = 9


class Openings:
    def __init__(self, size: Size) -> None:
        self._scale, self._middle = placement(thumbnail(size))
        self._pictures = deque[Floats](maxlen=PICTURES)

    def add(self, chunk: Chunk) -> None:
        if chunk.picture is not None and chunk.looks["light"][-1] >= LEAST_LIGHT:
            turn, shift = chunk.drift[chunk.frame_at(chunk.looks["time"][-1])].tolist()
            here = (self._middle + self._scale * grid(chunk.picture.shape) - shift) / turn
            grey = sampled(chunk.picture.astype(float), (here - self._middle) / self._scale)
            self._pictures.append(grey)

    def darkness(self, length: float) -> tuple[Points, Floats]:
        """Steady pixels, and how like an opening each is, from 0 to 1. `length` is a bee's."""
        if not self._pictures:
            return np.empty(0, complex), np.empty(0)
        stack = np.array(self._pictures)
        known = np.where(np.isnan(stack).all(0), 0.0, 1.0)
        grey = np.nanmedian(np.where(known, stack, 0), 0)
        near, around = (blurred(grey, s * length / self._scale, known) for s in (0.1, 1.5))
        depth = (around - near) / (around + LEAST_LIGHT) * known
        places = self._middle + self._scale * grid(grey.shape)
        return places[depth > CLEAR_DEPTH], depth[depth > CLEAR_DEPTH]
