"""Wings drawn from a description of their veins, as optical density in the wing frame."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.interpolate import RBFInterpolator, make_interp_spline

from beelens.core.geometry import Floats
from beelens.wings import anatomy
from beelens.wings.anatomy import OUTLINE, TEMPLATE
from training import raster
from training.raster import Raster

FRAME = anatomy.FRAME[::-1]
Node = int | tuple[float, float]

# A width in lab px, and a path through landmarks (by number) and places in the wing frame.
FOREWING_VEINS: list[tuple[float, list[Node]]] = [
    (15, [(878, 58), (690, 44), (560, 34), (480, 27), (445, 23), (408, 20)]),
    (8, [(408, 18), (370, 17), (300, 16), (205, 22), (135, 40), (98, 60)]),
    (4, [(135, 40), (98, 60), 19, (102, 83), (180, 71), (250, 62), 3]),
    (5, [3, 6]),
    (5, [6, 8]),
    (9, [8, 7, (414, 20)]),
    (4.5, [8, (410, 62), 9]),
    (4, [9, 10]),
    (3.5, [3, (264, 84), (226, 110), (212, 130), 1]),
    (3.5, [1, 2]),
    (3.5, [2, 4]),
    (3.5, [2, (256, 173), 5]),
    (2, [1, (160, 176), (115, 199)]),
    (4.5, [(356, 55), (320, 80), (289, 103), (280, 117)]),
    (4, [4, (325, 104), (365, 98), 10]),
    (4.5, [10, (416, 120), 11]),
    (4.5, [11, (447, 153), 12]),
    (4.5, [12, (458, 190), 13]),
    (4.5, [5, (370, 183), 12]),
    (2.5, [5, (262, 232), (232, 262)]),
    (4.5, [9, 15]),
    (5, [(472, 27), 14, 15]),
    (5, [15, (560, 82), 16]),
    (4.5, [11, (510, 115), 16]),
    (6, [16, 17]),
    (6, [17, 18]),
    (7, [17, (730, 86), (850, 61)]),
    (5, [13, (555, 167), 18]),
    (8, [18, (760, 107), (876, 78)]),
    (2.5, [13, (451, 216)]),
    (2.5, [(451, 217), (560, 194), (660, 170)]),
    (26, [(874, 66), (884, 78)]),
]
HIND_OUTLINE: list[Node] = [
    *((760, 70), (620, 58), (480, 52), (350, 48), (240, 55), (165, 80), (140, 118), (175, 165)),
    *((270, 205), (400, 228), (520, 226), (575, 205), (600, 208), (690, 175), (750, 115)),
]
HIND_VEINS: list[tuple[float, list[Node]]] = [
    (7, [(755, 78), (600, 66), (470, 57), (340, 53)]),
    (4, [(500, 60), (430, 84), (330, 92), (190, 96)]),
    (3, [(410, 86), (404, 122)]),
    (5, [(752, 86), (640, 108), (530, 130), (470, 124), (404, 122), (300, 145), (215, 160)]),
    (4, [(748, 98), (640, 142), (540, 168), (470, 190)]),
    (3.5, [(530, 130), (540, 168)]),
    (18, [(752, 80), (760, 92)]),
]
HAIRS = 2500


def _curve(points: Floats) -> Floats:
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
    spline = make_interp_spline(along, points, k=min(2, len(points) - 1))
    return np.asarray(spline(np.linspace(0, along[-1], 8 * len(points))))


def _places(path: Sequence[Node]) -> Floats:
    return np.array([TEMPLATE[node - 1] if isinstance(node, int) else node for node in path], float)


def _render(rng: Generator, outline: Floats, veins: list[tuple[float, Floats]]) -> Raster:
    # Drawn at twice the size, since OpenCV's line widths are whole numbers.
    large = (2 * FRAME[0], 2 * FRAME[1])
    ink, hairs = raster.blank(large), raster.blank(large)
    boldness = rng.uniform(0.8, 1.15)
    for width, path in sorted(veins, key=lambda vein: vein[0]):
        strength = min(1, 0.12 + 0.085 * width)
        raster.stroke(ink, 2 * _curve(path) + 0.5, 2 * width * boldness - 1, strength)
    for root in rng.uniform((0, 0), large[::-1], (HAIRS, 2)):
        raster.stroke(hairs, np.array([root, root + rng.normal((-6, 1), 1.5)]), 1)
    membrane = raster.polygon_mask(large, 2 * _curve(np.vstack([outline, outline[:1]])))
    tone = 0.13 + 0.02 * raster.clouds(rng, large, 90) + 0.25 * raster.coverage(hairs)
    rim = 0.25 * (1 - raster.blur(membrane, 3))
    density = membrane * (tone + rim) + 2 * raster.coverage(ink)
    return raster.blur(density.reshape(FRAME[0], 2, FRAME[1], 2).mean((1, 3)), 0.7)


def forewing(rng: Generator, landmarks: Floats) -> Raster:
    """A forewing whose veins meet at `landmarks` [19, 2], which should lie near the template."""
    bend = RBFInterpolator(TEMPLATE, landmarks - TEMPLATE, kernel="linear")

    def bent(points: Floats) -> Floats:
        return np.asarray(points + bend(points))

    veins = [(width, bent(_places(path))) for width, path in FOREWING_VEINS]
    return _render(rng, bent(OUTLINE), veins)


def hind_wing(rng: Generator) -> Raster:
    anchors = _places(HIND_OUTLINE)[::3]
    bend = RBFInterpolator(anchors, rng.normal(0, 10, anchors.shape))
    outline, *paths = (
        _places(path) + bend(_places(path)) for path in (HIND_OUTLINE, *(p for _, p in HIND_VEINS))
    )
    return _render(rng, outline, [(w, p) for (w, _), p in zip(HIND_VEINS, paths, strict=True)])


def vary(rng: Generator, shape: Floats, amount: float = 1) -> Floats:
    """One bee's landmarks [19, 2] around a colony's mean shape, in the wing frame."""
    landmarks = shape + rng.normal(0, amount, shape.shape) * (1.6, 1.0)
    # Cross veins slide along the long veins, and they set the cubital and Hantel index.
    for index, deviation in ((0, 2.2), (1, 3.2), (2, 4.5), (3, 2.5)):
        landmarks[index, 0] += rng.normal(0, deviation * amount)
    landmarks[1, 0] = max(landmarks[1, 0], landmarks[0, 0] + 11)
    return landmarks
