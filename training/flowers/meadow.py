"""A scene before a fixed camera, with wind, moving shadows, clouds, exposure jumps and shake."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from training import raster
from training.flowers.grounds import spread
from training.flowers.sprites import Placed, one_of, paste
from training.flowers.stock import Stock
from training.raster import Raster, Shape, log_uniform

# One swaying plant to this many square pixels, at the most.
PLANT_AREA = 3000
# A bee that changes its pixels by less than this cannot be made out, and counts as hidden.
FAINTEST = 0.055


@dataclass(frozen=True)
class Weather:
    """How much one frame differs from the next. Distances are in pixels."""

    wind: float
    gust_size: float
    sway: float
    shake: float
    # Deviations of logarithms.
    exposure: float
    cloudiness: float

    @classmethod
    def any(cls, rng: Generator) -> "Weather":
        calm = 0.15 if rng.random() < 0.25 else 1
        return cls(
            wind=calm * log_uniform(rng, 0.3, 5),
            gust_size=log_uniform(rng, 18, 150),
            sway=log_uniform(rng, 0.4, 9),
            shake=calm * log_uniform(rng, 0.1, 4),
            exposure=calm * log_uniform(rng, 0.02, 0.35),
            cloudiness=calm * rng.random() ** 2,
        )


@dataclass(frozen=True)
class Shown:
    """Where a bee came out in a frame, and the share of its body that is not hidden."""

    x: float
    y: float
    visible: float


def _ground(rng: Generator, stock: Stock, shape: Shape) -> Raster:
    if stock.photos and rng.random() < 0.45:
        return spread(rng, one_of(rng, stock.photos), shape, log_uniform(rng, 0.3, 1.6))
    return spread(rng, one_of(rng, stock.grounds), shape, log_uniform(rng, 0.6, 1.6))


def _plant(rng: Generator, stock: Stock, shape: Shape) -> Placed:
    sprites, low, high = one_of(
        rng,
        [(stock.flowers, 22, 100)] * 3
        + [(stock.leaves, 12, 80), (stock.leaves, 12, 40), (stock.scraps, 12, 50)]
        + [(stock.grasses, 50, 130)],
    )
    x, y, angle = rng.uniform(0, (shape[1], shape[0], 2 * np.pi)).tolist()
    light = log_uniform(rng, 0.5, 1.25)
    length, stretch = log_uniform(rng, low, high), rng.uniform(0.6, 1.1)
    return Placed(one_of(rng, sprites), x, y, length, angle, stretch, (light, light, light))


def _middle(canvas: Raster, bee: Placed) -> Raster:
    left, right = (max(0, int(bee.x + side * 0.4 * bee.size[0])) for side in (-1, 1))
    top, bottom = (max(0, int(bee.y + side * 0.4 * bee.size[1])) for side in (-1, 1))
    return canvas[top:bottom, left:right]


class Meadow:
    def __init__(
        self,
        rng: Generator,
        stock: Stock,
        shape: Shape,
        weather: Weather,
        ground: Raster | None = None,
    ) -> None:
        """On a `ground` of RGB bytes that is given, nothing is planted."""
        self.shape, self.weather = shape, weather
        bare = ground is not None
        ground = _ground(rng, stock, shape) if ground is None else ground
        self.ground = raster.coverage(cv2.merge([ground, raster.blank(shape)]))
        if not bare:
            self.ground *= np.float32(max(1, min(2.5, rng.uniform(0.12, 0.4) / self.ground.mean())))
            self.ground = self.ground.clip(0, 1)
        count = 0 if bare else rng.integers(1, shape[0] * shape[1] // PLANT_AREA + 2)
        plants = [_plant(rng, stock, shape) for _ in range(count)]
        # Bees walk on the low plants, and under the high ones.
        self.low, self.high = plants[count // 3 :], plants[: count // 3]
        self.canopy: Raster | None = None
        if not bare and rng.random() < 0.25:
            # Foliage with dark gaps, which open and close in the wind.
            grey = raster.blur(self.ground[..., 1], 1)
            alpha = cv2.merge([((grey - np.quantile(grey[::4, ::4], 0.3)) * 25).clip(0, 1)] * 4)
            self.canopy = (self.ground * alpha).astype(np.float32)
            self.canopy[..., 3] = alpha[..., 0]
            self.ground = self.ground[::-1] * np.float32(rng.uniform(0.1, 0.5))
        self.sun = rng.normal(0, 1, 2)
        self.shadow_depth = rng.uniform(0.2, 0.75) * (rng.random() < 0.75)
        dapples = raster.clouds(rng, shape, log_uniform(rng, 10, 90))
        dapples = dapples + 0.3 * raster.clouds(rng, shape, 8) - rng.uniform(-0.5, 1.5)
        self.shade = (dapples * log_uniform(rng, 1, 8)).clip(0, 1) * (rng.random() < 0.6)
        # The camera exposes for the shade that it sees.
        self.gain = rng.uniform(0.75, 1.1) / (1 - self.shadow_depth * float(self.shade.mean()))
        self.grid = np.mgrid[: shape[0], : shape[1]][::-1].transpose(1, 2, 0).astype(np.float32)

    def _lay(self, canvas: Raster, thing: Placed, height: float, sun: float, bee: bool) -> None:
        if height and self.shadow_depth * sun > 0.1:
            x, y = (self.sun * height * thing.length + (thing.x, thing.y)).tolist()
            depth = self.shadow_depth * sun
            paste(
                canvas, replace(thing, x=x, y=y, tint=(0, 0, 0), opacity=depth, blur=min(2, height))
            )
        paste(canvas, thing, bee)

    def _sway(self, rng: Generator, canvas: Raster, plants: Sequence[Placed], sun: float) -> None:
        moves = (rng.standard_t(4, (len(plants), 3)) * self.weather.sway * 0.6).tolist()
        for index, (plant, (x, y, turn)) in enumerate(zip(plants, moves, strict=True)):
            angle = plant.angle + turn / plant.length
            moved = replace(plant, x=plant.x + x, y=plant.y + y, angle=angle)
            self._lay(canvas, moved, 0.2 * (index % 3 == 0), sun, False)

    def _light(self, rng: Generator, canvas: Raster, sun: float) -> Raster:
        weather = self.weather
        drift = np.column_stack([np.eye(2), rng.normal(0, 1.5 * weather.sway, 2)])
        shade = cv2.warpAffine(self.shade, drift, self.shape[::-1], borderMode=cv2.BORDER_REFLECT)
        shade = shade * np.float32(self.shadow_depth * sun)
        shade += raster.clouds(rng, self.shape, 120) * np.float32(0.2 * weather.cloudiness)
        # Shade is lit by the sky, and so is blue.
        canvas *= cv2.merge([1 - shade, 1 - 0.95 * shade, 1 - 0.82 * shade, np.ones_like(shade)])
        gains = 255 * self.gain * np.exp(weather.exposure * (rng.normal() + rng.normal(0, 0.2, 3)))
        # Under a cloud, the picture's own shadows fill in.
        flat = 0.35 * (1 - sun)
        mixer = np.column_stack([np.diag(gains) * (1 - flat), np.zeros(3), gains * flat * 0.4])
        return cv2.convertScaleAbs(cv2.transform(canvas, mixer))

    def frame(
        self,
        rng: Generator,
        bees: Sequence[tuple[Placed, float]] = (),
        litter: Sequence[tuple[Placed, float]] = (),
    ) -> tuple[Raster, list[Shown]]:
        """RGB bytes, and where each bee and then each piece of litter is.

        Each comes with its height over the ground, in its own lengths.
        """
        weather, canvas = self.weather, self.ground.copy()
        sun = 1 - rng.random() * (rng.random() < weather.cloudiness)
        if self.canopy is not None:
            drift = np.column_stack([np.eye(2), rng.normal(0, 0.5 * weather.sway, 2)])
            canopy = raster.warp(self.canopy, drift, self.shape)
            canvas = canvas * cv2.merge([1 - canopy[..., 3]] * 4) + canopy
            canvas[..., 3] = 0
        self._sway(rng, canvas, self.low, sun)
        for thing, height in litter:
            self._lay(canvas, thing, height, sun, False)
        without = [_middle(canvas, bee).copy() for bee, _ in bees]
        for bee, height in bees:
            self._lay(canvas, bee, height, sun, True)
        for (bee, _), before in zip(bees, without, strict=True):
            after = _middle(canvas, bee)
            if after.size and abs(after - before)[..., :3].mean() < FAINTEST:
                after[..., 3] *= 0.1
        self._sway(rng, canvas, self.high, sun)
        gusts = cv2.merge([raster.clouds(rng, self.shape, weather.gust_size) for _ in range(2)])
        strength = min(weather.wind, weather.gust_size / 8) * rng.uniform(0.3, 1.3)
        flow = cv2.transform(gusts, np.c_[np.eye(2) * strength, rng.normal(0, weather.shake, 2)])
        shown = [self._shown(canvas, flow, thing) for thing, _ in (*bees, *litter)]
        lit = self._light(rng, canvas, sun)
        moved = cv2.remap(lit, self.grid + flow, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return moved, shown

    def _shown(self, canvas: Raster, flow: Raster, bee: Placed) -> Shown:
        height, width = self.shape
        dx, dy = flow[min(max(int(bee.y), 0), height - 1), min(max(int(bee.x), 0), width - 1)]
        seen = 0.0
        for along in (-0.36, -0.18, 0, 0.18, 0.36):
            x = bee.x + along * bee.length * math.cos(bee.angle)
            y = bee.y + along * bee.length * math.sin(bee.angle)
            if max(0, dx) <= x < width + min(0, dx) and max(0, dy) <= y < height + min(0, dy):
                seen += min(1, 1.3 * float(canvas[int(y), int(x), 3])) / 5
        return Shown(bee.x - float(dx), bee.y - float(dy), seen)
