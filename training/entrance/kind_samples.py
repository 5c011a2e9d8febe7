"""Single bees with and without pollen, head up: real ones, cut-out ones, and painted ones."""

import colorsys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import Floats, similarity
from training import raster
from training.entrance import pasting
from training.entrance.data import Photo
from training.entrance.pasting import Placement
from training.entrance.samples import Samples
from training.raster import Raster, log_uniform

SIDE, LENGTH = 64, 42
# Pixels. On a shorter bee, no load could be seen.
SHORTEST = 32
MIDDLE = np.full(2, (SIDE - 1) / 2)
CUT_OUT_SHARE, PAINTED_SHARE, CARRIER_SHARE = 0.2, 0.2, 0.2


@dataclass(frozen=True)
class Portrait:
    # [SIDE, SIDE, 3] bytes.
    image: Raster
    pollen: float
    # Without a labelled heading, the bee lies any way round.
    upright: bool = True


def _portraits(photo: Photo) -> list[Portrait]:
    bees, made = photo.bees, []
    for i in np.flatnonzero(
        np.isfinite(bees.pollen) & (bees.box[:, 2:].max(1, initial=0) > SHORTEST)
    ):
        upright = bool(np.isfinite(heading := bees.heading[i]))
        middle = (bees.head[i] + bees.stinger[i]) / 2 if upright else bees.centre[i]
        turn = -np.radians(heading) if upright else 0
        affine = similarity(2 * LENGTH / bees.length[i], turn, middle, 2 * MIDDLE + 0.5)
        large = cv2.warpAffine(photo.image, affine, (2 * SIDE,) * 2, None, 1, cv2.BORDER_REPLICATE)
        image = cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        made.append(Portrait(image, bees.pollen[i], upright))
    return made


def _with_pellets(rng: Generator, image: Raster, places: Floats) -> Raster:
    """`places` [n, 2] are in bee lengths from the middle. Most pollen is cream to orange."""
    hue, saturation = rng.normal(0.115, 0.025), rng.uniform(0.3, 0.9)
    light = np.percentile(image[16:48, 26:38].max(2), 90) * rng.uniform(1, 1.6)
    colour = np.array(colorsys.hsv_to_rgb(hue % 1, saturation, 1)) * min(250, 25 + light)
    size = np.array([rng.uniform(0.6, 0.85), 1]) * rng.uniform(0.13, 0.24) * LENGTH
    mask = raster.blank((4 * SIDE, 4 * SIDE))
    for place in (MIDDLE + places * LENGTH) * 4:
        cv2.ellipse(mask, (place.tolist(), (4 * size).tolist(), rng.normal(0, 20)), (255,), -1)
    mask = cv2.resize(mask, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    alpha = raster.blur(mask, rng.uniform(0.4, 1.1))[..., None] / 255
    shading = 0.7 + 0.3 * raster.blur(mask, 1.5)[..., None] / 255
    return np.asarray(image + alpha * (colour * shading - image)).astype(np.uint8)


def _painted(rng: Generator, worker: Portrait) -> Portrait:
    """On one hind leg or both, or else lying about, which is no load."""
    if rng.random() < 0.3:
        stray = rng.uniform([0.38, -0.6], [0.55, 0.6]) * [rng.choice([-1, 1]), 1]
        return replace(worker, image=_with_pellets(rng, worker.image, stray[None]))
    legs = rng.normal([0.19, 0.12], [0.025, 0.06]) * [[1, 1], [-1, 1]] + rng.normal(0, 0.02, (2, 2))
    image = _with_pellets(rng, worker.image, legs[: 1 + (rng.random() < 0.6)])
    return replace(worker, image=image, pollen=1)


class KindSamples:
    """Each camera shows pollen equally often, so that a board says nothing of it."""

    def __init__(self, samples: Samples, photos: Sequence[Photo]) -> None:
        self.samples = samples
        self.sprites = [sprite for sprite in samples.sprites if np.isfinite(sprite.pollen)]
        cameras: dict[str, dict[float, list[Portrait]]] = defaultdict(lambda: defaultdict(list))
        for photo in photos:
            for one in _portraits(photo):
                cameras[photo.camera][one.pollen].append(one)
        self.cameras = list(cameras.values())
        sizes = np.sqrt([sum(map(len, camera.values())) for camera in self.cameras])
        self.shares = sizes / sizes.sum()

    def _cut_out(self, rng: Generator) -> Portrait:
        sprite = self.sprites[rng.integers(len(self.sprites))]
        image = self.samples.background(rng, (SIDE, SIDE))
        pasting.paste(image, sprite, Placement(MIDDLE, -np.pi / 2, LENGTH), rng.uniform(0.8, 1.4))
        return Portrait(image, sprite.pollen)

    def _portrait(self, rng: Generator) -> Portrait:
        if self.sprites and rng.random() < CUT_OUT_SHARE:
            return self._cut_out(rng)
        camera = self.cameras[rng.choice(len(self.cameras), p=self.shares)]
        group = camera.get(float(rng.random() < CARRIER_SHARE))
        group = group or max(camera.values(), key=len)
        one = group[rng.integers(len(group))]
        paintable = one.upright and one.pollen == 0
        return _painted(rng, one) if paintable and rng.random() < PAINTED_SHARE else one

    def make(self, rng: Generator) -> tuple[Portrait, Floats]:
        """A bee, and her head and stinger [4] with the errors that the pose network makes."""
        one = self._portrait(rng)
        turn = rng.normal(0, 0.15) if one.upright and rng.random() < 0.9 else rng.uniform(-3, 3)
        half = np.array([np.sin(turn), -np.cos(turn)]) * LENGTH / 2 * log_uniform(rng, 0.8, 1.25)
        ends = MIDDLE + rng.normal(0, 2, 2) + np.array([half, -half])
        return replace(one, image=one.image[:, :: rng.choice([-1, 1])]), ends.ravel()
