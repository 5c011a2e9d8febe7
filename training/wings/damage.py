"""What happens to wings on their way to the sheet. All places are in the wing frame."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances, inside, similarity, transform
from beelens.wings.anatomy import CENTRE, LANDMARKS, OUTLINE
from training import raster
from training.raster import Raster
from training.wings import cutouts

Mask = NDArray[np.bool_]
# In lab px: a tear this wide makes the landmarks this near to it unfit to measure.
TEAR_WIDTH, TEAR_REACH = 5, 90


@dataclass
class Specimen:
    density: Raster
    landmarks: Floats
    visible: Mask = field(default_factory=lambda: np.ones(LANDMARKS, bool))
    # Neither beside a tear, nor under a fold or another wing.
    sound: Mask = field(default_factory=lambda: np.ones(LANDMARKS, bool))

    def cut_base(self, rng: Generator) -> None:
        kept = cutouts.cut(rng, rng.uniform(470, 860))
        self.density *= raster.polygon_mask(self.density.shape, kept)
        self.visible &= inside(kept, self.landmarks + np.array([3, 0]))

    def hole_or_blot(self, rng: Generator) -> None:
        centre = self.landmarks[rng.integers(LANDMARKS)] + rng.normal(0, 12, 2)
        hole = raster.blob(rng, centre, raster.log_uniform(rng, 14, 80))
        mask = raster.blur(raster.polygon_mask(self.density.shape, hole), 1.5)
        level = np.float32(rng.choice([0, 0.15, rng.uniform(0.3, 2)]))
        self.density += mask * (level - self.density)
        self.visible &= ~inside(hole, self.landmarks)

    def _lift_piece(self, rng: Generator, ragged: float) -> tuple[Raster, Mask, Floats, Floats]:
        """Take off all beyond a line. Returns it, its landmarks, a point and the line's normal."""
        start = rng.uniform((60, 60), (500, 280))
        normal = start - CENTRE + rng.normal(0, 60, 2)
        normal /= np.linalg.norm(normal)
        along = np.linspace(-900, 900, 80)[:, None] * (-normal[1], normal[0])
        edge = start + along + rng.normal(0, ragged, (len(along), 1)) * normal
        polygon = np.vstack([edge, edge[[-1, 0]] + 900 * normal])
        piece = self.density * raster.polygon_mask(self.density.shape, polygon)
        self.density -= piece
        return piece, inside(polygon, self.landmarks), start, normal

    def tear(self, rng: Generator) -> None:
        piece, moved, start, normal = self._lift_piece(rng, ragged=rng.uniform(0, 6))
        shift = normal * rng.uniform(-10, 26) + rng.normal(0, 5, 2)
        motion = similarity(1, rng.normal(0, 0.05), start, start + shift)
        self.density += raster.warp(piece, motion, piece.shape)
        after = transform(motion, self.landmarks)
        # A tear beyond the last landmark does no harm.
        if moved.any() and not moved.all():
            near = np.abs((self.landmarks - start) @ normal) < TEAR_REACH
            self.sound &= ~(near & (distances(after, self.landmarks) > TEAR_WIDTH))
        self.landmarks = np.where(moved[:, None], after, self.landmarks)

    def fold(self, rng: Generator) -> None:
        piece, moved, start, normal = self._lift_piece(rng, ragged=0)
        angle = 2 * np.arctan2(normal[1], normal[0]) + np.pi
        over = similarity(1, angle, start, start, mirrored=True)
        self.density += raster.warp(piece, over, piece.shape)
        self.visible &= ~moved
        self.cover(over)

    def cover(self, pose: Floats) -> None:
        """Note the landmarks under a wing that lies at `pose`."""
        self.sound &= ~inside(transform(pose, OUTLINE), self.landmarks)


def damaged(rng: Generator, density: Raster, landmarks: Floats) -> Specimen:
    specimen = Specimen(density.copy(), landmarks)
    mishaps = (
        (0.17, specimen.tear),
        (0.05, specimen.fold),
        (0.3, specimen.cut_base),
        (0.22, specimen.hole_or_blot),
    )
    for odds, mishap in mishaps:
        if rng.random() < odds:
            mishap(rng)
    return specimen


def neighbour(rng: Generator) -> Floats:
    """The pose of another wing: mostly alongside, and sometimes across."""
    side = rng.choice([-1, 1])
    if rng.random() < 0.65:
        offset, spread = (rng.normal(0, 120), side * rng.uniform(230, 330)), 0.1
    else:
        offset, spread = (rng.normal(0, 180), side * rng.uniform(100, 220)), rng.choice([0.15, 2])
    turn = rng.normal(rng.choice([0, np.pi]), spread)
    return similarity(1, turn, CENTRE, CENTRE + np.array(offset), mirrored=rng.random() < 0.5)
