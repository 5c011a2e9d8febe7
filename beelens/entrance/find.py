"""Finds the bees and the ramp in a picture, at whatever size the bees have."""

import asyncio
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from beelens.core.geometry import Floats, compose
from beelens.core.ports import Scene
from beelens.core.views import Region, Size, View
from beelens.entrance.agreement import merge
from beelens.entrance.bees import Bees
from beelens.entrance.ramp import Ramp

# Where F1 peaks on the evaluation sets.
SURE = 0.5
# The kinds that the model tells precisely enough to show, with the odds that it takes.
KINDS = {"pollen": 0.7}
# The real ramps of the evaluation sets score over 0.95.
RAMP_SURE, RAMP_SIDE = 0.9, 192
# The lengths at which the pose model is shown bees. It learned 23 to 72 px.
VIDEO_LENGTH, SHORTEST_SHOWN, LONGEST_SHOWN = 42, 24, 72
# A still gets several looks: a length, and which of the eight turns and mirrorings.
STILL_LOOKS = ((48, 0), (60, 1), (42, 6), (54, 7))
# Views are made smaller rather than have more pixels, as far as bees stay large enough.
ROOMY_VIEW, LARGEST_VIEW = 2_000_000, 16_000_000
_MULTIPLE = 32


def _region(picture: Size, scale: float) -> Region:
    return Region.around(np.array([(0, 0), picture]), picture, 1 / scale)


def _turned(plain: View, turn: int, size: Size) -> View:
    """Bit 0 of `turn` mirrors x, bit 1 mirrors y, and bit 2 swaps the two."""
    signs = np.array([-1.0 if turn & bit else 1.0 for bit in (1, 2)])
    flip = np.column_stack([np.diag(signs), (signs < 0) * (np.array(plain.resized) - 1)])
    if turn & 4:
        flip, size = flip[:, [1, 0, 2]], (size[1], size[0])
    return View.through(plain.region, plain.resized, size, compose(plain.to_picture, flip))


@lru_cache(32)
def pose_view(picture: Size, scale: float, turn: int = 0) -> tuple[View, Floats]:
    """The whole picture at that scale, padded as the model needs, and its map to the picture."""
    region = _region(picture, scale)
    width, height = region.resized(scale)
    view = View(region, (width, height), (width + -width % _MULTIPLE, height + -height % _MULTIPLE))
    view = _turned(view, turn, view.size) if turn else view
    return view, view.to_picture


def _scale(picture: Size, length: float, shown: float) -> float:
    roomy, largest = (math.sqrt(most / math.prod(picture)) for most in (ROOMY_VIEW, LARGEST_VIEW))
    return min(shown / length, max(roomy, 1.2 * SHORTEST_SHOWN / length), largest)


async def _look(scene: Scene, scale: float, turn: int = 0) -> Bees:
    view, to_picture = pose_view(scene.size, scale, turn)
    (outputs,) = await scene.run("pose", [view])
    bees = Bees.from_rows(outputs["bees"]).moved(to_picture)
    return bees[np.asarray(((bees.centre > -1) & (bees.centre < scene.size)).all(1))]


async def find_length(scenes: Sequence[Scene]) -> float | None:
    """The bees' usual length in pixels, from pictures of one size. None if they show no bee."""
    size = scenes[0].size
    # From where a bee would fill the picture, to where one of 25 px is large enough.
    finest = _scale(size, SHORTEST_SHOWN, 1.2 * SHORTEST_SHOWN)
    scale = min(finest, max(LONGEST_SHOWN / min(size), 0.05))
    steps = math.ceil(math.log2(finest / scale))
    lengths, votes = np.empty(0), np.empty(0)
    for step in range(steps, -1, -1):
        scale = finest / 2**step
        bees = Bees.join(await asyncio.gather(*(_look(scene, scale) for scene in scenes)))
        bees = bees[(bees.score > 0.8 * SURE) & (bees.length * scale > 0.8 * SHORTEST_SHOWN)]
        lengths, votes = np.append(lengths, bees.length), np.append(votes, bees.score**4)
        # Several sure bees that are large already: a closer look would be slow, and no better.
        if (bees.score[bees.length * scale > 1.5 * SHORTEST_SHOWN] ** 4).sum() > 1.2:
            break
    if not len(lengths):
        return None
    alike = np.exp(-((np.log(lengths[:, None] / lengths) / 0.3) ** 2)) * votes
    best = alike[alike.sum(1).argmax()]
    return float(best @ lengths / best.sum())


async def bees_at(scene: Scene, length: float) -> Bees:
    """One quick look for bees of about that length, down to doubtful ones."""
    return await _look(scene, _scale(scene.size, length, VIDEO_LENGTH))


async def study(
    scene: Scene, length: float, looks: Sequence[tuple[int, int]] = STILL_LOOKS
) -> tuple[Bees, Floats]:
    """The bees that several looks find, down to doubtful ones, and the agreement on headings."""
    work = (_look(scene, _scale(scene.size, length, shown), turn) for shown, turn in looks)
    return merge(await asyncio.gather(*work))


async def find_bees(scene: Scene, least: float = SURE) -> Bees:
    """The bees of a still picture, best first."""
    length = await find_length([scene])
    if length is None:
        return Bees.join([])
    bees, _ = await study(scene, length)
    return bees[bees.score >= least]


async def find_ramp(scene: Scene) -> Ramp | None:
    """The mean of the picture's ramp and its mirror image's, so that mirroring changes nothing."""
    square = RAMP_SIDE, RAMP_SIDE
    plain = View(_region(scene.size, 2 * RAMP_SIDE / min(scene.size)), square, square)
    views = [plain, _turned(plain, 1, square)]
    ramps = [
        Ramp(out["corners"].reshape(4, 2), float(out["score"][0])).moved(view.to_picture)
        for view, out in zip(views, await scene.run("ramp", views), strict=True)
    ]
    best, other = sorted(ramps, key=lambda ramp: -ramp.score)
    # The two may differ about the hive's side, and still outline the same board.
    turns = [np.roll(other.corners, turn, 0) for turn in range(4)]
    alike = min(turns, key=lambda corners: np.abs(corners - best.corners).sum())
    score = (best.score + other.score) / 2
    return Ramp((best.corners + alike) / 2, score) if score >= RAMP_SURE else None
