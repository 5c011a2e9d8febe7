"""Finds the bees and the ramp in a picture, at whatever size the bees have."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.ports import Scene
from beelens.core.views import View
from beelens.entrance import framing, teacher
from beelens.entrance.agreement import merge, refined
from beelens.entrance.bees import SURE as SURE
from beelens.entrance.bees import Bees
from beelens.entrance.ramp import Ramp

MODEL = "pose"
# The real ramps of the evaluation sets score over 0.95.
RAMP_SURE, RAMP_SIDE = 0.9, 192
# The length at which the pose model is shown a video's bees. It learned 23 to 76 px.
VIDEO_LENGTH = 42
# A still gets several looks: a length, and which of the eight turns and mirrorings.
TEACHER_LOOKS = ((48, 0), (62, 1))
POSE_LOOKS = ((48, 0), (60, 1), (42, 6), (54, 7))
# The bees of a scene at a scale and a turn, down to doubtful ones: at least those near some points.
Detect = Callable[[Scene, float, int, Floats | None], Awaitable[Bees]]


async def candidates(scene: Scene, scale: float, turn: int = 0) -> tuple[Bees, Floats]:
    """One pass of the pose model: its bees, and [bees, n] features, where it has any."""
    view, to_picture = framing.pose_view(scene.size, scale, turn)
    (outputs,) = await scene.run(MODEL, [view])
    bees = Bees.detected(outputs["bees"]).moved(to_picture)
    features = outputs.get("features", np.empty(0))
    features = features.reshape(len(bees), features.size // max(1, len(bees)))
    within = np.asarray(((bees.centre > -1) & (bees.centre < scene.size)).all(1))
    return bees[within], features[within]


async def detect(scene: Scene, scale: float, turn: int = 0, near: Floats | None = None) -> Bees:
    return (await candidates(scene, scale, turn))[0]


async def study(
    scene: Scene,
    length: float,
    detector: Detect = teacher.detect,
    looks: Sequence[tuple[int, int]] = TEACHER_LOOKS,
    near: Floats | None = None,
) -> tuple[Bees, Floats]:
    """The bees that several looks find, down to doubtful ones, and the agreement on headings."""
    (scale, turn), *others = ((framing.scale_for(scene.size, length, s), t) for s, t in looks)
    first = await detector(scene, scale, turn, near)
    near = first.centre[first.score > SURE / 2]
    return merge([first, *await asyncio.gather(*(detector(scene, *look, near) for look in others))])


async def find_bees(scene: Scene, with_teacher: bool = True, least: float = SURE) -> Bees:
    """The bees of a still picture, best first. The teacher says where, and the pose model how."""
    length = teacher.usual_length(await teacher.search(scene))
    if length is None:
        return Bees.join([])
    bees, _ = await study(scene, length, detect, POSE_LOOKS)
    if with_teacher:
        bees = refined((await study(scene, length))[0], bees)
    return bees[bees.score >= least]


async def find_ramp(scene: Scene) -> Ramp | None:
    """The mean of the picture's ramp and its mirror image's, so that mirroring changes nothing."""
    square = RAMP_SIDE, RAMP_SIDE
    plain = View(framing.whole(scene.size, 2 * RAMP_SIDE / min(scene.size)), square, square)
    views = [plain, framing.turned(plain, 1)]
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
