"""Invented surfaces without bees: boards, hive walls and ground, with what lies on them."""

import string
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from training import raster
from training.raster import Raster, log_uniform

SIDE = 384
SHAPE = (SIDE, SIDE)


def paint(rng: Generator) -> Raster:
    """White, grey, wood or any other colour, in 0 to 1."""
    kind = rng.random()
    if kind < 0.35:
        colour = rng.uniform(0.65, 1) + rng.normal(0, 0.025, 3)
    elif kind < 0.5:
        colour = rng.uniform(0.2, 0.65) + rng.normal(0, 0.02, 3)
    elif kind < 0.75:
        colour = rng.uniform(0.3, 0.95) * (1 - rng.uniform(0.15, 0.7) * np.array([0, 0.42, 1]))
    else:
        colour = rng.uniform(0.05, 0.95, 3)
    return np.asarray(colour.clip(0, 1), np.float32)


def _dirt(rng: Generator) -> Raster:
    shade = rng.uniform(0.02, 0.55) * (1 - rng.uniform(0, 0.9) * np.array([0, 0.4, 1]))
    return np.asarray(shade, np.float32)


def cover(image: Raster, colour: Raster, alpha: Raster) -> Raster:
    return np.asarray(image + (colour - image) * alpha[..., None], np.float32)


def _grain(rng: Generator, across: float, stretch: float) -> Raster:
    coarse = raster.white(rng, (int(SIDE / across) + 2, int(SIDE / across / stretch) + 2))
    return cv2.resize(coarse, SHAPE, interpolation=cv2.INTER_CUBIC)


def _rough(rng: Generator, size: float) -> Raster:
    return sum(raster.clouds(rng, SHAPE, size / 2.2**i) * 0.6**i for i in range(3)) / 1.1  # type: ignore[return-value]


def _stains(rng: Generator, image: Raster) -> Raster:
    level = (_rough(rng, log_uniform(rng, 10, 120)) - rng.uniform(0.3, 1.8)) * rng.uniform(0.5, 6)
    colour = _dirt(rng) if rng.random() < 0.7 else paint(rng)
    return cover(image, colour, level.clip(0, rng.uniform(0.3, 1)))


def _specks(rng: Generator, image: Raster) -> Raster:
    density = raster.clouds(rng, SHAPE, 110) * 0.5 - rng.uniform(1.2, 2.6)
    level = raster.clouds(rng, SHAPE, rng.uniform(1, 3.6)) + density
    return cover(image, _dirt(rng) * 0.5, (level * 1.5).clip(0, 1))


def _lines(rng: Generator, image: Raster) -> Raster:
    """Ribs, planks and mesh."""
    period, width = log_uniform(rng, 4, 110), rng.uniform(1, 5)
    wave = ((np.arange(SIDE) % period) < min(width, period / 2)).astype(np.float32)
    grid = np.maximum(wave[:, None], wave * (rng.random() < 0.3))
    if rng.random() < 0.5:
        grid = grid * (raster.clouds(rng, SHAPE, 150) > 0)
    return cover(image, _dirt(rng), raster.blur(grid, 0.7) * rng.uniform(0.2, 0.9))


def _letters(rng: Generator, image: Raster) -> Raster:
    ink, size = raster.blank(SHAPE), log_uniform(rng, 0.5, 4)
    for _ in range(rng.integers(1, 4)):
        text = "".join(rng.choice(list(string.ascii_uppercase + string.digits + " -:"), 12))
        place = int(rng.integers(-60, 150)), int(rng.integers(30, SIDE))
        cv2.putText(ink, text, place, int(rng.integers(5)), size, 255, 2, cv2.LINE_AA)
    ink = cv2.dilate(ink, raster.disc(1 + int(size * rng.uniform(0, 3))))
    colour = paint(rng) * rng.uniform(0.1, 1)
    return cover(image, colour, raster.blur(raster.coverage(ink), rng.uniform(0.5, 1.5)))


