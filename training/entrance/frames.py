"""Real pictures at the scale of training, with the places where labels may be missing."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from beelens.entrance.bees import Bees
from training import raster
from training.entrance.data import Photo, in_parallel, typical_length
from training.raster import Raster

LONGEST = 100


def _not_blue(red: Raster, green: Raster, blue: Raster) -> Raster:
    warm = red > 0.75 * blue
    return np.asarray(warm & (warm.mean(0) < 0.45))


def _dark_and_not_green(red: Raster, green: Raster, blue: Raster) -> Raster:
    return np.asarray(
        (red >= green) & (green < 0.72 * np.percentile(green, 80, (1, 2), keepdims=True))
    )


# The sets that leave whole bees unlabelled, and what may be a bee in their frames [n, h, w].
INCOMPLETE = {"blue-ramp": _not_blue, "white-board": _dark_and_not_green}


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


def unlabelled(photos: Sequence[Photo]) -> list[Raster]:
    """Of one camera: patches of a bee's width that have its colour, and no label."""
    if photos[0].camera not in INCOMPLETE:
        return [raster.blank(photo.image.shape) for photo in photos]
    (height, width), scale = photos[0].image.shape[:2], 24 / typical_length(photos)
    size = round(width * scale), round(height * scale)
    small = np.stack([cv2.resize(p.image, size, interpolation=cv2.INTER_AREA) for p in photos])
    suspects = INCOMPLETE[photos[0].camera](*np.moveaxis(small, 3, 0))
    masks = []
    for photo, suspect in zip(photos, suspects.astype(np.uint8) * 255, strict=True):
        for x, y, w, h in photo.bees.box * scale:
            cv2.ellipse(suspect, ((x + w / 2, y + h / 2), (w, h), 0), (0,), -1)
        patches = cv2.dilate(cv2.erode(suspect, raster.disc(7)), raster.disc(11))
        masks.append(cv2.resize(patches, photo.image.shape[1::-1]))
    return masks


def levels(photos: Sequence[Photo], each_its_scale: bool = False) -> list[list[Level]]:
    """For each of a camera's photos, ever smaller versions, down to bees of about 22 px."""
    length, masks = typical_length(photos), unlabelled(photos)

    def pyramid(index: int) -> list[Level]:
        photo = photos[index]
        own = typical_length([photo]) if each_its_scale else length
        top = Level(cv2.merge([photo.image, masks[index]]), photo.bees, own)
        wanted = [size for size in (LONGEST, 64, 45, 32, 22) if size < 0.85 * own]
        return [top] * (own < 1.3 * LONGEST) + [_shrunk(top, size / own) for size in wanted]

    return in_parallel(pyramid, range(len(photos)))
