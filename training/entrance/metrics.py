"""The measures of the pose papers.

OKS is the mean over a bee's labelled points of exp(-d² / (2 s² (2 sigma)²)), where s² is the box's
area. That is COCO's form and Sledevič's. OpenBeePose writes exp(-d² / (s² k²)), so k = 2√2 sigma.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances
from beelens.core.views import Size
from beelens.entrance.bees import Bees
from training.task import Report

# Neither paper states its constant for bees. This is the strictest that Sledevič uses for ramps.
SIGMA = 0.125
THRESHOLDS = np.linspace(0.5, 0.95, 10)
# A found bee is a labelled one if their centres are within this share of its length.
SAME_CENTRE = 0.4


@dataclass(frozen=True)
class Case:
    truth: Bees
    found: Bees
    # Boxes [n, 4]. A bee found with its centre in one, and without a label, does not count.
    unlabelled: Floats = field(default_factory=lambda: np.empty((0, 4)))

    @property
    def excused(self) -> NDArray[np.bool_]:
        offsets = self.found.centre[:, None] - self.unlabelled[:, :2]
        within = (offsets >= 0) & (offsets <= self.unlabelled[:, 2:])
        return np.asarray((within[..., 0] & within[..., 1]).any(1))


def _ends(bees: Bees) -> Floats:
    return np.stack([bees.head, bees.stinger], 1)


def _similarity(gaps: Floats, truth: Bees, sigma: float) -> Floats:
    """From distances [..., labelled bees, 2]."""
    terms = np.exp(-(gaps**2) / (8 * sigma**2 * truth.box[:, 2:].prod(1)[:, None]))
    return np.asarray(np.nansum(terms, -1) / np.isfinite(_ends(truth)[..., 0]).sum(1).clip(1))


def oks(case: Case, sigma: float = SIGMA) -> Floats:
    """[found, labelled]."""
    return _similarity(distances(_ends(case.found)[:, None], _ends(case.truth)), case.truth, sigma)


def nearness(case: Case) -> Floats:
    """[found, labelled]: above 0 for centres that match."""
    gaps = distances(case.found.centre[:, None], case.truth.centre)
    return SAME_CENTRE - gaps / case.truth.length


def match(case: Case, likeness: Floats, least: float) -> NDArray[np.int64]:
    """As COCO does: by falling score, each found bee takes its best free label, or else -1."""
    taken, likeness = np.full(len(case.found), -1), likeness.copy()
    for index in np.argsort(-case.found.score, kind="stable"):
        if likeness[index].max(initial=-np.inf) >= least:
            taken[index] = likeness[index].argmax()
            likeness[:, taken[index]] = -np.inf
    return taken


def curve(cases: Sequence[Case], matches: Sequence[NDArray[np.int64]]) -> Floats:
    """[3, n]: falling scores, and the precision and recall of all bees down to each."""
    hits = np.concatenate(matches) >= 0
    counted = hits | ~np.concatenate([case.excused for case in cases])
    scores = np.concatenate([case.found.score for case in cases])[counted]
    order = np.argsort(-scores, kind="stable")
    right = hits[counted][order].cumsum()
    labelled = max(1, sum(len(case.truth) for case in cases))
    return np.array([scores[order], right / np.arange(1, len(right) + 1), right / labelled])


def oks_curve(cases: Sequence[Case], threshold: float, sigma: float = SIGMA) -> Floats:
    return curve(cases, [match(case, oks(case, sigma), threshold) for case in cases])


def average_precision(cases: Sequence[Case], threshold: float, sigma: float = SIGMA) -> float:
    _, precision, recall = oks_curve(cases, threshold, sigma)
    best_beyond = np.append(np.maximum.accumulate(precision[::-1])[::-1], 0)
    return float(best_beyond[np.searchsorted(recall, np.linspace(0, 1, 101))].mean())


def pairs(cases: Sequence[Case]) -> tuple[Bees, Bees]:
    """The labelled and the found bees that match by their centres."""
    taken = [(case, match(case, nearness(case), 0)) for case in cases]
    truth = Bees.join([case.truth[own[own >= 0]] for case, own in taken])
    return truth, Bees.join([case.found[own >= 0] for case, own in taken])


def _pose(truth: Bees, found: Bees, everyone: Bees) -> Report:
    """A bee that was missed fails PCK and PCP. The means are over the bees that were found."""
    gaps, crossed = (distances(_ends(truth), _ends(found)[:, ::way]) for way in (1, -1))
    points = np.isfinite(_ends(everyone)[..., 0])
    whole, turn = max(1, points.all(1).sum()), np.abs(truth.heading - found.heading)
    return {
        "oks": float(_similarity(gaps, truth, SIGMA).sum() / max(1, len(truth))),
        "pck@0.5": float(
            (gaps <= 0.5 * truth.box[:, 2:].prod(1)[:, None] ** 0.5).sum() / points.sum()
        ),
        "pcp@0.3": float((gaps.mean(1) <= 0.3 * truth.length).sum() / whole),
        "mpjpe": float(np.nansum(gaps) / max(1, np.isfinite(gaps).sum())),
        "swapped": float((np.nansum(crossed, 1) < np.nansum(gaps, 1)).sum() / whole),
        "within_30_degrees": float((np.minimum(turn, 360 - turn) <= 30).sum() / whole),
    }


def summarise(cases: Sequence[Case], sure: float) -> Report:
    """Average precision takes all bees. The rest takes those with a score of `sure` or more."""
    shown = [Case(c.truth, c.found[c.found.score >= sure], c.unlabelled) for c in cases]
    everyone, (truth, found) = Bees.join([case.truth for case in cases]), pairs(shown)
    reported = curve(shown, [match(case, nearness(case), 0) for case in shown]).shape[1]
    report = {
        "bees": len(everyone),
        "precision": len(truth) / max(1, reported),
        "recall": len(truth) / max(1, len(everyone)),
        "f1": 2 * len(truth) / max(1, reported + len(everyone)),
    }
    if not np.isfinite(everyone.head).any():
        return report
    precisions = [average_precision(cases, threshold) for threshold in THRESHOLDS]
    means = {"map50": precisions[0], "map50-95": float(np.mean(precisions))}
    return report | means | _pose(truth, found, everyone)


def ramp_iou(truth: Floats, found: Floats, size: Size) -> tuple[float, float]:
    """By the four corners and by their boxes, within the picture."""
    frame = np.array([[0, 0], [size[0], 0], size, [0, size[1]]], np.float32) - np.float32(0.5)

    def overlap(*shapes: Floats) -> float:
        hulls = [cv2.convexHull(shape.astype(np.float32)) for shape in shapes]
        (first, a), (second, b) = (cv2.intersectConvexConvex(hull, frame) for hull in hulls)
        both = cv2.intersectConvexConvex(a, b)[0] if first > 0 and second > 0 else 0
        return float(both / max(first + second - both, 1e-9))

    def box(corners: Floats) -> Floats:
        (left, top), (right, bottom) = corners.min(0), corners.max(0)
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])

    return overlap(truth, found), overlap(box(truth), box(found))
