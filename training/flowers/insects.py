"""Bees as sprites: real cut-outs in many colourings, and drawn honey bees and bumblebees."""

import cv2
import numpy as np
from numpy.random import Generator

from training import raster
from training.flowers.sprites import LENGTH, SIDE, Colour, Sprite, empty, lay, pick, vary
from training.raster import Raster

SHAPE = (SIDE, SIDE)
# In body lengths from the middle. The head is toward +x.
_Y, _X = (np.mgrid[:SIDE, :SIDE].astype(np.float32) - (SIDE - 1) / 2) / LENGTH
BLACK: Colour = (0.09, 0.08, 0.085)
YELLOW, WHITE, RUST = (0.85, 0.68, 0.15), (0.85, 0.83, 0.75), (0.75, 0.35, 0.1)
THORAXES = ((0.3, 0.23, 0.15), (0.45, 0.33, 0.16), (0.2, 0.17, 0.15), (0.4, 0.36, 0.3))
BANDS = ((0.6, 0.57, 0.5), (0.45, 0.43, 0.42), (0.7, 0.45, 0.15), (0.5, 0.4, 0.25), YELLOW)


def level(cutout: Raster) -> tuple[Raster, float] | None:
    """A cut-out's RGBA bytes as a sprite's pixels, and its width. None if it is no one body."""
    mask = cutout[..., 3]
    body = cv2.morphologyEx(mask, cv2.MORPH_OPEN, raster.disc(7))
    points = np.argwhere(body)[:, ::-1].astype(float)
    if len(points) < 300 or cv2.connectedComponents(body)[0] != 2:
        return None
    axes = np.linalg.eigh(np.cov(points.T))[1].T[::-1]
    along = points @ axes.T
    low, high = along.min(0), along.max(0)
    width, colours = float(0.9 * (high - low)[1] / (high - low)[0]), cutout[body > 0, :3] / 255
    # Round, plain and green cut-outs were scraps of a bee, or of what it sat on.
    green = (colours[:, 1] > 1.1 * colours[:, 0]).mean()
    if not 0.22 < width < 0.62 or colours[:, 1].std() < 0.2 * colours[:, 1].mean() or green > 0.4:
        return None
    scale = LENGTH / (high - low)[0]
    affine = np.column_stack([axes * scale, (SIDE - 1) / 2 - scale * (low + high) / 2])
    # The mask's rim holds the colour of whatever the bee sat on.
    alpha = raster.blur(raster.coverage(cv2.erode(mask, raster.disc(3))), 0.7)[..., None]
    # Entrance cameras expose for a bright board, which leaves the bees darker than a meadow's.
    gain = np.float32(np.clip(0.5 / np.quantile(colours[:, 0], 0.9), 1, 2.2))
    pixels = np.dstack([(gain * raster.coverage(cutout[..., :3])).clip(0, 1) * alpha, alpha])
    return raster.warp(pixels, affine, SHAPE), width


def _oval(x: float, y: float, half_length: float, half_width: float, angle: float = 0) -> Raster:
    """Below 1 inside."""
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    along, across = (_X - x) * cos + (_Y - y) * sin, (_Y - y) * cos - (_X - x) * sin
    return np.asarray((along / half_length) ** 2 + (across / half_width) ** 2)


def _inside(oval: Raster, softness: float = 0.2) -> Raster:
    return np.asarray(np.clip((1 - oval) / softness + 0.5, 0, 1))


def _bumblebee_coat(rng: Generator) -> Raster:
    coat = np.ones((SIDE, 3)) * vary(rng, BLACK, 0.15)
    band = pick(rng, (YELLOW, YELLOW, YELLOW, RUST, WHITE))
    for middle, half, chance in ((0.28, 0.05, 0.7), (0.16, 0.13, 0.2), (-0.08, 0.06, 0.6)):
        if rng.random() < chance:
            coat[abs(_X[0] - middle) < half * rng.uniform(0.7, 1.3)] = band
    if rng.random() < 0.85:
        coat[_X[0] < rng.uniform(-0.4, -0.26)] = pick(rng, (WHITE, WHITE, RUST, YELLOW))
    ragged = _X + 0.015 * raster.clouds(rng, SHAPE, 3) + 0.4 * _Y**2
    return np.asarray(coat[np.clip(ragged * LENGTH + SIDE / 2, 0, SIDE - 1).astype(int)])


def _wings(rng: Generator, pixels: Raster) -> None:
    spread = rng.choice([0.1, 0.35, 0.6, 1.2]) * rng.uniform(0.7, 1.3)
    beating = spread > 0.8
    colour = pick(rng, ((0.55, 0.53, 0.5), (0.4, 0.33, 0.25), (0.7, 0.7, 0.78)), 0.08)
    for side in (-1, 1):
        angle = side * (spread + rng.normal(0, 0.08))
        x, y = 0.17 - 0.27 * float(np.cos(angle)), side * 0.07 + 0.27 * float(np.sin(angle))
        wing = _inside(_oval(x, y, 0.27, 0.16 if beating else 0.08, -angle), 0.3 + beating)
        lay(pixels, wing * rng.uniform(0.03, 0.25 if beating else 0.5), colour)
        if rng.random() < 0.3 and not beating:
            glint = np.clip(raster.clouds(rng, SHAPE, 5) + rng.uniform(-0.6, 0.6), 0, 0.9)
            lay(pixels, wing * glint, np.ones(3))


