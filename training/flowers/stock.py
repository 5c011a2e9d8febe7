"""The parts that meadows are made of. Without real pictures, all of them are drawn."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image

from beelens.core.errors import InputError
from training.flowers import grounds, insects, plants
from training.flowers.sprites import Sprite, one_of
from training.raster import Raster

HELD_OUT_ONE_IN = 7
# Of the entrance sets this one is held out whole, since a hive's frames share their bees.
HELD_OUT_HIVE = "white-board"


def _held_out(path: Path) -> bool:
    source, *rest = path.stem.split("--")
    if rest and source != "close-ups":
        return source == HELD_OUT_HIVE
    return zlib.crc32((rest[0] if rest else source).encode()) % HELD_OUT_ONE_IN == 0


@dataclass(frozen=True)
class Sources:
    photos: Sequence[Raster] = ()
    # A sprite's pixels, and its width.
    cutouts: Sequence[tuple[Raster, float]] = ()

    @classmethod
    def read(cls, folder: Path, held_out: bool) -> "Sources":
        """From the folder that `training.flowers.cutting` writes."""

        def pictures(pattern: str, mode: str) -> list[Raster]:
            paths = [path for path in sorted(folder.glob(pattern)) if _held_out(path) == held_out]
            if not paths:
                raise InputError(f"{folder} holds too few {pattern}: run training.flowers.cutting")
            return [np.asarray(Image.open(path).convert(mode)) for path in paths]

        cutouts = [insects.level(cutout) for cutout in pictures("bees/*.png", "RGBA")]
        # Each close-up shows another bee in other light, so they count twice.
        cutouts += [insects.level(cutout) for cutout in pictures("bees/close-ups*.png", "RGBA")]
        return cls(pictures("backgrounds/*.jpg", "RGB"), [cutout for cutout in cutouts if cutout])


@dataclass(frozen=True)
class Stock:
    photos: Sequence[Raster]
    grounds: Sequence[Raster]
    bees: Sequence[Sprite]
    flowers: Sequence[Sprite]
    leaves: Sequence[Sprite]
    grasses: Sequence[Sprite]
    scraps: Sequence[Sprite]

    @classmethod
    def make(cls, rng: Generator, sources: Sources, count: int, drawn: float = 0.4) -> "Stock":
        """With `count` bees, of which a share is drawn, and the rest in proportion."""
        photos, few = sources.photos, range(count // 8 + 1)
        bees = [
            insects.recoloured(rng, *one_of(rng, sources.cutouts))
            if sources.cutouts and rng.random() >= drawn
            else insects.drawn_bee(rng)
            for _ in range(count)
        ]
        cut = [flower for photo in photos if (flower := plants.cut_flower(photo))]
        return cls(
            photos,
            [grounds.ground(rng, photos) for _ in range(count // 16 + 1)],
            bees,
            cut + [plants.drawn_flower(rng) for _ in few],
            [plants.leaf(rng) for _ in few],
            [plants.grass(rng) for _ in few],
            [plants.scrap(rng, photos) for _ in few],
        )
