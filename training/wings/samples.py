"""Sheets of drawn wings with known landmarks, for the app's sample, the tests and the benchmarks.

`python -m training.wings.samples` writes the app's pictures.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from beelens.core.geometry import Floats, compose, fit_similarity, similarity, transform
from beelens.wings.anatomy import LAB_DPI, LENGTH, TEMPLATE
from beelens.wings.native.references import shipped_references
from training import raster
from training.raster import Raster
from training.wings import drawing

PAPER = 238
# Where two veins meet at a sharp angle, the landmark lies this far from where their lines do.
_SHARP_JUNCTIONS = {6: (-3, 1.5), 14: (8, -1), 16: (-3, -1)}
# Where a wing's length is halved, so that it can turn about there within a square.
_MIDDLE = np.array([455.0, 150.0])


@cache
def _lineage_c() -> Floats:
    lineage = shipped_references().lineage
    mean = lineage.means[lineage.classes.index("C")].reshape(-1, 2) * (1, -1)
    return transform(fit_similarity(mean, TEMPLATE), mean)


@cache
def drawn_wing(seed: int) -> tuple[Raster, Floats]:
    """Optical density and landmarks, in the wing frame. No seed is one that training draws."""
    rng = np.random.default_rng([1 << 40, seed])
    landmarks = drawing.vary(rng, _lineage_c(), 0.7)
    meetings = landmarks.copy()
    for number, offset in _SHARP_JUNCTIONS.items():
        meetings[number - 1] -= offset
    return drawing.forewing(rng, meetings), landmarks


def lay(
    paper: NDArray[np.uint8],
    density: Raster,
    scale: float,
    angle: float,
    at: Floats,
    mirrored: bool = False,
) -> Floats:
    """Darken `paper` with a wing whose middle is `at`. Returns the map from the wing frame."""
    pose = similarity(scale, angle, _MIDDLE, at, mirrored)
    reach = 0.6 * LENGTH * scale
    left, top = np.maximum(at - reach, 0).astype(int)
    patch = paper[top : int(at[1] + reach), left : int(at[0] + reach)]
    density = raster.blur(density, 0.4 / scale) if scale < 0.9 else density
    local = compose(np.array([[1.0, 0, -left], [0, 1, -top]]), pose)
    patch[:] = patch * np.exp(-raster.warp(density, local, patch.shape))
    return pose


def sheet(
    count: int, dpi: float, size: tuple[int, int] | None = None, seed: int = 0, turn: float = 0.08
) -> tuple[NDArray[np.uint8], list[Floats]]:
    """Rows of left and right wings, and their landmarks. `turn` is their spread in radians."""
    rng, scale = np.random.default_rng(seed), dpi / LAB_DPI
    cell = scale * np.array([1000, 440 if turn < 0.2 else 1000])
    columns = math.ceil(math.sqrt(1.5 * count * cell[1] / cell[0]))
    grid = np.array([columns, math.ceil(count / columns)])
    extent = np.array(size) if size else (cell * (grid + 0.1)).astype(int)
    paper = np.full(extent[::-1], PAPER, np.uint8)
    truths = []
    for place in range(count):
        density, landmarks = drawn_wing(seed * count + place)
        at = (np.array(divmod(place, columns)[::-1]) + 0.5) * extent / grid
        pose = lay(paper, density, scale, rng.normal(0, turn), at, mirrored=rng.random() < 0.5)
        truths.append(transform(pose, landmarks))
    return paper, truths


def main() -> None:
    public = Path(__file__).parents[2] / "web" / "public"
    sample = Image.fromarray(sheet(24, 1400)[0])
    sample = sample.crop((0, 0, sample.width, sample.height + 90))
    pen = ImageDraw.Draw(sample)
    pen.rectangle((0, sample.height - 90, *sample.size), PAPER)
    pen.text(
        (60, sample.height - 85), "Drawn by beelens. These are not real wings.", 70, font_size=56
    )
    sample.save(public / "sample.jpg", quality=72, optimize=True)

    density, landmarks = drawn_wing(3)
    tinted = np.exp(-density[..., None] * (0.75, 1, 1.6)) * (253, 244, 216)
    wing = Image.fromarray(tinted.clip(0, 255).astype(np.uint8))
    wing = wing.rotate(0, translate=(0, 16), fillcolor=(253, 244, 216)).resize((1856, 704))
    for point in 2 * (landmarks + np.array([0, 16])):
        ImageDraw.Draw(wing).circle(point.tolist(), 11, "#f2b31b", "#211c10", 3)
    wing.save(public / "wing.jpg", quality=75, optimize=True)


if __name__ == "__main__":
    main()
