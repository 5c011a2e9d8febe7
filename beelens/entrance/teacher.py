"""The teacher: the large model, which finds bees of any size on hives that it has never seen."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.ports import Scene
from beelens.core.views import Size
from beelens.entrance import framing
from beelens.entrance.agreement import suppress
from beelens.entrance.bees import SURE, Bees
from beelens.entrance.framing import Tile

MODEL = "teacher"
# The length at which it sees bees best, and the longest that it measures well.
LENGTH, LONGEST = 54, 72
# Votes for a length are the squares of the scores. With so many, the search for it ends.
ENOUGH_VOTES = 1.5
# A picture is enlarged no further in that search.
FINEST_SCALE = 1.5


async def detect_in(scene: Scene, tiles: Sequence[Tile]) -> Bees:
    """The bees in the cores of these tiles, down to doubtful ones."""
    found = []
    for tile, outputs in zip(tiles, await scene.run(MODEL, [t.view for t in tiles]), strict=True):
        bees = Bees.detected(outputs["bees"]).moved(tile.view.to_picture)
        # Two tiles may each place a bee just over their border.
        found.append(bees[tile.holds(bees.centre, bees.length[:, None] / 10)])
    return suppress(Bees.join(found))


async def detect(scene: Scene, scale: float, turn: int = 0, near: Floats | None = None) -> Bees:
    """In the whole picture, or only in the tiles that hold one of the points `near`."""
    tiles = framing.tiles(scene.size, scale, turn)
    slack = framing.PATCH / scale
    return await detect_in(scene, [t for t in tiles if near is None or t.holds(near, slack).any()])


async def length_votes(scene: Scene, scale: float) -> Bees:
    """The bees at that scale. Each score is a vote for her length."""
    bees = await detect(scene, scale)
    bees = bees[bees.score > 0.7 * SURE]
    # The lengths of bees that are shown very small are known less well.
    trust = (bees.length * scale / framing.SHORTEST_SHOWN).clip(0, 1)
    votes = replace(bees, score=(bees.score * trust) ** 2)
    length = usual_length(votes) or 0
    # Those that are shown very large come out too short.
    if length * scale > LONGEST and len(closer := await length_votes(scene, LENGTH / length)):
        return closer
    return votes


def first_scale(picture: Size) -> float:
    """At which the picture is one tile."""
    return min(FINEST_SCALE, framing.TILE / max(picture))


async def search(scene: Scene, doublings: int = 3) -> Bees:
    """Bees of any size, from one tile on, at doubling scales."""
    votes, scale = Bees.join([]), first_scale(scene.size)
    for _ in range(doublings + 1):
        votes = Bees.join([votes, await length_votes(scene, scale)])
        scale *= 2
        # A closer look would show only the parts of a sure bee that is large already.
        large = (votes.score > SURE**2) & (votes.length * scale > 2 * LONGEST)
        if votes.score.sum() >= ENOUGH_VOTES or scale > FINEST_SCALE or large.any():
            break
    # A bee that fills the picture may be too large for the first look.
    return votes if len(votes) else await length_votes(scene, min(1, 2 * LENGTH / min(scene.size)))


def usual_length(votes: Bees) -> float | None:
    """The mean of the largest group of like lengths. Short ones count less: few are whole bees."""
    if not len(votes):
        return None
    logs = np.log(votes.length)
    alike = np.exp(-(((logs[:, None] - logs) / 0.4) ** 2)) * votes.score * votes.length
    best = alike[alike.sum(1).argmax()]
    return math.exp(best @ logs / best.sum())
