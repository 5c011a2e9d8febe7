"""Whatever moves in a meadow and is no bee: flowers, leaves, grass, buds and litter."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import Floats
from training import raster
from training.flowers.sprites import LENGTH, SIDE, Sprite, empty, lay, one_of, pick, vary
from training.raster import Raster

SHAPE = (SIDE, SIDE)
MIDDLE = np.full(2, (SIDE - 1) / 2)
GREENS = ((0.25, 0.45, 0.12), (0.45, 0.62, 0.12), (0.12, 0.28, 0.12), (0.35, 0.55, 0.42))
BROWNS = ((0.35, 0.25, 0.2), (0.5, 0.42, 0.4), (0.18, 0.15, 0.16), (0.55, 0.35, 0.18))
STRAWS = ((0.8, 0.76, 0.65), (0.65, 0.65, 0.68), (0.6, 0.5, 0.3))
PETALS = (
    *((0.97, 0.88, 0.08), (0.95, 0.95, 0.93)) * 2,
    *(
        (0.9, 0.55, 0.68),
        (0.55, 0.4, 0.8),
        (0.85, 0.15, 0.15),
        (0.95, 0.55, 0.1),
        (0.35, 0.42, 0.85),
    ),
)
HEARTS = ((0.9, 0.75, 0.1), (0.9, 0.75, 0.1), (0.55, 0.6, 0.15), (0.3, 0.17, 0.08), (0.6, 0.3, 0.1))
_ALONG = np.linspace(0, 1, 9)


def blade(root: Floats, angle: float, length: float, width: float, bend: float = 0) -> Floats:
    """The outline of a leaf or petal."""
    spine = _ALONG + 1j * bend * _ALONG**2
    half = 0.5j * width * np.sin(np.pi * _ALONG).clip(0) ** 0.6
    points = np.r_[spine + half, (spine - half)[::-1]] * length * np.exp(1j * angle)
    return np.asarray(root + np.column_stack([points.real, points.imag]))


def _mottled(rng: Generator, colour: Raster, depth: float) -> Raster:
    shade = raster.clouds(rng, SHAPE, rng.uniform(12, 40)) + 0.5 * raster.clouds(rng, SHAPE, 4)
    return np.asarray(colour * np.exp(depth * shade)[..., None])


def drawn_flower(rng: Generator) -> Sprite:
    pixels, count = empty(), int(rng.choice([4, 5, 5, 6, 6, 8, 14]))
    petals = _mottled(rng, pick(rng, PETALS, 0.04), rng.uniform(0.02, 0.12))
    width = min(0.9, rng.uniform(2.2, 4.5) / count)
    for row in range(2):
        ink = raster.blank(SHAPE)
        for petal in range(row, count, 2):
            angle = 2 * np.pi * petal / count + rng.normal(0, 0.12)
            raster.fill(ink, blade(MIDDLE, angle, LENGTH * rng.uniform(0.45, 0.62), width))
        lay(pixels, raster.coverage(ink), petals * (1 if row else rng.uniform(0.8, 1)))
    radius, ink = rng.uniform(4, 13), raster.blank(SHAPE)
    heart = raster.polygon_mask(SHAPE, raster.blob(rng, MIDDLE, radius))
    lay(pixels, raster.blur(heart, 1), _mottled(rng, pick(rng, HEARTS), 0.2))
    for tip in rng.normal(MIDDLE, radius * 0.8, (rng.integers(25), 2)):
        raster.stroke(ink, np.array([tip, tip + (MIDDLE - tip) * 0.15]), 2)
    lay(pixels, raster.coverage(ink), pick(rng, HEARTS))
    return Sprite.of(pixels.clip(0, 1))


def cut_flower(photo: Raster) -> Sprite | None:
    """The largest patch of a photo that is bright and not green, if it stands free."""
    red, green, blue = cv2.split(photo.astype(np.int16))
    petal = (np.maximum(red, blue) > 150) & (red > green - 15)
    mask = cv2.morphologyEx(petal.astype(np.uint8), cv2.MORPH_OPEN, raster.disc(3))
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not contours:
        return None
    outline = max(contours, key=cv2.contourArea)
    x, y, width, height = cv2.boundingRect(outline)
    edges = (x == 0) + (y == 0) + (x + width == photo.shape[1]) + (y + height == photo.shape[0])
    if edges > 1 or min(width, height) < 40:
        return None
    alpha = raster.polygon_mask(photo.shape, outline[:, 0].astype(float))[..., None]
    whole = np.dstack([raster.coverage(photo) * alpha, alpha])[y : y + height, x : x + width]
    pixels = empty()
    pixels[12:-12, 12:-12] = cv2.resize(whole, (SIDE - 24,) * 2, interpolation=cv2.INTER_AREA)
    return Sprite.of(pixels)


def leaf(rng: Generator) -> Sprite:
    pixels, ink, width = empty(), raster.blank(SHAPE), rng.uniform(0.2, 0.75)
    root = MIDDLE - (LENGTH / 2, 0)
    outline = blade(root, 0, LENGTH, width, rng.normal(0, 0.12))
    mask = raster.polygon_mask(SHAPE, outline + rng.normal(0, rng.uniform(0, 2), outline.shape))
    colour = pick(rng, GREENS * 3 + BROWNS * 2 + PETALS[:5])
    lay(pixels, mask, _mottled(rng, colour, rng.uniform(0.05, 0.3)))
    raster.stroke(ink, np.array([root, MIDDLE + np.array([LENGTH / 2, 0])]), 1)
    for x in np.arange(8, LENGTH, rng.uniform(7, 40)):
        raster.stroke(ink, root + np.array([(x + 14, -24), (x, 0), (x + 14, 24)]), 0.6)
    lay(pixels, raster.coverage(ink) * mask * rng.random(), colour * rng.choice([0.5, 1.5]))
    return Sprite.of(pixels.clip(0, 1), width)


def grass(rng: Generator) -> Sprite:
    """Stalks, some with buds or seed heads, which are what is most often taken for a bee."""
    pixels, ink, buds = empty(), raster.blank(SHAPE), raster.blank(SHAPE)
    for _ in range(rng.integers(1, 4)):
        root, width = (
            MIDDLE + np.array([-40, rng.normal(0, 6)]),
            raster.log_uniform(rng, 0.008, 0.07),
        )
        outline = blade(root, rng.normal(0, 0.2), 72, width, rng.normal(0, 0.15))
        raster.fill(ink, outline)
        if rng.random() < 0.35:
            for corner in outline[8 - rng.integers(4) : 9]:
                raster.fill(buds, blade(corner, rng.normal(0, 0.7), rng.uniform(6, 15), 0.5))
    lay(pixels, raster.coverage(ink), _mottled(rng, pick(rng, GREENS * 2 + STRAWS + BROWNS), 0.2))
    lay(pixels, raster.coverage(buds), _mottled(rng, pick(rng, GREENS + BROWNS + PETALS), 0.3))
    return Sprite.of(pixels.clip(0, 1))


def scrap(rng: Generator, photos: Sequence[Raster]) -> Sprite:
    """A ragged piece of a photo, or a drop of rain."""
    pixels = empty()
    mask = raster.polygon_mask(SHAPE, raster.blob(rng, MIDDLE, LENGTH * 0.42))
    if rng.random() < 0.15 or not photos:
        drop = raster.blur(mask, rng.uniform(1, 6)) * rng.uniform(0.3, 0.9)
        lay(pixels, drop, _mottled(rng, vary(rng, (0.7, 0.72, 0.75), 0.05), 0.3))
    else:
        photo = one_of(rng, photos)
        top, left = (rng.integers(side - SIDE) for side in photo.shape[:2])
        lay(pixels, mask, raster.coverage(photo[top : top + SIDE, left : left + SIDE]))
    return Sprite.of(pixels.clip(0, 1), 0.8)
