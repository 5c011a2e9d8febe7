"""Training pictures for the ramp network: invented hives, real ones, and pictures without."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import Floats, similarity
from beelens.entrance.bees import Bees
from beelens.entrance.find import RAMP_SIDE as SIDE
from beelens.entrance.formats import yolo
from beelens.entrance.ramp import Ramp
from training.entrance import data, hives
from training.entrance.data import Photo
from training.entrance.samples import Samples
from training.raster import Raster

# Model-labelled corners for the public cameras, as shares of the picture, by the start of a name.
PUBLIC_LABELS = Path(__file__).with_name("ramps.csv")
_FRAME = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * SIDE - 0.5


@dataclass(frozen=True)
class RampSample:
    image: Raster
    # [4, 2] clockwise from the top left, and which of them `Ramp` has first. NaN without a ramp.
    corners: Floats
    first: int = 0

    @property
    def ramp(self) -> Ramp | None:
        known = np.isfinite(self.corners).all()
        return Ramp(np.roll(self.corners, -self.first, 0)) if known else None


def listed_ramp(table: Path, name: str, image: Raster) -> Ramp | None:
    for start, *shares in csv.reader(table.read_text(encoding="utf-8").splitlines()[1:]):
        if name.startswith(start):
            return Ramp.clockwise(np.array(shares, float).reshape(4, 2) * image.shape[1::-1] - 0.5)
    return None


def ramp_of(photo: Photo, folder: str = "ramps") -> Ramp | None:
    size = photo.image.shape[1], photo.image.shape[0]
    if label := data.label_of(photo.path, folder):
        return data.named(label, lambda: yolo.read_ramp(label.read_bytes(), size))
    return listed_ramp(PUBLIC_LABELS, photo.name, photo.image)


def read_ramps(root: Path, folder: str) -> list[Photo]:
    """The pictures that have a ramp label."""
    paths = [(c.name, path) for c in data.cameras_in(root) for path in data.images_in(c)]
    photos = (Photo(camera, path, data.read_image(path), Bees.join([])) for camera, path in paths)
    return [photo for photo in photos if ramp_of(photo, folder)]


def _in_view(image: Raster, ramp: Ramp) -> RampSample | None:
    """An edge that is out of view moves to the picture's border. None if that gives no quad."""
    edges = np.roll(ramp.corners, -1, 0) - ramp.corners
    ways = np.round(np.arctan2(edges[:, 1], edges[:, 0]) / (np.pi / 2)).astype(int) % 4
    if ((ways - np.arange(4)) % 4 != ways[0]).any():
        return None
    corners, lines = np.roll(ramp.corners, ways[0], 0), []
    for index in range(4):
        ends = corners[[index, (index + 1) % 4]]
        points = ends[0] + np.linspace(0, 1, 30)[:, None] * (ends[1] - ends[0])
        if ((points > 0) & (points < SIDE - 1)).all(1).mean() < 0.1:
            ends = _FRAME[[index, (index + 1) % 4]]
        lines.append(np.cross(*np.column_stack([ends, np.ones(2)])))
    crossings = np.cross(np.roll(lines, 1, 0), lines)
    if (np.abs(crossings[:, :2]) >= 3 * SIDE * np.abs(crossings[:, 2:])).any():
        return None
    corners = crossings[:, :2] / crossings[:, 2:]
    shown, _ = cv2.intersectConvexConvex(ramp.corners.astype("f"), _FRAME.astype("f"))
    usable = 0.04 < shown / SIDE**2 < 0.92 and np.abs(corners / SIDE - 0.5).max() < 0.85
    return RampSample(image, corners, int(ways[0])) if usable else None


def _turned(rng: Generator, image: Raster, corners: Floats) -> RampSample | None:
    turns, mirrored = int(rng.choice(4, p=[0.5, 0.1, 0.3, 0.1])), rng.random() < 0.5
    middle = np.full(2, (SIDE - 1) / 2)
    affine = similarity(1, turns * np.pi / 2, middle, middle)
    image = np.rot90(image[:, ::-1] if mirrored else image, -turns)
    corners = corners * [-1, 1] + [SIDE - 1, 0] if mirrored else corners
    return _in_view(np.ascontiguousarray(image), Ramp(corners).moved(affine))


class RampSamples:
    def __init__(self, samples: Samples, photos: Sequence[tuple[Photo, Ramp]]) -> None:
        self.samples = samples
        self.cameras: dict[str, list[tuple[Raster, Floats]]] = {}
        for photo, ramp in photos:
            small = cv2.resize(photo.image, (256, 256), interpolation=cv2.INTER_AREA)
            corners = (ramp.corners + 0.5) * 256 / photo.image.shape[1::-1] - 0.5
            self.cameras.setdefault(photo.camera, []).append((small, corners))

    def _real(self, rng: Generator) -> tuple[Raster, Floats]:
        frames = list(self.cameras.values())[rng.integers(len(self.cameras))]
        image, corners = frames[rng.integers(len(frames))]
        inward = (rng.random((2, 2)) ** 2 * 60)[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]
        inward += rng.random((4, 2)) * rng.uniform(0, 45)
        part = 127.5 + np.sign(_FRAME) * (128 - inward)
        matrix = cv2.getPerspectiveTransform(part.astype(np.float32), _FRAME.astype(np.float32))
        moved = cv2.warpPerspective(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        return moved, cv2.perspectiveTransform(corners[None], matrix)[0].astype(float)

    def with_ramp(self, rng: Generator) -> RampSample:
        while True:
            real = self.cameras and rng.random() < 0.2
            scene = self._real(rng) if real else hives.hive(rng, self.samples, SIDE)
            if sample := _turned(rng, *scene):
                return sample

    def without_ramp(self, rng: Generator) -> RampSample:
        return RampSample(self.samples.background(rng, (SIDE, SIDE)), np.full((4, 2), np.nan))

    def make(self, rng: Generator) -> Iterator[RampSample]:
        """Without end. A hive is slow to draw, so each is given three times, turned anew."""
        while True:
            sample = self.with_ramp(rng)
            corners = np.roll(sample.corners, -sample.first, 0)
            yield from (_turned(rng, sample.image, corners) or sample for _ in range(3))
            if rng.random() < 0.45:
                yield self.without_ramp(rng)