def _debris(rng: Generator, image: Raster) -> Raster:
    """Wax, propolis, leaves and twigs, up to a bee's size."""
    ink = raster.blank(SHAPE)
    for centre in rng.uniform(0, SIDE, (rng.integers(4, 40), 2)):
        if rng.random() < 0.75:
            raster.fill(ink, raster.blob(rng, centre, log_uniform(rng, 1.2, 13)))
        else:
            raster.stroke(ink, centre + rng.normal(0, 7, (4, 2)).cumsum(0), rng.uniform(0.7, 3))
    colour = _dirt(rng) * (1 + 0.35 * raster.clouds(rng, SHAPE, rng.uniform(3.1, 12)))[..., None]
    return cover(image, colour, raster.blur(raster.coverage(ink), 0.6))


def _fittings(rng: Generator, image: Raster) -> Raster:
    """Screws, holes and knots."""
    image = image.copy()
    for _ in range(rng.integers(2, 9)):
        (x, y), radius = rng.integers(0, SIDE, 2).tolist(), rng.uniform(4, 19)
        angle, squash = rng.uniform(0, 180), rng.uniform(0.5, 1)
        for shrink in (1, 0.85, 0.55)[: rng.integers(1, 4)]:
            colour = _dirt(rng) if rng.random() < 0.6 else paint(rng)
            axes = round(radius * shrink), round(radius * shrink * squash)
            cv2.ellipse(image, (x, y), axes, angle, 0, 360, colour.tolist(), -1)
        for turn in (0, 90)[: rng.integers(3)]:
            axes = round(radius * 0.65), round(radius * 0.12)
            cv2.ellipse(image, (x, y), axes, angle + turn, 0, 360, (0.05, 0.04, 0.03), -1)
    return raster.blur(image, 0.6)


def _dents(rng: Generator, image: Raster) -> Raster:
    """Dark ovals and smears of up to a bee's size."""
    ink = raster.blank(SHAPE)
    for x, y, angle in (rng.random((rng.integers(4, 22), 3)) * (SIDE, SIDE, 180)).tolist():
        length = rng.uniform(14, 50)
        shape = (x, y), (length, length * rng.uniform(0.12, 0.6)), angle
        cv2.ellipse(ink, shape, (rng.uniform(100, 255),), -1)
    ragged = raster.blur(raster.coverage(ink), rng.uniform(0.7, 3)) * (1 + 0.25 * _rough(rng, 10))
    return cover(image, _dirt(rng) * 0.4, ragged.clip(0, 0.9))


def _guard(rng: Generator, image: Raster) -> Raster:
    """An entrance guard: a strip of metal or plastic, with rows of holes or arches."""
    strip, holes = raster.blank(SHAPE), raster.blank(SHAPE)
    radius, rows, top = rng.uniform(5, 17), int(rng.integers(1, 4)), rng.uniform(90, 200)
    tall = radius * (1 if rng.random() < 0.6 else rng.uniform(1.3, 2.8))
    pitch, step = radius * rng.uniform(2.4, 3.6), tall * rng.uniform(2.2, 2.8)
    strip[int(top - step) : int(top + step * (rows - rng.choice([0, 0.9])))] = 255
    for row in range(rows):
        for x in np.arange(row % 2 * pitch / 2, SIDE, pitch).tolist():
            shape = (x, top + row * step), (2 * radius, 2 * tall), 0
            cv2.ellipse(holes, shape, (255,), -1, cv2.LINE_AA)
    image = cover(image, paint(rng) * (1 + 0.1 * _rough(rng, 60))[..., None], strip / 255)
    inside = _dirt(rng) * rng.uniform(0.1, 0.7) * (1 + 0.5 * _rough(rng, 20))[..., None]
    return cover(image, inside, raster.blur(raster.coverage(holes), 0.7))


