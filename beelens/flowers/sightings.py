"""What a detector saw in a recording."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
LOOK_SIZE = 8
COLUMNS = 7 + LOOK_SIZE
# Scores from which a sighting counts as a bee by itself, and from which it is beyond doubt.
LIKELY, SURE = 0.5, 0.85
# Two boxes whose centres are closer than this many lengths are one bee.
SAME_BEE = 0.55


@dataclass(frozen=True)
class Sightings:
    """Places that may show a bee, in pixels of the picture as displayed, ordered by frame."""

    # [n, COLUMNS]: frame, score, centre x and y, width, height, crop, look.
    rows: Floats = field(default_factory=lambda: np.empty((0, COLUMNS)))

    @classmethod
    def of(cls, frame: int, boxes: Floats, looks: Floats | None = None) -> "Sightings":
        """`boxes` is [n, 5]: score, centre x and y, width, height."""
        rows = np.zeros((len(boxes), COLUMNS))
        rows[:, 0], rows[:, 1:6], rows[:, 6] = frame, boxes, -1
        rows[:, 7:] = 0 if looks is None else looks
        return cls(rows)

    @classmethod
    def join(cls, groups: Sequence["Sightings"]) -> "Sightings":
        return cls(np.concatenate([cls().rows, *(group.rows for group in groups)]))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: NDArray[Any] | slice | list[int]) -> "Sightings":
        return Sightings(self.rows[which])

    @property
    def frame(self) -> Indices:
        return self.rows[:, 0].astype(np.int64)

    @property
    def score(self) -> Floats:
        return self.rows[:, 1]

    @property
    def centre(self) -> Floats:
        return self.rows[:, 2:4]

    @property
    def size(self) -> Floats:
        return self.rows[:, 4:6]

    @property
    def length(self) -> Floats:
        return np.asarray(self.size.max(1, initial=0))

    @property
    def crop(self) -> Indices:
        """Its place on its part's sheet of crops, or -1."""
        return self.rows[:, 6].astype(np.int64)

    @property
    def look(self) -> Floats:
        """Close together for things that look alike. All 0 from a detector that gives none."""
        return self.rows[:, 7:]

    def distinct(self) -> "Sightings":
        """For one frame: the best sighting of each bee, best first."""
        kept: list[int] = []
        for index in np.argsort(-self.score, kind="stable").tolist():
            gaps = distances(self.centre[kept], self.centre[index])
            if (gaps > SAME_BEE * np.maximum(self.length[kept], self.length[index])).all():
                kept.append(index)
        return self[kept]


@dataclass(frozen=True)
class Part:
    """The frames from `first` up to `stop`. A run is saved, and resumed, part by part."""

    first: int
    stop: int
    sightings: Sightings
    # By frame: why it was not looked at.
    unread: dict[int, str]
    # The bees' length in pixels, once it is known.
    bee_size: float | None = None
