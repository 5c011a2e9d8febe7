"""Bees drawn from nothing, for training, and for pictures that may be published."""

import numpy as np
from numpy.random import Generator

from beelens.entrance.bees import Bees
from training import raster
from training.entrance import looks, pasting
from training.entrance.cutting import ACROSS, ALONG, SIDE, Sprite
from training.entrance.pasting import Placement
from training.raster import Raster

CAMERA = "drawn"


def bee(rng: Generator) -> Sprite:
    amber = np.array([0.75, 0.45, 0.16]) * rng.uniform(0.45, 1)
    dark, fur = np.array([0.09, 0.07, 0.05]), np.array([0.36, 0.27, 0.16]) * rng.uniform(0.6, 1.1)
    stripes = np.sin((ALONG + ACROSS**2) * rng.uniform(58, 72)) - 3 * ALONG - rng.uniform(0.5, 1.2)
    banded = amber + (dark - amber) * (stripes * 2 + 0.5).clip(0, 1)[..., None]
    parts = [(-0.21, 0.32, 0.165, banded), (0.43, 0.1, 0.145, dark), (0.21, 0.16, 0.16, fur)]
    colour, alpha = np.broadcast_to(dark, (SIDE, SIDE, 3)), looks.legs(rng)
    for middle, length, width, coat in parts:
        distance = np.hypot((ALONG - middle) / length, ACROSS / (width * rng.uniform(0.92, 1.08)))
        rounded = 1.1 - 0.45 * distance**2 + 0.1 * raster.clouds(rng, (SIDE, SIDE), 2)
        cover = ((1 - distance) * 10 + 0.5).clip(0, 1)
        colour, alpha = looks.over(coat * rounded[..., None], cover, colour, alpha)
    return Sprite(raster.to_bytes(np.dstack([colour, alpha])), CAMERA, 0, 0)


def board(seed: int, count: int, length: float, shape: tuple[int, int]) -> tuple[Raster, Bees]:
    """A pale board [height, width, 3] with up to `count` bees of that length, well apart."""
    rng = np.random.default_rng(seed)
    grain = 0.78 + 0.02 * raster.clouds(rng, shape, length)
    image = raster.to_bytes(grain[..., None] * np.array([1, 0.96, 0.88], np.float32))
    cells = np.argwhere(np.ones(np.maximum(1, np.array(shape[::-1]) // (1.6 * length)).astype(int)))
    spacing = np.array(shape[::-1]) / (cells.max(0) + 1)
    places = [
        Placement((cell + 0.5 + rng.uniform(-0.1, 0.1, 2)) * spacing, rng.uniform(0, 7), length)
        for cell in rng.permutation(cells)[:count]
    ]
    for place in places:
        sprite = bee(rng)
        pasting.shadow(image, sprite, place, np.full(3, 0.4), length / 12)
        pasting.paste(image, sprite, place)
    return image, Bees.from_ends(np.reshape([place.ends for place in places], (-1, 2, 2)))
