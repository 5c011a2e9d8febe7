"""Training samples: frames of a small meadow, each with the background that the core would make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import Floats
from training.flowers.meadow import Meadow, Weather
from training.flowers.sprites import Placed, Sprite, one_of
from training.flowers.stock import Stock
from training.raster import Raster, log_uniform

SIDE = 160
FRAMES_PER_MEADOW = 4
SLOTS = 4
# A slot's kind. Nothing is learned from a bee that barely shows, or is a little out of range.
EMPTY, BEE, UNSURE, LITTER = range(4)
SHORTEST, LONGEST = 14, 50


@dataclass(frozen=True)
class Sample:
    # RGB bytes.
    frame: Raster
    background: Raster
    # [SLOTS, 5]: x, y, width, height and kind.
    things: Floats


def _place(rng: Generator, meadow: Meadow, sprite: Sprite, length: float) -> tuple[Placed, float]:
    x, y = rng.uniform(0, SIDE, 2).tolist()
    flying = rng.random() < 0.35
    if not flying and rng.random() < 0.7:
        plant = one_of(rng, [*meadow.low, *meadow.high])
        x, y = rng.normal((plant.x, plant.y), 0.3 * plant.length).tolist()
    # A bee over dark ground is most often in the same shade.
    row, column = np.clip([y, x], 0, SIDE - 1).astype(int)
    around = float(meadow.ground[max(0, row - 6) : row + 7, max(0, column - 6) : column + 7].mean())
    shaded = rng.random() < (0.4 if around < 0.17 else 0.12)
    light = rng.uniform(0.45, 0.8) if shaded else log_uniform(rng, 0.8, 1.7)
    red, green, blue = light * np.exp(
        rng.normal(0, 0.04, 3)
        + np.array([-0.1, 0, 0.2]) * rng.uniform(-0.5, 1)
        + np.array([-0.05, 0, 0.1]) * shaded
    )
    placed = Placed(
        sprite,
        x,
        y,
        length,
        angle=rng.uniform(0, 2 * np.pi),
        stretch=rng.choice([-1, 1]) * log_uniform(rng, 0.8, 1.3),
        tint=(red, green, blue),
        opacity=rng.uniform(0.85, 1) if rng.random() < 0.3 else 1,
        blur=length * rng.uniform(0, 0.06) * (rng.random() < 0.25),
        smear=length * rng.uniform(0, 0.5) * (flying and rng.random() < 0.35),
    )
    return placed, rng.uniform(0.3, 2.5) if flying else rng.uniform(0, 0.2)


def _background(rng: Generator, meadow: Meadow, sitters: Sequence[tuple[Placed, float]]) -> Raster:
    if rng.random() < 0.2:
        return meadow.frame(rng, sitters)[0]
    # A sitter that shifts leaves a smudge in the median, and one that does not leaves itself.
    restless = rng.random() < 0.6
    a, b, c = (
        meadow.frame(
            rng, [(replace(s, angle=s.angle + restless * rng.normal()), h) for s, h in sitters]
        )[0]
        for _ in range(3)
    )
    return cv2.max(cv2.min(a, b), cv2.min(cv2.max(a, b), c))


def _compressed(rng: Generator, frame: Raster) -> Raster:
    data = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))])[1]
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def _stamp(picture: Raster, style: Floats, number: int) -> None:
    """The clock that a time-lapse camera prints on each frame."""
    (x, y), size = (style[:2] * (80, SIDE - 10) + (0, 10)).astype(int).tolist(), 0.3 + style[2]
    if style[3] < 0.6:
        picture[max(0, y - int(28 * size)) : y + 5] = 0
    ink = (0, 0, 0) if style[3] > 0.9 else (255, 255, 255) if style[4] < 0.7 else (255, 200, 0)
    text = f"1:{number // 100:02}:{number % 100:02}"
    cv2.putText(picture, text, (x, y), 0, size, ink, 1 + int(2 * size * style[5]), cv2.LINE_AA)


def samples(rng: Generator, stock: Stock) -> Iterator[Sample]:
    meadow = Meadow(rng, stock, (SIDE, SIDE), Weather.any(rng))
    typical = (
        log_uniform(rng, 17, 34) if rng.random() < 0.6 else log_uniform(rng, SHORTEST, LONGEST)
    )
    sitters = [_place(rng, meadow, one_of(rng, stock.bees), typical)] * (rng.random() < 0.3)
    background, lossy = _background(rng, meadow, sitters), rng.random() < 0.3
    if rng.random() < 0.03:
        # The camera was knocked, and its background shows something else.
        background = np.roll(background, rng.integers(8, SIDE - 8, 2), (0, 1))
    if clock := rng.random() < 0.03:
        _stamp(background, style := rng.random(6), int(rng.integers(6000)))
    for _ in range(FRAMES_PER_MEADOW):
        count = 0 if clock else rng.choice([0, 1, 1, 2, 3])
        sizes = typical * np.exp(rng.normal(0, 0.13, SLOTS))
        # A part of a far larger bee must not pass for a small one while the scale is sought.
        sizes[0] = rng.uniform(80, 200) if rng.random() < 0.03 else sizes[0]
        bees = [_place(rng, meadow, one_of(rng, stock.bees), size) for size in sizes[:count]]
        if bees and sitters and rng.random() < 0.4:
            sitter, (x, y) = sitters[0][0], rng.normal(0, 0.25 * typical, 2).tolist()
            bees[0] = replace(bees[0][0], x=sitter.x + x, y=sitter.y + y), 0.1
        scrap = one_of(rng, one_of(rng, [stock.leaves, stock.leaves, stock.scraps, stock.flowers]))
        litter = [_place(rng, meadow, scrap, typical * log_uniform(rng, 0.4, 1.4))]
        litter *= rng.random() < 0.5
        # The shadow of a bee that flies outside the picture.
        shadow = replace(_place(rng, meadow, one_of(rng, stock.bees), typical)[0], tint=(0, 0, 0))
        shadow = replace(
            shadow, opacity=rng.uniform(0.25, 0.75), blur=rng.uniform(0, 0.08) * typical
        )
        frame, shown = meadow.frame(rng, bees, litter + [(shadow, 0)] * (rng.random() < 0.25))
        if clock:
            _stamp(frame, style, int(rng.integers(6000)))
        things = np.zeros((SLOTS, 5))
        for slot, (thing, _) in enumerate(bees + litter):
            seen = shown[slot]
            sure = seen.visible >= 0.38 and 0.85 * SHORTEST < thing.length < 1.25 * LONGEST
            kind = LITTER if slot >= len(bees) else BEE if sure else UNSURE
            gone = thing.length >= 80 or (kind == UNSURE and seen.visible < 0.02)
            things[slot] = seen.x, seen.y, *thing.size, EMPTY if gone else kind
        yield Sample(_compressed(rng, frame) if lossy else frame, background, things)
