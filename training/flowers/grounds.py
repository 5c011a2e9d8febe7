"""What lies still under the flowers: photos of plants, drawn foliage, and drawn leaf litter."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import similarity
from training import raster
from training.flowers.plants import BROWNS, GREENS, PETALS, STRAWS, blade
from training.flowers.sprites import Colour, one_of, pick
from training.raster import Raster, Shape

SIDE = 352
SHAPE = (SIDE, SIDE)


def spread(rng: Generator, picture: Raster, shape: Shape, scale: float) -> Raster:
    """Any part of the picture at any angle, mirrored at its edges to fill the shape."""
    if scale < 0.7:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        scale = 1
    source = rng.uniform(0.25, 0.75, 2) * picture.shape[1::-1]
    affine = similarity(scale, rng.uniform(0, 2 * np.pi), source, np.array(shape[1::-1]) / 2)
    return cv2.warpAffine(picture, affine, (shape[1], shape[0]), borderMode=cv2.BORDER_REFLECT_101)


def _scatter(
    rng: Generator,
    ground: Raster,
    colours: tuple[Colour, ...],
    count: int,
    size: float,
    width: float,
) -> None:
    """Rosettes of blades that shade what lies under them."""
    colour, offset = pick(rng, colours), rng.normal(0, 1 + min(size * width, 30) / 10, 2)
    blades, ink = (1 if width < 0.1 or size > 45 else int(rng.choice([1, 1, 3, 5]))), ground.copy()
    mask = raster.blank(SHAPE)
    for root in rng.uniform(-20, SIDE + 20, (count // blades + 1, 2)):
        start = rng.uniform(0, 2 * np.pi)
        for angle in start + np.arange(blades) * 2 * np.pi / blades:
            outline = blade(root, angle, size * rng.uniform(0.5, 1.4), width, rng.normal(0, 0.15))
            corners = (outline * 16).astype(np.int32)
            shade = (255 * colour * rng.uniform(0.55, 1.35)).tolist()
            cv2.fillPoly(ink, [corners], shade, cv2.LINE_AA, 4)
            cv2.fillPoly(mask, [corners], 255, cv2.LINE_AA, 4)
    shadow = raster.blur(np.roll(mask, offset.round().astype(int), (0, 1)), rng.uniform(0.6, 3))
    light = 1 - rng.uniform(0.3, 0.8) * raster.coverage(cv2.subtract(shadow, mask))
    ground[:] = ink * light[..., None]


def _drawn(rng: Generator, photos: Sequence[Raster]) -> Raster:
    litter = rng.random() < 0.5
    soil = 255 * pick(rng, BROWNS if litter else BROWNS + GREENS) * rng.uniform(0.1, 0.7)
    ground = np.full((*SHAPE, 3), soil.clip(0, 255), np.uint8)
    size = raster.log_uniform(rng, 40, 150) if litter else raster.log_uniform(rng, 9, 70)
    for _ in range(3):
        count = min(350, int(rng.uniform(0.3, 1) * (SIDE / size) ** 2) + 2)
        colours = BROWNS if litter else GREENS * 3 + BROWNS
        _scatter(rng, ground, colours, count, size, rng.uniform(0.3, 0.8))
    if rng.random() < 0.7:
        count, width = int(raster.log_uniform(rng, 5, 200)), raster.log_uniform(rng, 0.006, 0.04)
        _scatter(rng, ground, STRAWS + GREENS[:2], count, rng.uniform(50, 130), width)
    if not litter and rng.random() < 0.6:
        _scatter(rng, ground, PETALS, int(rng.integers(30, 250)), rng.uniform(4, 14), 0.5)
    grain = sum(raster.clouds(rng, SHAPE, s) * rng.uniform(0.02, 0.2) for s in (2, 5, 14, 45))
    if photos:
        photo = spread(rng, one_of(rng, photos), SHAPE, rng.uniform(0.4, 1))
        detail = np.log(photo[..., 1] + np.float32(20))
        grain = grain + (detail - raster.blur(detail, 6)) * rng.uniform(0, 1.2)
    return raster.to_bytes(raster.coverage(ground) * np.exp(grain)[..., None])


def _collage(rng: Generator, photos: Sequence[Raster]) -> Raster:
    first, *others = (
        spread(rng, photos[index], SHAPE, raster.log_uniform(rng, 0.2, 1))
        for index in rng.integers(len(photos), size=3)
    )
    for other in others:
        shown = raster.clouds(rng, SHAPE, rng.uniform(15, 39)) > 0.4
        first[shown] = other[shown]
    return first


def ground(rng: Generator, photos: Sequence[Raster]) -> Raster:
    """RGB bytes."""
    return _collage(rng, photos) if photos and rng.random() < 0.3 else _drawn(rng, photos)
