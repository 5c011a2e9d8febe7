"""Training pictures: real crops and invented boards, with pasted bees, shadows and walls."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import Floats, distances, similarity
from beelens.entrance.bees import BOX_MARGIN, Bees
from training import raster
from training.entrance import looks, pasting, surfaces
from training.entrance.cutting import Sprite
from training.entrance.frames import Level
from training.entrance.pasting import Placement
from training.raster import Raster, log_uniform

SURFACES, LOOKS = 500, 3
REAL_SHARE, SCENERY_SHARE = 0.6, 0.45
# A real bee is enlarged no more than this, or she would be a blur.
MOST_ENLARGED = 2.5
# The shortest, the commonest and the longest bees that a network learns, in pixels.
Lengths = tuple[float, float, float]
# A bee with less of its length in view may be reported or not.
LEAST_SEEN = 0.27
_ALONG = np.linspace(0, 1, 11)[:, None]


@dataclass(frozen=True)
class Sample:
    image: Raster
    # Those with a score of 0 may be reported or not.
    bees: Bees
    # [height, width] bytes: 255 where there may be a bee without a label.
    unknown: Raster
    # [n, 2]: the middles of shadows whose bees are elsewhere.
    shadows: Floats = field(default_factory=lambda: np.empty((0, 2)))
    # Whether its "bees" are hornets.
    hornets: bool = False


@dataclass(frozen=True)
class Camera:
    # How often it is drawn, beside the others.
    weight: float
    pyramids: Sequence[Sequence[Level]]
    hornets: bool = False


def _turned(bees: Bees, affine: Floats) -> Bees:
    """A box is taken for an ellipse, and is no larger than the bee's pose needs."""
    moved = bees.moved(affine)
    size = np.sqrt(bees.box[:, 2:] ** 2 @ (affine[:, :2] ** 2).T)
    posed = np.abs(moved.head - moved.stinger) + 2 * BOX_MARGIN * moved.length[:, None]
    size = np.where(np.isnan(posed), 0.9 * size, np.minimum(posed, 1.25 * size))
    return replace(moved, box=np.column_stack([moved.centre - size / 2, size]))


def _cropped(bees: Bees, shape: tuple[int, int]) -> Bees:
    low = bees.box[:, :2].clip(0, shape[::-1])
    size = (bees.box[:, :2] + bees.box[:, 2:]).clip(0, shape[::-1]) - low
    share = size.prod(1) / bees.box[:, 2:].prod(1)
    cut = replace(bees, score=bees.score * (share > 0.42), box=np.column_stack([low, size]))
    return cut[share > 0.03]


def _seen(bees: Bees, hidden: Raster) -> Bees:
    """Boxes around what shows of each bee. `hidden` [n, 11] goes from head to stinger."""
    points = bees.head[:, None] + _ALONG * (bees.stinger - bees.head)[:, None]
    margin, shown = BOX_MARGIN * bees.length[:, None], ~hidden[..., None]
    low = points.min(1, where=shown, initial=1e4) - margin
    size = points.max(1, where=shown, initial=-1e4) + margin - low
    share = 1 - hidden.mean(1)
    cut = replace(bees, score=bees.score * (share > LEAST_SEEN), box=np.column_stack([low, size]))
    return cut[share > 0]


def _coarse(rng: Generator, image: Raster) -> Raster:
    """As a compressed video with few pixels shows it."""
    scale = rng.uniform(0.38, 0.9)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, file = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))])
    return cv2.resize(np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR)), image.shape[1::-1])


