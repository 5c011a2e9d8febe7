"""The bees of one picture."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances, transform

# Columns of a row of the pose graph's output, and of `Bees.rows`.
COLUMNS = 11
# The models are trained so that a bee is as likely as not at this score.
SURE = 0.5
# The probability from which a bee is said to carry pollen. A still has the word of both models.
# Both were chosen with the one held-out video that has carriers in view.
POLLEN_IN_STILL, POLLEN_IN_VIDEO = 0.6, 0.8
# A box reaches this share of the bee's length beyond the line from head to stinger.
BOX_MARGIN = 0.18


@dataclass(frozen=True)
class Bees:
    """An entry per bee, in pixels of the picture as displayed. What is not known is NaN."""

    score: Floats
    # [n, 4]: left, top, width, height.
    box: Floats
    # [n, 2] each.
    head: Floats
    stinger: Floats
    # The odds that the bee is a drone, and that it carries pollen.
    drone: Floats
    pollen: Floats

    @classmethod
    def from_rows(cls, rows: Floats) -> "Bees":
        rows = np.asarray(rows, np.float64).reshape(-1, COLUMNS)
        return cls(rows[:, 0], rows[:, 1:5], rows[:, 5:7], rows[:, 7:9], rows[:, 9], rows[:, 10])

    @classmethod
    def detected(cls, rows: Floats) -> "Bees":
        """From a model's output. No model tells drones: only labels have them."""
        bees = cls.from_rows(rows)
        return replace(bees, drone=bees.drone * np.nan)

    @classmethod
    def from_boxes(cls, box: Floats, score: Floats) -> "Bees":
        return cls.from_rows(np.column_stack([score, box, np.full((len(box), 6), np.nan)]))

    @classmethod
    def from_ends(cls, ends: Floats) -> "Bees":
        """Sure bees, from their heads and stingers [n, 2, 2]."""
        margin = BOX_MARGIN * distances(ends[:, 0], ends[:, 1])[:, None]
        box = np.column_stack([ends.min(1) - margin, np.ptp(ends, 1) + 2 * margin])
        return cls(
            np.ones(len(ends)), box, ends[:, 0], ends[:, 1], *np.full((2, len(ends)), np.nan)
        )

    @classmethod
    def join(cls, groups: Sequence["Bees"]) -> "Bees":
        return cls.from_rows(np.concatenate([np.empty((0, COLUMNS)), *(g.rows for g in groups)]))

    @property
    def rows(self) -> Floats:
        return np.column_stack([getattr(self, field.name) for field in fields(self)])

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, which: NDArray[Any] | slice | list[int]) -> "Bees":
        return Bees.from_rows(self.rows[which])

    @property
    def centre(self) -> Floats:
        return self.box[:, :2] + self.box[:, 2:] / 2

    @property
    def length(self) -> Floats:
        """From head to stinger, or without them the box's longer side."""
        length = distances(self.head, self.stinger)
        return np.where(np.isnan(length), self.box[:, 2:].max(1, initial=0), length)

    @property
    def heading(self) -> Floats:
        """Degrees clockwise from the top of the picture, from 0 up to 360."""
        x, y = (self.head - self.stinger).T
        return np.asarray(np.degrees(np.arctan2(x, -y)) % 360)

    def moved(self, affine: Floats) -> "Bees":
        """Boxes stay exact under scaling, mirroring and quarter turns."""
        size = self.box[:, 2:] @ np.abs(affine[:, :2]).T
        box = np.column_stack([transform(affine, self.centre) - size / 2, size])
        head, stinger = transform(affine, self.head), transform(affine, self.stinger)
        return Bees(self.score, box, head, stinger, self.drone, self.pollen)
