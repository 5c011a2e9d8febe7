"""What the user tells about a camera, once for all its recordings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats, distances, inside
from beelens.core.messages import Message
from beelens.flowers.sightings import Indices
from beelens.media.clock import read_start

WHOLE_PICTURE = "whole picture"
NO_FLOWER = -1
SHORTEST_INTERVAL, LONGEST_INTERVAL = 0.01, 86400
# A foraging bumblebee stays in a deep flower for up to about this long.
HIDDEN_SECONDS = 15.0


@dataclass(frozen=True)
class Flower:
    name: str
    # Corners, in pixels of the picture as displayed.
    outline: Sequence[Sequence[float]]

    def __post_init__(self) -> None:
        corners = np.array(self.outline, float).reshape(-1, 2)
        if len(corners) < 3 or not np.isfinite(corners).all() or not np.ptp(corners, axis=0).all():
            raise InputError(Message("flowers.corners", name=self.name))

    def depth(self, points: Floats) -> Floats:
        """How far inside the outline each point lies. Below 0 is outside."""
        corners = np.array(self.outline, float)
        nearest = np.full(len(points), np.inf)
        for start, edge in zip(corners, np.roll(corners, -1, 0) - corners, strict=True):
            along = ((points - start) @ edge / max(edge @ edge, 1e-9)).clip(0, 1)
            nearest = np.minimum(nearest, distances(points, start + along[:, None] * edge))
        return np.where(inside(corners, points), nearest, -nearest)


@dataclass(frozen=True)
class Camera:
    name: str
    # With none, the whole picture is the one flower.
    flowers: Sequence[Flower] = ()
    # For footage with no times of its own: seconds between frames, and as `read_start` takes it.
    interval: float | None = None
    start: str | None = None
    # A bee that shows again on its flower within this many seconds never left.
    hidden: float = HIDDEN_SECONDS

    def __post_init__(self) -> None:
        if self.interval is not None and not SHORTEST_INTERVAL <= self.interval <= LONGEST_INTERVAL:
            raise InputError(
                Message("flowers.interval", least=SHORTEST_INTERVAL, most=LONGEST_INTERVAL)
            )
        if not 0 <= self.hidden < math.inf:
            raise InputError(Message("flowers.hiding"))
        if len(set(self.names)) < len(self.names) or not all(name.strip() for name in self.names):
            raise InputError(Message("flowers.names"))
        if self.start:
            read_start(self.start)

    @property
    def names(self) -> list[str]:
        return [flower.name for flower in self.flowers] or [WHOLE_PICTURE]

    def flower_at(self, points: Floats, margin: float) -> Indices:
        """For each point an index into `names`, or NO_FLOWER if all are further than `margin`."""
        if not self.flowers:
            return np.zeros(len(points), np.int64)
        depths = np.array([flower.depth(points) for flower in self.flowers])
        return np.where(depths.max(0) >= -margin, depths.argmax(0), NO_FLOWER).astype(np.int64)
