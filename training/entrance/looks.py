"""Gives a cut-out bee another look: race, light, wings, legs and pollen loads."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from training import raster
from training.entrance.cutting import ACROSS, ALONG, LENGTH, MIDDLE, SIDE, Sprite
from training.raster import Raster, log_uniform

_POLLEN = np.array([[1, 0.8, 0.15], [1, 0.55, 0.1], [0.95, 0.9, 0.6], [0.85, 0.65, 0.25]])

# Antenna and legs: root along the body, angle from the head, length, and width in pixels.
_LIMBS = [(0.48, 0.6, 0.22, 1), (0.28, 1, 0.33, 1.6), (0.16, 1.7, 0.42, 2), (0.06, 2.4, 0.55, 2.5)]


def _ellipse(centre: Raster, axes: tuple[float, float], angle: float) -> Raster:
    """In body lengths from the bee's middle, and radians."""
    ink, place = raster.blank((SIDE, SIDE)), (MIDDLE + centre * LENGTH).tolist()
    size = 2 * axes[0] * LENGTH, 2 * axes[1] * LENGTH
    cv2.ellipse(ink, (place, size, np.degrees(angle)), (255,), -1, cv2.LINE_AA)
    return raster.coverage(ink)


def over(top: Raster, top_alpha: Raster, below: Raster, alpha: Raster) -> tuple[Raster, Raster]:
    both = top_alpha + alpha * (1 - top_alpha)
    share = (top_alpha / np.maximum(both, 1e-3))[..., None]
    return top * share + below * (1 - share), both


def legs(rng: Generator) -> Raster:
    """Cutting loses most legs and antennae. A bee on its side has them all on one flank."""
    ink, flank = raster.blank((SIDE, SIDE)), rng.choice([-1, 1]) * (rng.random() < 0.25)
    for root, heading, reach, width in _LIMBS:
        for side in (flank or -1, flank or 1):
            angles = side * (heading + rng.normal(0, 0.35, 3).cumsum())
            steps = np.column_stack([np.cos(angles), np.sin(angles)]) * reach / 3
            joints = np.vstack([[root, side * 0.06], steps * rng.uniform(0.6, 1.2)]).cumsum(0)
            raster.stroke(ink, MIDDLE + joints * LENGTH, 1)
            raster.stroke(ink, MIDDLE + joints[:3] * LENGTH, width * rng.uniform(0.6, 1.1))
    return raster.blur(raster.coverage(ink), 0.6) * rng.uniform(0.6, 1)


def _tone(rng: Generator, colour: Raster, alpha: Raster) -> Raster:
    grey = colour.mean(2, keepdims=True)
    level = float(grey[alpha > 0.9].mean()) + 0.01
    # From black bees to yellow ones, and from haze to hard sun.
    colour = grey + (colour - grey) * log_uniform(rng, 0.3, 1.7)
    colour = (colour.clip(0) / level) ** np.float32(log_uniform(rng, 0.75, 1.9))
    colour *= log_uniform(rng, 0.12, 0.42) / colour[alpha > 0.9].mean()
    colour[..., 1] += (colour[..., 0] - colour[..., 1]) * rng.uniform(0, 0.45)
    colour += (colour - raster.blur(colour, 1.5)) * rng.uniform(0, 1.3)
    if rng.random() < 0.35:
        glints = raster.clouds(rng, (SIDE, SIDE), rng.uniform(3.1, 9)) - rng.uniform(0.9, 1.6)
        colour += (glints.clip(0, 1) * rng.uniform(0.2, 0.8))[..., None]
    side_light = 1 + np.linspace(-1, 1, SIDE, dtype=np.float32) * rng.uniform(-2.2, 2.2)
    return np.asarray(colour * side_light.clip(0.3, 1.7)[:, None, None])


def _darken(rng: Generator, colour: Raster, alpha: Raster) -> Raster:
    """The dark and grey races: a black or brown coat with pale bands, or a mere silhouette."""
    grey = colour.mean(2, keepdims=True)
    grey = (grey / (grey[alpha > 0.9].mean() + 0.01)).clip(0, 3) ** rng.uniform(0.5, 1.5)
    tint = 1 - rng.uniform(-0.1, 0.45) * np.array([0, 0.45, 1])
    if rng.random() < 0.25:
        return np.asarray(grey * tint * rng.uniform(0.02, 0.07))
    wave = np.sin((ALONG + ACROSS**2) * rng.uniform(55, 72) + rng.uniform(0, 6))
    bands = (2 * wave - rng.uniform(0.2, 1.2)).clip(0, 1) * (ALONG < 0) * (ALONG > -0.42)
    fur = np.exp(-((np.hypot(ALONG - 0.2, ACROSS) / 0.15) ** 4)) * rng.uniform(0, 0.15)
    pale = (bands * rng.uniform(0, 0.2) + fur)[..., None] * np.array([1, 0.95, 0.85])
    return np.asarray(grey * tint * log_uniform(rng, 0.08, 0.28) + pale * grey**0.5)


def _wings(rng: Generator, spread: float) -> Raster:
    """Their opacity, at that angle in radians from the body."""
    both = []
    for side in (-1, 1):
        angle = np.pi - side * (spread + rng.normal(0, 0.1))
        place = [0.16, side * 0.08] + 0.32 * np.array([np.cos(angle), np.sin(angle)])
        wing = _ellipse(place, (0.3, rng.uniform(0.07, 0.12)), angle)
        both.append(raster.blur(wing, log_uniform(rng, 0.5, 3)) * rng.uniform(0.12, 0.6))
    return np.asarray(np.maximum(*both))


def in_flight(rng: Generator, sprite: Sprite) -> Sprite:
    """The outline of a bee with her wings out, for her shadow."""
    alpha = np.maximum(sprite.image[..., 3], raster.to_bytes(_wings(rng, rng.uniform(0.9, 1.7))))
    return replace(sprite, image=np.dstack([sprite.image[..., :3], alpha]))


def restyle(rng: Generator, sprite: Sprite) -> Sprite:
    pixels = sprite.image.astype(np.float32) / 255
    colour, alpha, pollen = pixels[..., :3], pixels[..., 3] ** rng.uniform(0.6, 1.2), sprite.pollen
    if rng.random() < 0.65:
        dark = rng.uniform(0.03, 0.2) * np.array([1, 0.8, 0.65], np.float32)
        colour, alpha = over(colour, alpha, dark, legs(rng))
    if pollen != 1 and rng.random() < 0.35:
        colour = _darken(rng, colour, alpha)
    elif rng.random() < 0.7:
        colour = _tone(rng, colour, alpha)
    if pollen != 1 and sprite.drone != 1 and rng.random() < 0.1:
        pollen, load = 1, _POLLEN[rng.integers(len(_POLLEN))] * rng.uniform(0.55, 1)
        size, back = rng.uniform(0.05, 0.1), rng.uniform(-0.27, -0.08)
        for side in (-1, 1):
            place = np.array([back + rng.normal(0, 0.03), side * rng.uniform(0.19, 0.25)])
            basket = _ellipse(place, (size, size * 0.7), rng.normal(0, 0.4))
            shaded = load * (0.55 + 0.45 * raster.blur(basket, 2))[..., None]
            colour, alpha = over(colour, alpha * (1 - 0.6 * basket), shaded, basket)
    if rng.random() < 0.35:
        sheen = rng.uniform(0.3, 1) * np.array([1, 0.95, 0.86])
        colour, alpha = over(sheen, _wings(rng, rng.uniform(0.1, 1.4)), colour, alpha)
    return replace(sprite, image=raster.to_bytes(np.dstack([colour, alpha])), pollen=pollen)
