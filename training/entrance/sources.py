"""Gathers what the pose networks learn from."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path

import cv2
import numpy as np

from beelens.entrance.bees import Bees
from training.entrance import cutting, data, drawn, frames
from training.entrance.cutting import Sprite
from training.entrance.data import Photo
from training.entrance.samples import Camera, Samples
from training.raster import Raster

HORNETS = "hornets/close-ups"
# Folders beside the entrance data, where there are any, and their weights beside a camera's 1.
# Each of their pictures has bees of its own size. They add races, side views and surroundings.
MIXED = {"flowers/close-ups": 0.5, "more/on-blossom": 0.2, "more/two-hives": 0.4, HORNETS: 0.25}
UNLABELLED = {"more/hard-shadow": 0.4, "more/flying": 0.25, "unlabelled/hives": 0.5}
UNLABELLED |= {"unlabelled/visitors": 0.1}
SCENERY = {"flowers/backgrounds": 1, "unlabelled/surfaces": 5}
SCENERY_SIDE = 640


def beside(folder: Path, name: str) -> Path:
    return folder.resolve().parent / name


def mixed(folder: Path) -> list[Photo]:
    found = (name for name in MIXED if beside(folder, name).is_dir())
    return [
        replace(p, camera=name) for name in found for p in data.read_camera(beside(folder, name))
    ]


def unlabelled(folder: Path) -> list[Photo]:
    paths = [(name, path) for name in UNLABELLED for path in data.images_in(beside(folder, name))]
    return [Photo(name, path, data.read_image(path), Bees.join([])) for name, path in paths]


def scenery(folder: Path) -> list[Raster]:
    """Photos without bees, each as often as its folder's weight."""

    def read(path: Path) -> Raster:
        image = data.read_image(path)
        scale = min(1, SCENERY_SIDE / max(image.shape))
        return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    paths = {name: data.images_in(beside(folder, name)) for name in SCENERY}
    return [image for name in paths for image in list(map(read, paths[name])) * SCENERY[name]]


def sprites(folder: Path, photos: list[Photo]) -> list[Sprite]:
    cut = list(chain(*data.in_parallel(lambda photo: list(cutting.from_photo(photo)), photos)))
    # The upright crops are from the blue ramp's camera, so they are left out with it.
    if any(photo.camera == "blue-ramp" for photo in photos):
        cut += cutting.from_crops(folder / "upright-crops")
    rng = np.random.default_rng(0)
    return cut + [drawn.bee(rng) for _ in range(1 + len(cut) // 25)]


def samples(folder: Path, photos: list[Photo], sprites: Sequence[Sprite]) -> Samples:
    weights = MIXED | UNLABELLED
    cameras = [
        Camera(weights.get(name, 1), frames.levels(list(group), name in weights), name == HORNETS)
        for name, group in groupby(sorted(photos, key=lambda p: p.camera), lambda p: p.camera)
    ]
    return Samples(cameras, sprites, scenery(folder))
