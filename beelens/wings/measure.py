"""From a picture to the landmarks of each forewing in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beelens.core.geometry import Floats, distances, fit_similarity, similarity, transform
from beelens.core.ports import Picture
from beelens.core.views import Region
from beelens.wings import find
from beelens.wings.anatomy import CENTRE, LENGTH, TEMPLATE
from beelens.wings.pose import Pose

MODEL = "landmarks"
CANVAS = (768, 256)
_MIDDLE = np.array(CANVAS) / 2
# From the canvas to the wing frame. The first view leaves room for the finder's errors. The second
# is as large as fits, and differs enough from the first that a blunder is unlikely to repeat.
FIRST_VIEW = similarity(1 / 0.8, 0, _MIDDLE, CENTRE)
SECOND_VIEW = similarity(1, 0, _MIDDLE, np.array([375.0, 114.0]))
# Mean confidences over the landmarks that a cut wing keeps. A wing the wrong way round stays
# below the first, and a wing whose first view was good enough to average reaches the second.
RECOGNISED, CLEAR = 0.4, 0.7
_KEPT = [*range(10), 18]
# The finder's score above which a thing is reported even if it is no honey bee's wing.
WING_LIKE = 0.45
# So many of the best proposals at a scale are looked at, to tell whether it is the right one.
PROBES = 4
_FLIPS = [(False, True, False), (True, False, False), (True, True, False), (False, False, True)]


@dataclass(frozen=True, eq=False)
class Look:
    """One pass of the model: `points` [19, 2] in the picture's pixels, and `confidence` [19]."""

    pose: Pose
    region: Region
    points: Floats
    confidence: Floats

    @cached_property
    def quality(self) -> float:
        return float(self.confidence[_KEPT].mean())

    @cached_property
    def fitted(self) -> Pose:
        """The pose that the points show, if they show a wing at all."""
        if self.quality < RECOGNISED / 2:
            return self.pose
        sure = np.where(self.confidence[:, None] > self.quality / 2, self.points, np.nan)
        if np.isfinite(sure[:, 0]).sum() < 5:
            return self.pose
        return Pose(fit_similarity(TEMPLATE, sure, self.pose.mirrored), self.pose.inverted)


@dataclass(frozen=True, eq=False)
class Measurement:
    """Two views of a wing combined. `disagreement` [19] is how far they differ, in lab px."""

    pose: Pose
    region: Region
    points: Floats
    confidence: Floats
    disagreement: Floats
    quality: float

    @classmethod
    def of(cls, first: Look, second: Look) -> "Measurement":
        weights = np.array([first.confidence, second.confidence])[..., None] ** 2 + 1e-6
        points = (weights[0] * first.points + weights[1] * second.points) / weights.sum(0)
        gaps = distances(first.points, second.points) / second.fitted.scale
        confidence = (first.confidence + second.confidence) / 2
        quality = (first.quality + second.quality) / 2
        return cls(second.fitted, second.region, points, confidence, gaps, quality)


async def _look(
    picture: Picture, at: Sequence[tuple[Pose, Region]], to_frame: Floats
) -> list[Look]:
    views = [pose.view(region, CANVAS, to_frame) for pose, region in at]
    outputs = await picture.run(MODEL, views) if views else []
    full = picture.release(MODEL).full_confidence
    return [
        Look(
            pose,
            region,
            transform(view.to_picture, out["points"].reshape(-1, 2)),
            np.minimum(out["confidence"] / full, 1),
        )
        for (pose, region), view, out in zip(at, views, outputs, strict=True)
    ]


async def _look_again(picture: Picture, looks: list[Look], to_frame: Floats) -> list[Look]:
    return await _look(picture, [(look.fitted, look.region) for look in looks], to_frame)


