"""Invented hives, seen in perspective from in front or above."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import Floats
from training import raster
from training.entrance import pasting, surfaces
from training.entrance.pasting import Placement
from training.entrance.samples import Samples
from training.raster import Raster, log_uniform

PLANKS = 300
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_X, _Y, _Z = np.eye(3)


@cache
def _plank(seed: int, index: int) -> Raster:
    plank = surfaces.board(np.random.default_rng([seed, index, 1]), marks=0.7)
    return cv2.resize(plank, (160, 160), interpolation=cv2.INTER_AREA)


def _quad(corner: Floats, first: Floats, second: Floats) -> Floats:
    return np.array([corner, corner + first, corner + first + second, corner + second])


@dataclass(frozen=True)
class _Camera:
    """The board spans x from -1 to 1. y runs out from the hive, and z up."""

    place: Floats
    # Rows: right, down and forward, with the first two scaled to pixels.
    axes: Floats
    centre: Floats

    @classmethod
    def aimed(cls, rng: Generator, depth: float, side: int) -> "_Camera":
        height = np.radians(rng.uniform(18, 60) if rng.random() < 0.45 else rng.uniform(60, 90))
        turn, distance = rng.normal(0, 0.2) * np.cos(height), rng.uniform(1.6, 5)
        back = np.array([np.sin(turn), np.cos(turn), np.tan(height)]) * np.cos(height)
        right = np.array([np.cos(turn), -np.sin(turn), 0])
        down, roll = np.cross(back, right), rng.normal(0, 0.08)
        right, down = (
            right * np.cos(roll) + down * np.sin(roll),
            down * np.cos(roll) - right * np.sin(roll),
        )
        zoom = log_uniform(rng, 0.45, 1.9) * side / 2 * distance
        # The picture is squeezed into a square.
        aspect = rng.choice(
            [16 / 9, 4 / 3, 1, 3 / 4, 9 / 16, 3], p=[0.5, 0.2, 0.07, 0.08, 0.1, 0.05]
        )
        axes = np.array([right * zoom, down * zoom * aspect, -back])
        place = _Y * depth * rng.uniform(0.2, 0.8) + back * distance
        return cls(place, axes, side * rng.normal(0.5, [0.1, 0.13]))

    def project(self, points: Floats) -> Floats:
        seen = (points - self.place) @ self.axes.T
        return np.asarray(self.centre + seen[:, :2] / seen[:, 2:].clip(0.15))


def _face(rng: Generator, image: Raster, corners: Floats, texture: Raster, light: float) -> None:
    low, high = (
        np.clip(e, 0, len(image)).astype(int) for e in (corners.min(0), corners.max(0) + 2)
    )
    area = image[low[1] : high[1], low[0] : high[0]]
    if area.size:
        turned = np.roll(_SQUARE, rng.integers(4) * (rng.random() < 0.4), 0)
        part = ((rng.uniform(0, 0.3, 2) + turned * 0.7) * (len(texture) - 1)).astype(np.float32)
        matrix = cv2.getPerspectiveTransform(part, (corners - low).astype(np.float32))
        face = cv2.warpPerspective(
            texture, matrix, area.shape[1::-1], None, 1, cv2.BORDER_REPLICATE
        )
        alpha = raster.polygon_mask(area.shape, (corners - low).clip(-2000, 2000))
        area[:] = cv2.blendLinear(cv2.convertScaleAbs(face, alpha=light), area, alpha, 1 - alpha)


def _front(rng: Generator, half: float, gap: float, height: float) -> Iterator[tuple[Floats, str]]:
    """The hive's wall with its entrance."""
    yield _quad(-_X * half, _X * 2 * half, _Z * height), "hive"
    if rng.random() < 0.35:
        yield _quad(-_X, _X * 2, _Z * gap * rng.uniform(1.2, 3)), "other"
    reach = 1 if rng.random() < 0.6 else rng.uniform(0.15, 0.8)
    # From above, the wall hides most of the opening.
    opening = _Z * gap * (1 if rng.random() < 0.5 else rng.uniform(0, 0.2))
    yield _quad(_X * (rng.uniform(0, 2 - 2 * reach) - 1), _X * 2 * reach, opening), "dark"
    for _ in range(rng.integers(3)):
        corner = _X * rng.uniform(-1, 0.7) + _Z * rng.uniform(0.3, 0.8) * height
        yield _quad(corner, _X * rng.uniform(0.1, 0.3), _Z * 0.2 * height), "other"


