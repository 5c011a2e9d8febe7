"""Synthesised sheets of wings, at the small scale at which the finder sees them."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from beelens.core.geometry import Floats, compose, inside, similarity, transform
from beelens.wings.anatomy import CENTRE, LENGTH
from training import raster
from training.raster import Raster, Shape
from training.wings import cutouts, scenery
from training.wings.data import LabelledWing

# Restyled wings are kept at this reduction, and reused, since restyling takes longer than a sheet.
_REDUCTION = 4
_STYLES = 3000
# Wing lengths in pixels: the finder learns the first range, and to stay quiet far outside it.
LENGTHS = (38.0, 125.0)


@dataclass(frozen=True)
class Placed:
    centre: Floats
    length: float
    # Of the line from tip to base, in radians.
    angle: float
    mirrored: bool
    # Too cut off, small or large to be asked for, but not wrong to find.
    optional: bool


@dataclass(frozen=True)
class Sheet:
    image: NDArray[np.uint8]
    wings: list[Placed]
    inverted: bool


class Sheets:
    def __init__(self, wings: list[LabelledWing]) -> None:
        self._wings = wings
        self._sprite = lru_cache(None)(self._make_sprite)

    def _make_sprite(self, style: int, hind: bool) -> Raster:
        rng = np.random.default_rng([style, int(hind)])
        cutout = cutouts.hind(style % 24) if hind else cutouts.pick(rng, self._wings, 0.15)
        density = cutouts.restyle(rng, cutout)
        if hind and rng.random() < 0.5:
            density += rng.uniform(0, 2) * cutout.membrane
        if rng.random() < 0.4:
            density *= raster.polygon_mask(density.shape, cutouts.cut(rng, rng.uniform(560, 860)))
        elif not hind and rng.random() < 0.5:
            hinge = raster.blob(rng, np.array([885.0, 80.0]), rng.uniform(15, 45))
            density += 2 * raster.polygon_mask(density.shape, hinge)
        if rng.random() < 0.15:
            bite = raster.blob(rng, rng.uniform((0, 120), (300, 330)), rng.uniform(40, 110))
            density *= 1 - raster.polygon_mask(density.shape, bite)
        size = [side // _REDUCTION for side in density.shape[::-1]]
        light = cv2.resize(np.exp(-density), size, interpolation=cv2.INTER_AREA)
        return np.asarray(-np.log(light))

    def _lay(self, rng: Generator, density: Raster, pose: Floats, zoom: float, hind: bool) -> None:
        sprite = self._sprite(int(rng.integers(_STYLES // 8 if hind else _STYLES)), hind)
        if (step := 1 / (zoom * _REDUCTION)) > 1.2:
            sprite = raster.blur(sprite, 0.38 * step)
        to_frame = similarity(_REDUCTION, 0, np.full(2, -0.5), np.full(2, -0.5))
        tilt = np.eye(2) + rng.normal(0, 0.035, (2, 2))
        to_frame = compose(np.column_stack([tilt, CENTRE - tilt @ CENTRE]), to_frame)
        density += raster.warp(sprite, compose(pose, to_frame), density.shape)

    def _close_up(self, rng: Generator, shape: Shape) -> NDArray[np.uint8]:
        """Hairs and veins of one wing, which the finer overviews of a micrograph show."""
        density = cutouts.restyle(rng, cutouts.pick(rng, self._wings, 0.15))
        zoom, spot = raster.log_uniform(rng, 0.4, 3), rng.uniform((50, 20), (800, 250))
        pose = similarity(zoom, rng.uniform(0, 2 * np.pi), spot, np.array(shape[::-1]) / 2)
        density = raster.warp(density, pose, shape) * np.float32(rng.uniform(1, 2.5))
        return scenery.photograph(rng, density + scenery.clutter(rng, shape, zoom))

    def synthesise(self, rng: Generator, shape: Shape) -> Sheet:
        if rng.random() < 0.06:
            return Sheet(self._close_up(rng, shape), [], inverted=False)
        size = np.array(shape[::-1], float)
        wrong_scale = rng.random() < 0.08
        length = raster.log_uniform(rng, *LENGTHS)
        if wrong_scale:
            length = rng.uniform(12, 26) if rng.random() < 0.5 else rng.uniform(200, 500)
        density = np.zeros(shape, np.float32)
        window = np.array([np.zeros(2), size])
        places = _arrange(rng, size, length) if rng.random() < 0.95 else []
        if places and rng.random() < 0.25 and not wrong_scale:
            # One wing that fills its picture, or overflows it.
            places, spread = places[:1], np.abs([np.cos(places[0][1]), np.sin(places[0][1])])
            reach = length * (0.14 + spread * rng.uniform(0.15, 0.5, (2, 2)) + rng.uniform(0, 0.15))
            window = places[0][0] + reach * [[-1], [1]]
        elif rng.random() < 0.3:
            window += (
                rng.uniform(0, 0.35, (2, 2)) * size * [[1], [-1]] * rng.integers(2, size=(2, 2))
            )
        placed = []
        hind_share = rng.choice([0, 0, 0.15, 0.5])
        for centre, angle, mirrored in places:
            own_length = length * rng.normal(1, 0.04)
            pose = similarity(own_length / LENGTH, angle, CENTRE, centre, mirrored)
            hind = rng.random() < hind_share
            self._lay(rng, density, pose, own_length / LENGTH, hind)
            (x0, y0), (x1, y1) = np.clip(window, 0, size)
            frame = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
            probes = CENTRE + np.array([(0, 0), (-130, 0), (130, 0), (0, -30), (0, 30)])
            seen = inside(frame, transform(pose, probes))
            if not hind and not wrong_scale:
                placed.append(Placed(centre, own_length, angle, mirrored, not seen.all()))
        zoom = raster.log_uniform(rng, *LENGTHS) / LENGTH if wrong_scale else length / LENGTH
        density *= np.float32(raster.log_uniform(rng, 0.6, 2))
        density += scenery.paper(rng, shape, zoom)
        density += raster.blur(scenery.clutter(rng, shape, zoom, amount=1.5), 0.5)
        if rng.random() < 0.25:
            density += _rim(rng, shape, window, zoom)
        image = scenery.photograph(rng, density)
        inverted = rng.random() < 0.15
        return Sheet(_frame(255 - image if inverted else image, window), placed, inverted)


def _arrange(rng: Generator, size: Floats, length: float) -> list[tuple[Floats, float, bool]]:
    """Centres, angles and handedness, nearest the middle first: in rows, or strewn."""
    angle, rows = rng.uniform(0, 2 * np.pi), rng.random() < 0.6
    pitch = length * np.array([rng.uniform(0.9, 1.4), 0.27 + rng.exponential(0.16)])
    if not rows:
        pitch = length * rng.uniform(0.65, 1.3) * np.ones(2)
    steps = np.mgrid[-4:5, -8:9].reshape(2, -1).T
    lattice = steps * pitch + rng.normal(0, 1, steps.shape) * pitch * (0.06 if rows else 0.15)
    middle = size / 2 + rng.normal(0, 0.1, 2) * size
    centres = transform(similarity(1, angle, np.zeros(2), middle), lattice)
    centres = centres[(np.abs(centres - size / 2) < size / 2 + 0.3 * length).all(1)]
    centres = centres[np.argsort(np.linalg.norm(centres - middle, axis=1))][:40]
    keep, reverse = rng.uniform(0.6, 1.2), rng.choice([0, 0.3])
    return [
        (
            centre,
            rng.normal(angle + np.pi * (rng.random() < reverse), 0.09 if rows else 10),
            rng.random() < 0.5,
        )
        for centre in centres
        if rng.random() < keep
    ]


def _rim(rng: Generator, shape: Shape, window: Floats, zoom: float) -> Raster:
    """The edge of a slide or of the scanner's lid, running off the picture like a leading edge."""
    (x0, y0), (x1, y1) = window
    corners = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
    ink = raster.blank(shape)
    for side in rng.choice(4, 2):
        edge = corners[side : side + 2] + rng.normal(0, 3, (2, 2))
        raster.stroke(ink, edge, zoom * rng.uniform(15, 90), rng.uniform(0.2, 1))
    return 2 * raster.coverage(ink)


def _frame(image: NDArray[np.uint8], window: Floats) -> NDArray[np.uint8]:
    """Fill what lies outside the window with the mean of its border, as a view does."""
    (x0, y0), (x1, y1) = np.maximum(window, 0).astype(int)
    picture = image[y0:y1, x0:x1]
    if not picture.size:
        return np.full_like(image, image.mean())
    border = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    framed = np.full_like(image, border.mean())
    framed[y0:y1, x0:x1] = picture
    return framed
