"""Gathers what the pose networks learn from."""

import json
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path

import numpy as np

from beelens.entrance.bees import Bees
from training.entrance import cutting, data, drawn, frames
from training.entrance.cutting import Sprite
from training.entrance.data import Photo
from training.entrance.samples import Samples
from training.raster import Raster

CLOSE_UPS = "close-ups"
# Each of these photos has a bee of its own size, on a flower. They add races and side views.
CLOSE_UP_WEIGHT = 0.45


def _flowers(folder: Path, name: str) -> Path:
    return folder.resolve().parent / "flowers" / name


def close_ups(folder: Path) -> list[Photo]:
    found = _flowers(folder, CLOSE_UPS)
    return data.read_camera(found) if found.is_dir() else []


def scenery(folder: Path) -> list[Raster]:
    """Photos without bees, where there are any beside the entrance data."""
    return [data.read_image(path) for path in data.images_in(_flowers(folder, "backgrounds"))]


def write_guesses(photos: list[Photo], file: Path) -> None:
    shares = {p.name: p.bees.moved(np.eye(2, 3) / p.image.shape[1]).rows for p in photos}
    file.write_text(json.dumps({name: rows.round(5).tolist() for name, rows in shares.items()}))


def with_guesses(photos: list[Photo], file: Path) -> list[Photo]:
    """The file has rows in shares of each picture's width."""
    rows = json.loads(file.read_bytes())
    return [
        replace(p, bees=Bees.from_rows(rows[p.name]).moved(np.eye(2, 3) * p.image.shape[1]))
        for p in photos
    ]


def sprites(folder: Path, photos: list[Photo]) -> list[Sprite]:
    cut = list(chain(*data.in_parallel(lambda photo: list(cutting.from_photo(photo)), photos)))
    # The upright crops are from the blue ramp's camera, so they are left out with it.
    if any(photo.camera == "blue-ramp" for photo in photos):
        cut += cutting.from_crops(folder / "upright-crops")
    rng = np.random.default_rng(0)
    return cut + [drawn.bee(rng) for _ in range(1 + len(cut) // 25)]


def samples(folder: Path, photos: list[Photo], guesses: str = "") -> Samples:
    photos = photos + close_ups(folder)
    photos = with_guesses(photos, Path(guesses)) if guesses else photos
    cameras = []
    for camera, group in groupby(sorted(photos, key=lambda p: p.camera), lambda p: p.camera):
        mixed = camera == CLOSE_UPS
        cameras.append((CLOSE_UP_WEIGHT if mixed else 1, frames.levels(list(group), mixed)))
    return Samples(cameras, sprites(folder, photos), scenery(folder))
