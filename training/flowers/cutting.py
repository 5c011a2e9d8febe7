"""Cuts bees out of their boxes with SAM 2, and gathers what synthesis needs in one folder.

`python -m training.flowers.cutting DATA OUT`, where DATA holds `train/`.
"""

import argparse
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from beelens.core.geometry import Floats
from training.segmenting import TILE, masks

MARGIN = 1.25
KEPT_SIDE = 96
# Bees to take of each set. The entrance sets show few hives, so more would add little.
SETS = {
    "flowers/close-ups": 240,
    "entrance/blue-ramp": 128,
    "entrance/wooden-board": 160,
    "entrance/front-view": 112,
    "entrance/white-board": 80,
}


@dataclass(frozen=True)
class Boxed:
    name: str
    tile: Image.Image
    # Left, top, right and bottom in the tile.
    box: Floats


def _lone_boxes(path: Path) -> Iterator[Floats]:
    """Centres and sizes, as shares of the picture, of the bees that touch no other."""
    lines = (path.parents[1] / "labels" / f"{path.stem}.txt").read_text().splitlines()
    boxes = np.array([line.split()[1:5] for line in lines if line.strip()], float).reshape(-1, 4)
    for box in boxes:
        touching = (abs(boxes[:, :2] - box[:2]) < (boxes[:, 2:] + box[2:]) * 0.45).all(1)
        if touching.sum() == 1 and (abs(box[:2] - 0.5) + box[2:] / 2 < 0.501).all():
            yield box


def boxed_bees(folder: Path, count: int) -> Iterator[Boxed]:
    found = [(p, box) for p in sorted((folder / "images").iterdir()) for box in _lone_boxes(p)]
    for index in sorted(np.random.default_rng(0).permutation(len(found))[:count]):
        path, box = found[index]
        picture = Image.open(path).convert("RGB")
        centre, size = box[:2] * picture.size, box[2:] * picture.size
        half = size.max() * MARGIN / 2
        left, top, right, bottom = np.r_[centre - half, centre + half].round().tolist()
        tile = picture.crop((left, top, right, bottom)).resize((TILE, TILE))
        corners = (np.r_[-size, size] / 4 / half + 0.5) * TILE
        yield Boxed(f"{folder.name}--{path.stem.split('.')[0]}--{index}", tile, corners)


def cut(bees: list[Boxed], out: Path) -> None:
    """Writes each as RGBA, with its surroundings under the transparent part."""
    for bee, mask in zip(bees, masks([(b.tile, b.box) for b in bees], KEPT_SIDE), strict=True):
        if mask is not None and 0.06 < (mask > 0).mean() < 0.5:
            kept = bee.tile.resize((KEPT_SIDE, KEPT_SIDE))
            kept.putalpha(Image.fromarray(mask > 0).convert("L"))
            kept.save(out / f"{bee.name}.png")


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.flowers.cutting", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    train = args.data / "train"
    (args.out / "bees").mkdir(parents=True, exist_ok=True)
    shutil.copytree(train / "flowers/backgrounds", args.out / "backgrounds", dirs_exist_ok=True)
    cut([b for name, n in SETS.items() for b in boxed_bees(train / name, n)], args.out / "bees")


if __name__ == "__main__":
    main()
