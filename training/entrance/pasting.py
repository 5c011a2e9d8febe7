"""Puts cut-out bees and their shadows on a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from beelens.core.geometry import Floats, transform
from training import raster
from training.entrance.cutting import ENDS, LENGTH, MIDDLE, Sprite
from training.raster import Raster


@dataclass(frozen=True)
class Placement:
    middle: Floats
    # Radians from the x axis to the head, clockwise in the picture.
    angle: float
    length: float
    # A factor on the width, negative to mirror.
    width: float = 1
    # How far the bee moved during the exposure, in pixels.
    smear: tuple[float, float] = (0, 0)

    @property
    def affine(self) -> Floats:
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        linear = np.array([[cos, -sin * self.width], [sin, cos * self.width]])
        linear *= self.length / LENGTH
        return np.column_stack([linear, self.middle - linear @ MIDDLE])

    @property
    def ends(self) -> Floats:
        """Head and stinger."""
        return transform(self.affine, ENDS)


def _warp(
    image: Raster, layer: Raster, place: Placement
) -> tuple[tuple[slice, slice], Raster] | None:
    """The part of the image that the sprite's layer touches, and the layer there."""
    reach = place.length * max(0.8, 0.6 * abs(place.width)) + max(map(abs, place.smear)) / 2
    x, y = place.middle.tolist()
    left, top = max(0, int(x - reach)), max(0, int(y - reach))
    right, bottom = min(image.shape[1], int(x + reach)), min(image.shape[0], int(y + reach))
    if right <= left or bottom <= top:
        return None
    affine = place.affine
    affine[:, 2] -= left, top
    if place.length < 0.6 * LENGTH:
        layer = cv2.blur(layer, (3, 3))
    warped = raster.warp(layer, affine, (bottom - top, right - left))
    if (side := int(np.hypot(*place.smear)) | 1) > 1:
        kernel = raster.blank((side, side))
        raster.stroke(kernel, side // 2 + np.outer([-0.5, 0.5], place.smear), 1)
        warped = cv2.filter2D(warped, -1, kernel / np.float32(kernel.sum()))
    return (slice(top, bottom), slice(left, right)), warped


def shadow(image: Raster, sprite: Sprite, place: Placement, depth: Floats, softness: float) -> None:
    """`depth` [3] is the share of each colour that a full shadow takes away."""
    if warped := _warp(image, np.ascontiguousarray(sprite.image[..., 3]), place):
        part, alpha = warped
        light = cv2.merge([raster.blur(alpha, softness)] * 3)
        light = cv2.transform(light, np.column_stack([-np.diag(depth), np.full(3, 255)]))
        image[part] = cv2.multiply(image[part], light, scale=1 / 255)


def paste(image: Raster, sprite: Sprite, place: Placement, gain: float = 1) -> None:
    if warped := _warp(image, sprite.image, place):
        part, layer = warped
        alpha = raster.coverage(layer[..., 3])
        colour = cv2.convertScaleAbs(cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), alpha=gain)
        image[part] = cv2.blendLinear(colour, image[part], alpha, 1 - alpha)
