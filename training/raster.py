"""Small operations on float pictures [h, w] that all synthesis shares."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from beelens.core.geometry import Floats

Raster = NDArray[Any]
Shape = tuple[int, ...]
# OpenCV draws at sub-pixel positions given as fixed-point numbers with this many bits.
_BITS = 4

cv2.setNumThreads(0)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def blur(image: Raster, sigma: float) -> Raster:
    size = 2 * int(np.ceil(2.5 * sigma)) + 1
    return cv2.GaussianBlur(image, (size, size), sigma)


def disc(diameter: int) -> Raster:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter))


def clouds(rng: Generator, shape: Shape, size: float) -> Raster:
    """Smooth noise with a deviation of about 1, and features of `size` pixels."""
    coarse = white(rng, (int(shape[0] / size) + 2, int(shape[1] / size) + 2))
    smooth = cv2.INTER_CUBIC if 3 < size < 40 else cv2.INTER_LINEAR
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=smooth)


@cache
def _noise_store() -> Raster:
    return np.random.default_rng(0).standard_normal(1 << 22, dtype=np.float32)


def white(rng: Generator, shape: Shape) -> Raster:
    """Unit noise, cut from one store since drawing it anew takes longer than all else."""
    store, count = _noise_store(), shape[0] * shape[1]
    if count > len(store):
        return rng.standard_normal(shape[:2], dtype=np.float32)
    start = rng.integers(len(store) - count + 1)
    return store[start : start + count].reshape(shape[:2])


def blank(shape: Shape) -> Raster:
    return np.zeros(shape[:2], np.uint8)


def coverage(ink: Raster) -> Raster:
    """From 0 to 1, for what was drawn on a `blank`."""
    return np.multiply(ink, np.float32(1 / 255), dtype=np.float32)


def _fixed(points: Floats) -> Raster:
    return (points * (1 << _BITS)).round().astype(np.int32)


def stroke(ink: Raster, points: Floats, width: float, strength: float = 1) -> None:
    level = 255 * strength * min(1, width)
    cv2.polylines(ink, [_fixed(points)], False, level, max(1, round(width)), cv2.LINE_AA, _BITS)


def fill(ink: Raster, polygon: Floats, strength: float = 1) -> None:
    cv2.fillPoly(ink, [_fixed(polygon)], 255 * strength, cv2.LINE_AA, _BITS)


def polygon_mask(shape: Shape, polygon: Floats) -> Raster:
    ink = blank(shape)
    fill(ink, polygon)
    return coverage(ink)


def blob(rng: Generator, centre: Floats, radius: float) -> Floats:
    """The corners of a ragged spot."""
    angles = np.linspace(0, 2 * np.pi, 11)[:-1]
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.5, 1.3, 2)
    return np.asarray(centre + radius * ring * rng.uniform(0.7, 1.2, (10, 1)))


def warp(image: Raster, affine: Floats, shape: Shape) -> Raster:
    return cv2.warpAffine(image, affine, (shape[1], shape[0]), flags=cv2.INTER_LINEAR)


def to_bytes(image: Raster) -> NDArray[np.uint8]:
    return np.asarray(cv2.convertScaleAbs(np.maximum(image, 0), alpha=255), dtype=np.uint8)