def _rails(rng: Generator, depth: float, width: float, gap: float) -> Iterator[tuple[Floats, str]]:
    out, up = _Y * depth * min(1, rng.uniform(0.4, 2)), _Z * gap
    for side in (-1, 1):
        yield _quad(_X * side, out, up), "shaded"
        yield _quad(_X * side + up, out, _X * side * width), "rail"
        yield _quad(_X * side + out, up, _X * side * width), "shaded"


def hive(rng: Generator, samples: Samples, side: int) -> tuple[Raster, Floats]:
    """A picture [side, side, 3], and the ramp's corners, which may lie outside it."""
    depth, gap = log_uniform(rng, 0.22, 1.2), rng.uniform(0.03, 0.12)
    rail = rng.uniform(0.06, 0.2) * (rng.random() < 0.65)
    camera = _Camera.aimed(rng, depth, side)
    planks = [_plank(samples.seed, int(index)) for index in rng.integers(PLANKS, size=4)]
    floor = planks[0]
    wall = floor if rng.random() < 0.45 else planks[1]
    sides = (floor, wall, planks[2])[rng.integers(3)]
    light = rng.uniform(0.6, 1.05)
    finishes = {
        "floor": (floor, light),
        "lip": (floor, light * rng.choice([rng.uniform(0.45, 0.85), rng.uniform(1.1, 1.3)])),
        "hive": (wall, light * rng.choice([rng.uniform(0.6, 0.88), rng.uniform(1.12, 1.4)])),
        "rail": (sides, light * rng.uniform(1, 1.3)),
        "shaded": (sides, light * rng.uniform(0.5, 0.85)),
        "other": (planks[3], rng.uniform(0.4, 1)),
        "dark": (floor, rng.uniform(0, 0.3)),
    }
    half, thick = 1 + rail, rng.uniform(0.04, 0.14)
    board = _quad(-_X, _X * 2, _Y * depth)
    faces = []
    for _ in range(rng.integers(3)):
        corner = rng.uniform([-2, -0.6, -0.5], [0, 0, -0.15])
        faces.append((_quad(corner, _X * rng.uniform(0.5, 4), _Y * rng.uniform(0.5, 1.5)), "other"))
    faces.append((_quad(_Y * depth - _X * half, _X * 2 * half, -_Z * thick), "lip"))
    faces.append((_quad(-_X * half, _X * 2 * half, _Y * depth), "floor"))
    height, beyond = (
        min(2.5, 0.7 * camera.place[2]),
        half + rng.uniform(0, 0.6) * (rng.random() < 0.3),
    )
    faces += _front(rng, beyond, gap, height)
    faces.append((_quad(_Z * height - _X * beyond, _X * 2 * beyond, -_Y * 0.8), "hive"))
    faces += _rails(rng, depth, rail, gap) if rail else []
    ground = samples.surface(4 * int(rng.integers(100))) if rng.random() < 0.7 else None
    image = (
        samples.background(rng, (side, side))
        if ground is None
        else cv2.resize(ground, (side, side))
    )
    image = cv2.convertScaleAbs(image, alpha=rng.uniform(0.25, 1.1))
    for corners, finish in faces:
        _face(rng, image, camera.project(corners), *finishes[finish])
    _add_bees(rng, samples, image, camera, depth)
    return image, camera.project(board)


def _add_bees(
    rng: Generator, samples: Samples, image: Raster, camera: _Camera, depth: float
) -> None:
    count = int(rng.exponential(7)) * bool(samples.sprites)
    x, y = rng.uniform(-1, 1, count), depth * rng.random(count) ** rng.uniform(1, 3)
    places = np.column_stack([x, y, np.full(count, 0.01)])
    middles, beside = camera.project(places), camera.project(places + _X * rng.uniform(0.07, 0.13))
    for middle, other in zip(middles, beside, strict=True):
        length = float(np.hypot(*(middle - other))) + 3
        place = Placement(middle, rng.uniform(0, 2 * np.pi), length, 1.2)
        pasting.paste(image, samples.sprite(rng), place)