async def _first_looks(picture: Picture, poses: list[Pose]) -> list[Look]:
    """Where a look is poor, try the wing the other ways round."""
    looks = await _look(picture, [(pose, pose.region(picture.size)) for pose in poses], FIRST_VIEW)
    for flip in _FLIPS:
        poor = [place for place, look in enumerate(looks) if look.quality < RECOGNISED]
        flipped = [(poses[place].flipped(*flip), looks[place].region) for place in poor]
        for place, look in zip(poor, await _look(picture, flipped, FIRST_VIEW), strict=True):
            if look.quality > max(1.5 * looks[place].quality, RECOGNISED / 2):
                looks[place] = look
    return looks


async def _finish(picture: Picture, firsts: list[Look]) -> list[Measurement]:
    """Take the second view, and the first again where the finder had framed it badly."""
    seconds = await _look_again(picture, firsts, SECOND_VIEW)
    loose = [
        place
        for place, (first, second) in enumerate(zip(firsts, seconds, strict=True))
        if second.quality > RECOGNISED
        and (first.quality < CLEAR or (second.confidence - first.confidence).max() > 0.3)
    ]
    retaken = await _look_again(picture, [seconds[place] for place in loose], FIRST_VIEW)
    better = dict(zip(loose, retaken, strict=True))
    return [Measurement.of(better.get(i, firsts[i]), second) for i, second in enumerate(seconds)]


def _distinct(measurements: list[Measurement]) -> list[Measurement]:
    """Two proposals may have settled on one wing, or one on the stump of another."""
    kept: list[Measurement] = []
    for wing in sorted(measurements, key=lambda wing: -wing.quality):
        apart = (0.08 if wing.quality > RECOGNISED else 0.2) * LENGTH * wing.pose.scale
        centres = np.array([other.pose.centre for other in kept]).reshape(-1, 2)
        if (distances(centres, wing.pose.centre) > apart).all():
            kept.append(wing)
    return kept


def _in_reading_order(wings: list[Measurement]) -> list[Measurement]:
    rows: list[list[Measurement]] = []
    for wing in sorted(wings, key=lambda wing: wing.pose.centre[1]):
        height = float(np.abs(wing.pose.affine[1, :2]) @ (400, 150))
        if not rows or wing.pose.centre[1] - rows[-1][0].pose.centre[1] > height:
            rows.append([])
        rows[-1].append(wing)
    return [wing for row in rows for wing in sorted(row, key=lambda wing: wing.pose.centre[0])]


async def measure_all(picture: Picture) -> list[Measurement]:
    """Every forewing, row by row from the top left."""
    chosen: list[find.Proposal] = []
    looks: list[Look] = []
    async for proposals in find.propose(picture):
        await picture.prepare([proposal.pose.region(picture.size) for proposal in proposals])
        probes = await _first_looks(picture, [proposal.pose for proposal in proposals[:PROBES]])
        if any(look.quality > RECOGNISED for look in probes):
            chosen, looks = proposals, probes
            break
        # Failing a honey bee's wing at any scale, what is most like a wing gets reported.
        if proposals[0].score > (chosen[0].score if chosen else WING_LIKE):
            chosen = [proposal for proposal in proposals if proposal.score > WING_LIKE]
            looks = probes[: len(chosen)]
    looks += await _first_looks(picture, [proposal.pose for proposal in chosen[PROBES:]])
    # Among real wings, a thing with hardly a junction in place is a hind wing or the slide's edge.
    least = RECOGNISED / 4 if any(look.quality > RECOGNISED for look in looks) else 0
    wings = [
        look
        for look, proposal in zip(looks, chosen, strict=True)
        if look.quality > RECOGNISED or (proposal.score > WING_LIKE and look.quality >= least)
    ]
    return _in_reading_order(_distinct(await _finish(picture, wings)))


async def measure_between(picture: Picture, tip: Floats, base: Floats) -> Measurement:
    """The wing whose two ends a user has pointed at, in the picture's pixels."""
    ends = np.array([(16.0, 135.0), (850.0, 80.0)])
    looks = await _first_looks(picture, [Pose(fit_similarity(ends, np.array([tip, base])))])
    return (await _finish(picture, looks))[0]
