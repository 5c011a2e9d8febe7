"""Real pictures at the scale of training, with the places where labels may be missing."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from beelens.entrance.bees import Bees
from training import raster
from training.entrance.data import Photo, in_parallel, typical_length
from training.raster import Raster

# Sets that leave whole bees unlabelled.
INCOMPLETE = ("blue-ramp", "white-board")
LONGEST = 90


@dataclass(frozen=True)
class Level:
    # [height, width, 4] bytes: RGB, and 255 where there may be a bee without a label.
    image: Raster
    bees: Bees
    length: float


def _shrunk(level: Level, scale: float) -> Level:
    image = cv2.resize(level.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    affine = np.column_stack([np.eye(2) * scale, np.full(2, (scale - 1) / 2)])
    return Level(image, level.bees.moved(affine), level.length * scale)


def _unlabelled(photos: Sequence[Photo], length: float) -> list[Raster]:
    """Patches of a bee's width that are dark and warm, and not so in most other frames."""
    height, width = photos[0].image.shape[:2]
    size = round(width * 24 / length), round(height * 24 / length)
    small = np.stack([cv2.resize(p.image, size, interpolation=cv2.INTER_AREA) for p in photos])
    light = small[..., 1] / np.percentile(small[..., 1], 70, (1, 2), keepdims=True)
    warm = small[..., 0] > 0.8 * small[..., 2]
    usual, usually_warm = np.percentile(light, 90, 0), warm.mean(0) > 0.85
    suspects = warm & ((light < 0.7 * usual) | (~usually_warm & (light < 1)))
    masks = []
    for photo, suspect in zip(photos, suspects.astype(np.uint8) * 255, strict=True):
        for x, y, w, h in photo.bees.box * 24 / length:
            cv2.ellipse(suspect, ((x + w / 2, y + h / 2), (w, h), 0), (0,), -1)
        patches = cv2.dilate(
            cv2.morphologyEx(suspect, cv2.MORPH_OPEN, raster.disc(5)), raster.disc(5)
        )
        masks.append(cv2.resize(patches, photo.image.shape[1::-1]))
    return masks


def levels(photos: Sequence[Photo], each_its_scale: bool = False) -> list[list[Level]]:
    """For each of a camera's photos, ever smaller versions, down to bees of about 32 px."""
    length, masks = typical_length(photos), [raster.blank(p.image.shape) for p in photos]
    if photos[0].camera in INCOMPLETE:
        masks = _unlabelled(photos, length)

    def pyramid(index: int) -> list[Level]:
        photo = photos[index]
        own = typical_length([photo]) if each_its_scale else length
        top = Level(cv2.merge([photo.image, masks[index]]), photo.bees, own)
        wanted = [size for size in (LONGEST, 64, 45, 32) if size < 0.85 * own]
        return [top] * (own < 1.3 * LONGEST) + [_shrunk(top, size / own) for size in wanted]

    return in_parallel(pyramid, range(len(photos)))