def _peeling(rng: Generator, image: Raster) -> Raster:
    """Flakes of paint have come off along the grain, and their edges cast shadows."""
    level = _grain(rng, log_uniform(rng, 4, 22), rng.uniform(1.5, 5)) + 0.4 * _rough(rng, 12)
    bare = ((level - rng.uniform(0.3, 1.5)) * 12).clip(0, 1)
    wood = (_dirt(rng) + 0.05) * (1 + 0.3 * _grain(rng, 2, 12))[..., None]
    rim = (bare - np.roll(bare, rng.integers(-2, 3, 2), (0, 1))).clip(0, 1)
    return cover(cover(image, wood, bare), np.zeros(3), 0.7 * rim)


_MARKS: list[tuple[Callable[[Generator, Raster], Raster], float]] = [
    (_stains, 0.5),
    (_peeling, 0.2),
    (_lines, 0.25),
    (_guard, 0.2),
    (_dents, 0.25),
    (_letters, 0.25),
    (_specks, 0.5),
    (_fittings, 0.4),
    (_debris, 0.55),
    (_debris, 0.25),
]


def board(rng: Generator, marks: float = 1) -> Raster:
    """[SIDE, SIDE, 3] bytes. `marks` scales the odds of stains, letters, screws and the like."""
    shade = 1 + rng.uniform(0, 0.08) * _rough(rng, 140)
    if rng.random() < 0.55:
        shade += log_uniform(rng, 0.02, 0.18) * _grain(rng, rng.uniform(1.3, 6), rng.uniform(6, 40))
        shade += rng.uniform(0, 0.12) * _grain(rng, rng.uniform(8, 30), 8)
    image = paint(rng) * shade[..., None]
    for mark, odds in _MARKS:
        if rng.random() < odds * marks:
            image = mark(rng, image)
    return raster.to_bytes(image)


def _strewn(rng: Generator, colour: Raster, blades: bool) -> Raster:
    """Gravel or litter, or else grass or straw."""
    image, size = np.zeros((*SHAPE, 3), np.uint8), log_uniform(rng, 3, 16)
    image[:] = colour * 70
    for x, y, angle, grow, light in rng.random((min(2500, int(9e4 / size**2) + 500), 5)).tolist():
        long = size * (0.5 + grow) * (4 if blades else 1)
        axes = round(long), round(size * (0.15 if blades else 0.6))
        tone = colour * (90 + 260 * light) * (1 + 0.2 * (grow - 0.5) * np.array([1, 0, -1]))
        place = int(x * SIDE), int(y * SIDE)
        cv2.ellipse(image, place, (axes[0] + 1, axes[1] + 1), angle * 180, 0, 360, tone * 0.3, -1)
        cv2.ellipse(image, place, axes, angle * 180, 0, 360, tone, -1)
    return image.astype(np.float32) / 255


def ground(rng: Generator) -> Raster:
    """[SIDE, SIDE, 3] bytes of soil, gravel, grass or bark."""
    kind, colour = rng.integers(4), _dirt(rng) * 1.2 + np.float32(0.08)
    if kind == 0:
        image = colour * np.exp(0.45 * _rough(rng, log_uniform(rng, 6, 50)))[..., None]
    elif kind == 1:
        cracks = _grain(rng, rng.uniform(8, 30), rng.uniform(1, 4)) + 0.3 * _rough(rng, 9)
        shade = np.abs(cracks * 4).clip(0.15, 1) * np.exp(0.25 * _rough(rng, 14))
        image = (colour + rng.uniform(0, 0.2)) * shade[..., None]
    else:
        green = kind == 3 and rng.random() < 0.6
        image = _strewn(rng, np.array([0.3, 0.42, 0.14]) if green else colour, kind == 3)
    image = _stains(rng, image) if rng.random() < 0.5 else image
    return raster.to_bytes(raster.blur(image.astype(np.float32), log_uniform(rng, 0.5, 2)))
