"""Wings lifted off their background as optical density, to be restyled and laid on another."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from beelens.core.geometry import Floats, fit_similarity, transform
from beelens.wings.anatomy import OUTLINE, TEMPLATE
from training import raster
from training.raster import Raster
from training.wings import drawing
from training.wings.data import LabelledWing
from training.wings.drawing import FRAME

# About 4 MB each.
CACHED_WINGS = 128


@dataclass(frozen=True, eq=False)
class Cutout:
    """Three layers in the wing frame that add up to the wing's density."""

    membrane: Raster
    veins: Raster
    texture: Raster
    landmarks: Floats
    drawn: bool = False

    @classmethod
    def separate(cls, density: Raster, landmarks: Floats, drawn: bool = False) -> "Cutout":
        smooth = cv2.medianBlur(density, 5)
        # The median eats thin veins, so they are kept wherever a line is long enough to be one.
        for length, angle in ((15, angle) for angle in np.arange(12) * np.pi / 12):
            line = raster.blank((length, length))
            reach = 7 * np.array([np.cos(angle), np.sin(angle)])
            raster.stroke(line, np.array([7 - reach, 7 + reach]), 1)
            kernel = (line > 150).astype(np.uint8)
            smooth = np.maximum(smooth, cv2.morphologyEx(density, cv2.MORPH_OPEN, kernel))
        membrane = raster.blur(cv2.morphologyEx(smooth, cv2.MORPH_OPEN, raster.disc(27)), 1.5)
        return cls(membrane, smooth - membrane, density - smooth, landmarks, drawn)


@lru_cache(CACHED_WINGS)
def lift(labelled: LabelledWing) -> Cutout:
    picture, landmarks = labelled.load()
    to_frame = fit_similarity(landmarks, TEMPLATE)
    light = cv2.warpAffine(
        np.log(picture.astype(np.float32) + 6),
        to_frame,
        FRAME[::-1],
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    seen = raster.warp(np.ones(picture.shape, np.float32), to_frame, FRAME)
    wing = cv2.dilate(raster.polygon_mask(FRAME, OUTLINE), raster.disc(25))
    paper = (seen > 0.99) & (wing == 0)
    paper &= light > np.median(light[paper]) - 0.3
    weight = raster.blur(paper.astype(np.float32), 40)
    prior = 1e-3 * np.median(light[paper])
    background = (raster.blur(light * paper, 40) + prior) / (weight + 1e-3)
    density = (background - light) * raster.blur(wing, 3) * seen
    cutout = Cutout.separate(density.astype(np.float32), transform(to_frame, landmarks))
    # Give every wing's veins the same strength, so that a restyling means the same for all.
    gain = np.float32(0.85 / np.percentile(cutout.veins[70:210, 200:470], 96))
    return Cutout(
        cutout.membrane, cutout.veins * gain, cutout.texture * gain**0.5, cutout.landmarks
    )


@lru_cache(CACHED_WINGS)
def drawn(seed: int) -> Cutout:
    rng = np.random.default_rng(seed)
    landmarks = drawing.vary(rng, TEMPLATE, 1.5)
    return Cutout.separate(drawing.forewing(rng, landmarks), landmarks, drawn=True)


@lru_cache(CACHED_WINGS)
def hind(seed: int) -> Cutout:
    return Cutout.separate(drawing.hind_wing(np.random.default_rng(seed)), TEMPLATE, drawn=True)


def pick(rng: Generator, wings: list[LabelledWing], drawn_share: float) -> Cutout:
    if rng.random() < drawn_share or not wings:
        return drawn(int(rng.integers(24)))
    return lift(wings[rng.integers(len(wings))])


@lru_cache(1)
def _silhouette() -> Raster:
    return raster.blur(raster.polygon_mask(FRAME, OUTLINE), 1.5)


def restyle(rng: Generator, cutout: Cutout, donor: Cutout | None = None) -> Raster:
    """The wing's density under other lighting and optics. Its landmarks stay where they are.

    A `donor` lends its hairs and dirt, so that a network cannot know a wing by them.
    """
    veins = cutout.veins
    style = rng.random()
    if style < 0.3:
        thinner = cv2.erode(veins, raster.disc(3))
        veins = cv2.addWeighted(veins, (mix := rng.uniform(0, 0.7)), thinner, 1.2 - mix, 0)
    elif style < 0.45:
        thicker = cv2.dilate(veins, raster.disc(3))
        veins = cv2.addWeighted(veins, (mix := rng.uniform(0, 0.7)), thicker, 1 - mix, 0)
    elif style < 0.6:
        # Veins are tubes, and a sharp lens shows them as two walls.
        core = cv2.erode(veins, raster.disc(int(rng.choice([3, 3, 5]))))
        veins = cv2.addWeighted(veins, 1, core, -rng.uniform(0.3, 0.9), 0)
    if rng.random() < 0.4:
        veins = np.minimum(veins, np.float32(rng.uniform(0.5, 1.3)))
    if rng.random() < 0.25:
        # A highlight or shadow beside each vein, from a lamp at one side.
        shift = np.column_stack([np.eye(2), rng.normal(0, 3.5, 2)])
        veins = cv2.addWeighted(veins, 1, raster.warp(veins, shift, FRAME), rng.normal(0, 0.13), 0)
    veins = veins * cv2.exp(raster.clouds(rng, FRAME, rng.uniform(40, 200)) * np.float32(0.25))
    tint = (
        rng.uniform(0.2, 1.6) * cutout.membrane + np.float32(rng.exponential(0.07)) * _silhouette()
    )
    if rng.random() < 0.35:
        # Glints and stains on the membrane.
        spots = raster.clouds(rng, FRAME, raster.log_uniform(rng, 2.5, 14))
        spots = np.maximum(
            spots + raster.clouds(rng, FRAME, 90) - np.float32(rng.uniform(1, 2.6)), 0
        )
        tint += np.minimum(spots, 1.2) * _silhouette() * np.float32(rng.uniform(-0.5, 1.2))
    layers = cv2.addWeighted(veins, 1, cutout.texture, rng.uniform(0, 0.6 if donor else 1.3), 0)
    if donor:
        shift = np.column_stack([np.eye(2), rng.normal(0, 25, 2).round()])
        borrowed = raster.warp(donor.texture, shift, FRAME) * _silhouette()
        layers = cv2.addWeighted(layers, 1, borrowed, rng.uniform(0.3, 1.6), 0)
    return np.asarray(cv2.addWeighted(layers, raster.log_uniform(rng, 0.35, 1.6), tint, 1, 0))


def cut(rng: Generator, x: float) -> Floats:
    """The polygon of the wing frame that remains when the base is cut or torn off near `x`."""
    y = np.linspace(-10, FRAME[0] + 10, 16)
    edge = x + rng.normal(0, 0.35) * (y - 110) + rng.normal(0, rng.choice([0.5, 10]), len(y))
    return np.vstack([[-500, y[0]], np.column_stack([edge, y]), [-500, y[-1]]])
