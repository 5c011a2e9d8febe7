"""Small pictures with transparency, and how they are laid on a canvas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from training import raster
from training.raster import Raster

T = TypeVar("T")
SIDE = 96
# What a sprite shows lies along x, in the middle, and is this long.
LENGTH = 64
Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Sprite:
    # RGBA in 0 to 1, with the colour multiplied by the opacity: at full, half and quarter size.
    levels: tuple[Raster, ...]
    # Against its length.
    width: float

    @classmethod
    def of(cls, pixels: Raster, width: float = 1) -> "Sprite":
        pixels = pixels.astype(np.float32)
        sizes = [(SIDE >> level,) * 2 for level in range(3)]
        return cls(tuple(cv2.resize(pixels, s, interpolation=cv2.INTER_AREA) for s in sizes), width)


@dataclass(frozen=True)
class Placed:
    sprite: Sprite
    x: float
    y: float
    length: float
    angle: float
    # Of the width. Below 0, the sprite is mirrored.
    stretch: float = 1
    tint: Colour = (1, 1, 1)
    opacity: float = 1
    # In pixels: out of focus, and smeared by its own flight.
    blur: float = 0
    smear: float = 0

    @property
    def size(self) -> tuple[float, float]:
        """Of the upright box around its body."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        width = self.length * self.sprite.width * self.stretch
        return (
            math.hypot(self.length * cos, width * sin),
            math.hypot(self.length * sin, width * cos),
        )


def paste(canvas: Raster, thing: Placed, marked: bool = False) -> None:
    """The canvas's fourth channel keeps how much of the marked things still shows."""
    reach = thing.length * 0.75 + 2 * thing.blur + thing.smear / 2
    left, top = max(0, int(thing.x - reach)), max(0, int(thing.y - reach))
    region = canvas[top : max(0, int(thing.y + reach) + 2), left : max(0, int(thing.x + reach) + 2)]
    if not region.size:
        return
    level = 0 if thing.length > 0.7 * LENGTH else 1 if thing.length > 0.3 * LENGTH else 2
    scale, middle = thing.length / (LENGTH >> level), ((SIDE >> level) - 1) / 2
    a, c = scale * math.cos(thing.angle), scale * math.sin(thing.angle)
    b, d = -c * thing.stretch, a * thing.stretch
    x, y = thing.x - left - (a + b) * middle, thing.y - top - (c + d) * middle
    patch = raster.warp(thing.sprite.levels[level], np.array([[a, b, x], [c, d, y]]), region.shape)
    if thing.blur > 0.3:
        patch = raster.blur(patch, thing.blur)
    if thing.smear >= 2:
        span = int(thing.smear) | 1
        patch = cv2.blur(patch, (span, 1) if abs(a) > abs(c) else (1, span))
    clear = 1 - patch[..., 3] * np.float32(thing.opacity)
    region *= cv2.merge([clear] * 4)
    mixer = np.diag([*thing.tint, marked]) * thing.opacity
    region += cv2.transform(patch, mixer)


def lay(pixels: Raster, mask: Raster, colour: Raster) -> None:
    """Paints on a sprite's pixels. `colour` is one, or one per pixel."""
    mask = mask[..., None]
    pixels *= 1 - mask
    pixels[..., :3] += mask * colour.astype(np.float32)
    pixels[..., 3:] += mask


def empty() -> Raster:
    return np.zeros((SIDE, SIDE, 4), np.float32)


def vary(rng: Generator, colour: Colour, spread: float = 0.12) -> Raster:
    """A colour like this one."""
    return np.asarray(colour * np.exp(rng.normal(0, spread, 3) + rng.normal(0, 1.5 * spread)))


def one_of(rng: Generator, things: Sequence[T]) -> T:
    return things[int(rng.integers(len(things)))]


def pick(rng: Generator, colours: tuple[Colour, ...], spread: float = 0.12) -> Raster:
    return vary(rng, one_of(rng, colours), spread)
