"""Proposals of where the forewings in a picture are."""

import math
from collections.abc import AsyncIterator
from dataclasses import dataclass
from statistics import median_high

import numpy as np

from beelens.core.geometry import distances, magnification, similarity, transform
from beelens.core.ports import Picture
from beelens.core.views import OVERVIEW_SIDE, overview
from beelens.wings.anatomy import CENTRE, LENGTH
from beelens.wings.pose import Pose

MODEL = "finder"
# Longer sides of the overviews, in the order tried. The finder knows wings 38 to 125 px long, so
# these reach from a wing that fills its picture to a 60th of it, then to one that overflows it.
# 1800 suits an A4 sheet without a second look.
SIDES = (96, 240, 640, 1800, OVERVIEW_SIDE, 56)
BEST_LENGTH = 75
GOOD_LENGTHS = (50, 112)
# A scale is tried if one score reaches the first. Then all that reach the second get a close look.
PROMISING, POSSIBLE = 0.3, 0.15
# All wings on one sheet are about one size. This leaves room for drones and for perspective.
SIZE_SPREAD = 1.6
MAX_WINGS = 500


@dataclass(frozen=True)
class Proposal:
    pose: Pose
    score: float


async def _look(picture: Picture, side: float) -> list[Proposal]:
    """Best first."""
    view = overview(picture.size, side, multiple=16)
    [outputs] = await picture.run(MODEL, [view])
    rows = outputs["wings"].reshape(-1, 8)
    rows = rows[np.argsort(-rows[:, 0], kind="stable")]
    rows = rows[rows[:, 0] > POSSIBLE][: 2 * MAX_WINGS]
    if not len(rows):
        return []
    inverted = bool(np.average(rows[:, 7], weights=rows[:, 0] ** 2) > 0.5)
    to_picture = view.to_picture
    proposals = []
    for place, (score, _, _, length, cos, sin, mirrored, _) in enumerate(rows.tolist()):
        centre = rows[place, 1:3]
        if not (distances(rows[:place, 1:3], centre) < 0.12 * length).any():
            scale = length * magnification(to_picture) / LENGTH
            target = transform(to_picture, centre)
            affine = similarity(scale, math.atan2(sin, cos), CENTRE, target, mirrored > 0.5)
            proposals.append(Proposal(Pose(affine, inverted), score))
    return proposals


def _typical_scale(proposals: list[Proposal]) -> float:
    return median_high(p.pose.scale for p in proposals if p.score >= 0.7 * proposals[0].score)


async def propose(picture: Picture) -> AsyncIterator[list[Proposal]]:
    """The proposals at one magnification after another, until the caller has found its wings."""
    longer = max(picture.size)
    tried: list[float] = []
    for side in SIDES:
        if side > 2 * longer:
            continue
        proposals = await _look(picture, side)
        if not proposals or proposals[0].score < PROMISING:
            continue
        scale = _typical_scale(proposals)
        if any(abs(math.log(scale / other)) < 0.15 for other in tried):
            continue
        length = scale * LENGTH * side / longer
        if not GOOD_LENGTHS[0] < length < GOOD_LENGTHS[1]:
            better = min(side * BEST_LENGTH / length, OVERVIEW_SIDE)
            proposals = await _look(picture, better) or proposals
            scale = _typical_scale(proposals)
        tried.append(scale)
        yield [p for p in proposals if 1 / SIZE_SPREAD < p.pose.scale / scale < SIZE_SPREAD]