class Samples:
    def __init__(
        self,
        cameras: Sequence[Camera],
        sprites: Sequence[Sprite],
        scenery: Sequence[Raster],
        seed: int = 0,
    ) -> None:
        """Another `seed` invents other surfaces."""
        self.cameras, self.sprites, self.scenery, self.seed = cameras, sprites, scenery, seed
        self.surface, self.look = cache(self._surface), cache(self._look)

    def _surface(self, index: int) -> Raster:
        rng = np.random.default_rng([self.seed, index])
        return surfaces.board(rng) if index % 4 else surfaces.ground(rng)

    def _look(self, index: int) -> Sprite:
        rng = np.random.default_rng([self.seed, index])
        return looks.restyle(rng, self.sprites[index // LOOKS])

    def background(self, rng: Generator, shape: tuple[int, int]) -> Raster:
        if self.scenery and rng.random() < SCENERY_SHARE:
            source = self.scenery[int(rng.integers(len(self.scenery)))]
        else:
            source = self.surface(int(rng.integers(SURFACES)))
        centre, turn = rng.uniform(0.3, 0.7, 2) * source.shape[1::-1], rng.uniform(0, 2 * np.pi)
        affine = similarity(log_uniform(rng, 0.75, 1.8), turn, centre, np.array(shape[::-1]) / 2)
        image = cv2.warpAffine(source, affine, shape[::-1], borderMode=cv2.BORDER_REFLECT)
        # A camera would expose for it.
        gain = rng.uniform(60, 150) / (sum(cv2.mean(image)) / 3 + 10)
        return cv2.convertScaleAbs(image, alpha=max(1, gain))

    def _pyramid(self, rng: Generator) -> tuple[Sequence[Level], bool]:
        """And whether it shows hornets."""
        weights = np.array([camera.weight for camera in self.cameras])
        camera = self.cameras[rng.choice(len(weights), p=weights / weights.sum())]
        return camera.pyramids[int(rng.integers(len(camera.pyramids)))], camera.hornets

    def _real(
        self, rng: Generator, pyramid: Sequence[Level], shape: tuple[int, int], length: float
    ) -> Sample:
        level = next((one for one in pyramid[::-1] if one.length > 0.9 * length), pyramid[0])
        centre = rng.random(2) * level.image.shape[1::-1]
        if len(level.bees) and rng.random() < 0.75:
            odds = 1 + 8 * (level.bees.pollen == 1) + 2 * (level.bees.drone == 1)
            centre = level.bees.centre[rng.choice(len(odds), p=odds / odds.sum())]
        turn = rng.integers(4) * np.pi / 2 + rng.uniform(-0.8, 0.8) * (rng.random() < 0.7)
        target = rng.uniform(0.15, 0.85, 2) * shape[::-1]
        affine = similarity(length / level.length, turn, centre, target, rng.random() < 0.5)
        affine[:, :2] += rng.normal(0, 0.05, (2, 2)) * length / level.length
        affine[:, 2] = target - affine[:, :2] @ centre
        canvas = cv2.cvtColor(self.background(rng, shape), cv2.COLOR_RGB2RGBA)
        canvas[..., 3] = 0
        cv2.warpAffine(level.image, affine, shape[::-1], canvas, borderMode=cv2.BORDER_TRANSPARENT)
        bees = _cropped(_turned(level.bees, affine), shape)
        return Sample(cv2.cvtColor(canvas, cv2.COLOR_RGBA2RGB), bees, canvas[..., 3])

    @staticmethod
    def _places(
        rng: Generator, sample: Sample, length: float, count: int, edge: Floats | None
    ) -> list[Placement]:
        """Alone, in huddles, or along the `edge` [2, 2]: a point of a wall, and its normal."""
        taken, places, huddle = list(sample.bees.centre), [], rng.uniform(0, 0.8)
        for _ in range(count):
            middle, angle = rng.random(2) * sample.image.shape[1::-1], rng.uniform(0, 2 * np.pi)
            if edge is not None and rng.random() < 0.5:
                middle -= edge[1] * ((middle - edge[0]) @ edge[1] + rng.normal(0.08, 0.25) * length)
            elif taken and rng.random() < huddle:
                away = np.array([np.sin(angle), -np.cos(angle)]) * rng.uniform(0.36, 0.9) * length
                middle = taken[-1] + away
                angle += rng.normal(0, 0.7) + np.pi * rng.integers(2)
            if taken and distances(np.array(taken), middle).min() < 0.34 * length:
                continue
            # Bees seen from the front or behind are shorter, but no thinner.
            short = rng.uniform(0.55, 0.95) if rng.random() < 0.35 else 1
            own = length * short * np.exp(rng.normal(0, 0.11))
            width = rng.uniform(0.85, 1.25) / short * rng.choice([-1, 1])
            smear = rng.normal(0, 0.17 * length, 2) * (rng.random() < 0.1)
            places.append(Placement(middle, angle, own, width, (smear[0], smear[1])))
            taken.append(middle)
        return places

    def sprite(self, rng: Generator) -> Sprite:
        return self.look(int(rng.integers(len(self.sprites) * LOOKS)))

    def _cast_shadows(
        self, rng: Generator, image: Raster, bees: list[tuple[Sprite, Placement]], length: float
    ) -> Floats:
        """Returns the middles of those that lie apart from their bees."""
        sunny = rng.random() < 0.6
        depth = rng.uniform(0.3, 0.75) * np.array([1, 0.97, rng.uniform(0.8, 1)])
        offset = rng.normal(0, 0.2 if sunny else 0.05, 2) * length
        softness = length * (rng.uniform(0.01, 0.04) if sunny else rng.uniform(0.05, 0.12))
        for sprite, place in bees:
            moved = replace(place, middle=place.middle + offset, smear=(0, 0))
            pasting.shadow(image, sprite, moved, depth, softness)
        # Of bees that fly out of view.
        middles = rng.random((rng.integers(4) if sunny else 0, 2)) * image.shape[1::-1]
        for middle in middles:
            sprite = looks.in_flight(rng, self.sprite(rng))
            size, smear = length * rng.uniform(0.6, 1.4), rng.normal(0, 0.1 * length, 2)
            turn, width = rng.uniform(0, 2 * np.pi), rng.uniform(0.6, 1.3)
            place = Placement(middle, turn, size, width, (smear[0], smear[1]))
            pasting.shadow(image, sprite, place, depth, softness * rng.uniform(1, 2.5))
        return np.asarray(middles)

    def _wall(self, rng: Generator, image: Raster, edge: Floats, length: float) -> Raster:
        """Hides all beyond the edge, and darkens the way in."""
        rows, columns = (np.arange(side, dtype=np.float32) for side in image.shape[:2])
        (x, y), (across, down) = edge.tolist()
        beyond = (columns - x) * across + (rows[:, None] - y) * down
        dusk = (1 + beyond / (length * log_uniform(rng, 0.1, 1.3))).clip(0, 1)
        wall = (beyond + 0.5).clip(0, 1)
        light = (1 - wall) * (1 - np.sqrt(dusk) * rng.uniform(0, 0.88))
        shaded = cv2.multiply(image, cv2.merge([light] * 3), dtype=cv2.CV_8U)
        front = self.background(rng, (len(rows), len(columns)))
        return cv2.add(shaded, cv2.multiply(front, cv2.merge([wall] * 3), dtype=cv2.CV_8U))

    def _populate(self, rng: Generator, sample: Sample, length: float, most: float) -> Sample:
        image, shape, edge = sample.image, sample.image.shape[:2], None
        if not len(sample.bees) and rng.random() < 0.5:
            turn = rng.uniform(0, 2 * np.pi)
            normal = np.array([np.cos(turn), np.sin(turn)])
            edge = np.array([(0.5 + normal * rng.uniform(0, 0.4)) * shape[::-1], normal])
        count = int(rng.uniform(0, most) * min(16, image.size / 3 / length**2) + 0.7)
        places = self._places(rng, sample, length, count, edge)
        bees = [(self.sprite(rng), place) for place in places]
        shadows = self._cast_shadows(rng, image, bees, length)
        gain = log_uniform(rng, 0.7, 1.3)
        for sprite, place in bees:
            pasting.paste(image, sprite, place, gain * rng.uniform(0.85, 1.15))
        rows = [[1, 0, 0, 1, 1, *p.ends.ravel(), s.drone, s.pollen] for s, p in bees]
        pasted = Bees.from_rows(np.array(rows))
        points = pasted.head[:, None] + _ALONG * (pasted.stinger - pasted.head)[:, None]
        hidden = np.asarray(((points < 0) | (points > shape[::-1])).any(2))
        if edge is not None:
            hidden |= (points - edge[0]) @ edge[1] > 0
            shadows = shadows[(shadows - edge[0]) @ edge[1] < 0]
            image = self._wall(rng, image, edge, length)
        everyone = Bees.join([sample.bees, _seen(pasted, hidden)])
        return Sample(image, everyone, sample.unknown, shadows)

    def make(self, rng: Generator, shape: tuple[int, int], lengths: Lengths) -> Sample:
        length = float(np.exp(rng.triangular(*np.log(lengths))))
        if self.cameras and rng.random() < REAL_SHARE:
            pyramid, hornets = self._pyramid(rng)
            length = min(length, MOST_ENLARGED * pyramid[0].length)
            sample = replace(self._real(rng, pyramid, shape, length), hornets=hornets)
            crowded = not hornets and rng.random() < 0.3
            return self._populate(rng, sample, length, 0.4) if crowded else sample
        empty = Sample(self.background(rng, shape), Bees.join([]), raster.blank(shape))
        sample = self._populate(rng, empty, length, 0.9)
        # Else only real bees would be blurred, and any blurred spot would pass for one.
        return replace(sample, image=_coarse(rng, sample.image)) if rng.random() < 0.4 else sample