def _legs(rng: Generator, pixels: Raster, width: float) -> None:
    ink, reach = raster.blank(SHAPE), rng.uniform(0.4, 1.1)
    for side in (-1, 1):
        for root, sweep in ((0.45, 0.15), (0.26, 0.12), (0.16, -0.05), (0.08, -0.3)):
            out = side * (width / 2 + 0.12 * reach) * (0.5 if root > 0.4 else 1)
            joints = np.array([(root, 0), (root + sweep / 3, out * 0.8), (root + sweep, out * 1.1)])
            joints[1:] += rng.normal(0, 0.03, (2, 2))
            raster.stroke(ink, joints * LENGTH + SIDE / 2, 1 if root > 0.2 else 2)
    lay(pixels, raster.coverage(ink) * rng.uniform(0.3, 1), vary(rng, BLACK))
    if rng.random() < 0.2:
        for side in (-1, 1):
            load = _inside(_oval(-0.08, side * (width / 2 + 0.03), 0.07, 0.05))
            lay(pixels, load, vary(rng, (0.9, 0.62, 0.12), 0.06))


def drawn_bee(rng: Generator) -> Sprite:
    furry = rng.random() < 0.4
    width = rng.uniform(0.45, 0.62) if furry else rng.uniform(0.32, 0.46)
    fur = raster.clouds(rng, SHAPE, 2.5)
    bend, reach = rng.normal(0, 0.15), rng.uniform(0.24, 0.31)
    abdomen = _oval(reach - 0.5, -0.2 * bend, reach, width / 2, bend)
    thorax = _oval(0.19, 0, rng.uniform(0.16, 0.2), width * rng.uniform(0.43, 0.53))
    head = _oval(0.41, rng.normal(0, 0.015), 0.09, rng.uniform(0.11, 0.15))
    if furry:
        coats = [_bumblebee_coat(rng)] * 2
    else:
        phase = (_X - rng.uniform(0.3, 1.5) * _Y**2) / rng.uniform(0.09, 0.14) + rng.random()
        bands = np.clip((np.cos(2 * np.pi * phase) - rng.uniform(-0.3, 0.7)) * 3, 0, 1)
        bands *= rng.uniform(0.45, 1.1) * np.clip(1 + rng.normal(0, 2) * (_X + 0.2), 0, 1)
        dark = vary(rng, BLACK, 0.1) * rng.uniform(0.8, 2)
        bald = np.clip(thorax + rng.uniform(0.2, 1), 0, 1)[..., None]
        coats = [dark + bands[..., None] * (pick(rng, BANDS, 0.07) - dark)]
        coats.append(dark + bald * (pick(rng, THORAXES, 0.07) - dark))
    pixels = empty()
    _legs(rng, pixels, width)
    shine = rng.uniform(0, 0.1 if furry else 0.35)
    glint = np.exp(-(((_Y - rng.normal(0, 0.06)) / 0.05) ** 2)) * shine * (1 + fur / 2)
    for oval, coat in ((head, vary(rng, BLACK)), (abdomen, coats[0]), (thorax, coats[1])):
        shading = (1.1 - rng.uniform(0, 0.5) * oval.clip(0, 1)) * (1 + 0.12 * fur)
        outline = _inside(oval + fur * (0.15 if furry else 0.04), 0.5 if furry else 0.25)
        lay(pixels, outline, coat * shading[..., None] + glint[..., None])
    _wings(rng, pixels)
    return Sprite.of(pixels.clip(0, 1), width * 1.1)


def recoloured(rng: Generator, pixels: Raster, width: float) -> Sprite:
    """A real bee as it is, as a darker or greyer race, or in a bumblebee's fur."""
    alpha = pixels[..., 3:]
    colour = pixels[..., :3] / np.maximum(alpha, 1e-3)
    grey = colour.mean(2, keepdims=True)
    kind = rng.random()
    if kind < 0.2:
        texture = grey / np.average(grey, weights=alpha)
        colour = _bumblebee_coat(rng) * (0.5 + 0.5 * texture)
        fringe = raster.blur(alpha, 2) * (1.6 + 0.5 * raster.clouds(rng, SHAPE, 2.5))
        alpha = fringe.clip(0, 1)[..., None]
    elif kind < 0.7:
        colour = grey + (colour - grey) * rng.uniform(0.2, 1)
        colour = colour.clip(0) ** (gamma := rng.uniform(0.9, 1.7)) * gamma * rng.uniform(0.7, 1.1)
    if rng.random() < 0.15:
        # Washed out by the sun, or dusted with pollen.
        colour = colour.clip(0) ** rng.uniform(0.45, 0.8)
    result = np.dstack([colour.clip(0, 1) * alpha, alpha]).astype(np.float32)
    if rng.random() < 0.2:
        _wings(rng, result)
    return Sprite.of(result, width)
