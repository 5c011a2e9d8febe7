"""Synthesised views of one wing, as the landmark network sees them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from beelens.core.geometry import Floats, compose, inside, invert, similarity, transform
from beelens.wings import measure
from beelens.wings.anatomy import CENTRE, TEMPLATE
from training import raster
from training.raster import Raster
from training.wings import cutouts, damage, drawing, scenery
from training.wings.data import LabelledWing

CANVAS = measure.CANVAS[::-1]
_SIZE = np.array(CANVAS[::-1], float)
# The reach of a moved landmark in lab px: its own junction, and the cells around it.
_BEND_SCALES = (20.0, 80.0)


@dataclass(frozen=True)
class Canvas:
    image: NDArray[np.uint8]
    # [19, 2] in canvas pixels, also where a landmark cannot be seen.
    points: Floats
    visible: NDArray[np.bool_]
    sound: NDArray[np.bool_]
    # People put a sharp junction's landmark off the point where a drawing's lines meet.
    drawn: bool


def _placement(rng: Generator) -> tuple[Floats, float]:
    """From the wing frame to the canvas: as a letterbox or the finder might frame it."""
    zoom = rng.uniform(0.68, 1.08) if rng.random() < 0.75 else rng.uniform(0.42, 0.8)
    angle = np.clip(rng.normal(0, 0.11 / zoom), -0.4, 0.4)
    centre = _SIZE / 2 + rng.normal(0, 1, 2) * (25, 10) / zoom
    centre[0] -= rng.uniform(0, 300) * max(0, 1 - zoom)
    placement = similarity(zoom, angle, CENTRE, centre)
    tilt = np.eye(2) + rng.normal(0, 0.025, (2, 2))
    return compose(placement, np.column_stack([tilt, CENTRE - tilt @ CENTRE])), zoom


def _bend(density: Raster, affine: Floats, natural: Floats, wanted: Floats, zoom: float) -> Raster:
    """Warp to the canvas so that the frame's points `natural` land on the canvas's `wanted`."""
    back = invert(affine)
    sigmas = [scale * zoom for scale in _BEND_SCALES]
    gaps = ((wanted[:, None] - wanted) ** 2).sum(-1)
    kernel = sum(np.exp(-gaps / (2 * sigma**2)) for sigma in sigmas)
    # The ridge is for two landmarks that a tear has pushed together.
    kernel += 1e-4 * np.eye(len(gaps))
    weights = np.tile(np.linalg.solve(kernel, natural - transform(back, wanted)), (2, 1))
    ys, xs = (np.arange(n, dtype=float)[:, None] for n in CANVAS)
    # Gaussians and the affine map both factor into a column times a row.
    down = np.hstack([np.exp(-((ys - wanted[:, 1]) ** 2) / (2 * s**2)) for s in sigmas])
    across = np.hstack([np.exp(-((xs - wanted[:, 0]) ** 2) / (2 * s**2)) for s in sigmas])
    # Denormal numbers would slow the product many times over.
    down[down < 1e-9], across[across < 1e-9] = 0, 0
    maps = [
        np.hstack([down * weight, b * ys + c, np.ones_like(ys)]).astype(np.float32)
        @ np.hstack([across, np.ones_like(xs), a * xs]).astype(np.float32).T
        for weight, (a, b, c) in zip(weights.T, back, strict=True)
    ]
    return cv2.remap(density, maps[0], maps[1], cv2.INTER_LINEAR)


def synthesise(rng: Generator, wings: list[LabelledWing]) -> Canvas:
    cutout = cutouts.pick(rng, wings, drawn_share=0.06)
    donor = cutouts.pick(rng, wings, drawn_share=0.1) if rng.random() < 0.5 else None
    whole = cutouts.restyle(rng, cutout, donor)
    specimen = damage.damaged(rng, whole, cutout.landmarks)
    placement, zoom = _placement(rng)
    shape = cutout.landmarks
    if rng.random() < 0.6:
        typical = shape + rng.random() * (TEMPLATE - shape)
        shape = drawing.vary(rng, typical, rng.uniform(0.3, 1.3))
    points, visible = (
        transform(placement, specimen.landmarks + shape - cutout.landmarks),
        specimen.visible,
    )
    density = _bend(specimen.density, placement, specimen.landmarks, points, zoom)
    if rng.random() < 0.3:
        pose = damage.neighbour(rng)
        density += raster.warp(whole, compose(placement, pose), CANVAS)
        specimen.cover(pose)
    density += scenery.paper(rng, CANVAS, zoom)
    if rng.random() < 0.7:
        density += scenery.clutter(rng, CANVAS, zoom, amount=0.7)
    coarseness = raster.log_uniform(rng, 1.2, 5) * zoom if rng.random() < 0.35 else 1
    image = scenery.photograph(rng, density, coarseness)
    if rng.random() < 0.3:
        # The picture's edge, with the fill that a view puts beyond it.
        low = points.min(0) - rng.uniform(-5, 200, 2) * zoom
        high = points.max(0) + rng.uniform((-90, 10), (250, 200)) * zoom
        picture = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
        picture = transform(similarity(1, rng.normal(0, 0.1), _SIZE / 2, _SIZE / 2), picture)
        outside = raster.polygon_mask(CANVAS, picture) < 0.5
        image[outside] = np.clip(np.median(image[::8, ::8]) + rng.normal(0, 10), 0, 255)
        visible &= inside(picture, points)
    visible &= ((points > 0) & (points < _SIZE - 1)).all(1)
    return Canvas(image, points, visible, specimen.sound, cutout.drawn)
