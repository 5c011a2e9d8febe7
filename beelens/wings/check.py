"""Whether a measured wing can be trusted, and if not, why."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances, inside, invert, transform
from beelens.core.messages import Message
from beelens.core.views import Size
from beelens.wings.anatomy import CENTRE, LAB_DPI, LANDMARKS, LENGTH, OUTLINE, TEMPLATE
from beelens.wings.measure import RECOGNISED, Measurement
from beelens.wings.pose import Pose
from beelens.wings.wing import Status, Wing

Mask = NDArray[np.bool_]

# The levels at which one kind of evidence alone sends a point to review. About 97% of real
# wings on slides and photos stay clear of each.
LOW_CONFIDENCE = 0.4
DISAGREEMENT_LAB_PX = 4.0
MISFIT_DEVIATIONS = 5.0
# Looser for landmarks that people placed: this catches two swapped numbers.
IMPORTED_MISFIT_DEVIATIONS = 7.0
# Below about 900 dpi the cubital index is biased by more than 0.04 (docs/figures.md).
MIN_DPI = 1000
# A wing folded or seen aslant is narrower. A camera tilted by 20° takes off 6%.
MAX_SQUEEZE = 1.2
# With this many doubtful points, correcting them is not worth the user's time.
TOO_MANY_DOUBTS = 8

# How far, in lab px, a sound wing's landmark strays from where its neighbours put it. The cross
# veins at 1 to 4 get wide bounds along the wing, so that no cubital or Hantel index is suspect.
_STRAY = np.tile([3.0, 1.8], (LANDMARKS, 1))
_STRAY[[0, 1, 2, 3, 8, 9, 13, 18], 0] = (6, 6, 7, 6, 4, 4, 5, 5)
# Landmarks toward the base, by number, each after those that a cut or tear would take first.
_CUT_AFTER = {
    18: (),
    17: (),
    16: (17,),
    15: (16,),
    14: (16,),
    13: (18,),
    12: (13,),
    11: (12, 16),
    9: (15,),
    7: (14,),
    8: (7, 9),
    10: (9, 11),
}
# The part of a wing that is sure to be there, a little inside its edge.
_BLADE = CENTRE + 0.94 * (OUTLINE[OUTLINE[:, 0] < 700] - CENTRE)


@lru_cache(64)
def _shape_precision(present: bytes) -> Floats:
    """[2, k, k]: for x and y, a shape is any affine map of the template, bent, plus strays."""
    mask = np.frombuffer(present, bool)
    places = np.column_stack([(TEMPLATE[mask] - CENTRE) / 200, np.ones(mask.sum())])
    gaps = distances(TEMPLATE[mask, None], TEMPLATE[mask])
    shared = 20**2 * places @ places.T + 3**2 * np.exp(-((gaps / 150) ** 2))
    return np.linalg.inv([shared + np.diag(stray**2) for stray in _STRAY[mask].T])


def _misfit(framed: Floats, present: Mask) -> Floats:
    """[19] deviations of each point from where all the others predict it."""
    precision = _shape_precision(present.tobytes())
    pull = precision @ (framed - TEMPLATE)[present].T[..., None]
    misfit = np.zeros(LANDMARKS)
    misfit[present] = np.sqrt((pull[..., 0] ** 2 / precision.diagonal(0, 1, 2)).sum(0))
    return misfit


def _squeeze(framed: Floats, present: Mask) -> float:
    """The ratio of the two stretches in the affine map from the template."""
    template = TEMPLATE[present] - TEMPLATE[present].mean(0)
    linear = np.linalg.solve(template.T @ template, template.T @ framed[present])
    wide, narrow = np.linalg.svd(linear, compute_uv=False)
    return float(wide / max(narrow, 1e-9))


def _cut_off(unseen: Mask) -> Mask:
    """The unseen landmarks that run on from the base, along the veins."""
    cut = np.zeros(LANDMARKS, bool)
    for number, before in _CUT_AFTER.items():
        cut[number - 1] = unseen[number - 1] and (not before or any(cut[n - 1] for n in before))
    return cut


def _numbers(mask: Mask) -> Message:
    *most, last = (str(index + 1) for index in np.flatnonzero(mask))
    return Message("wings.landmarks", count=len(most) + 1, most=", ".join(most), last=last)


def _covered(wing: Measurement, others: Sequence[Measurement]) -> Mask:
    covered = np.zeros(LANDMARKS, bool)
    for other in others:
        near = distances(other.pose.centre, wing.pose.centre) < 0.8 * LENGTH * wing.pose.scale
        if other is not wing and near:
            covered |= inside(transform(other.pose.affine, _BLADE), wing.points)
    return covered


def check(blank: Wing, wing: Measurement, sheet: Sequence[Measurement], picture: Size) -> Wing:
    """Fill in `blank` with the measurement's landmarks, doubts, status and reason."""
    framed = transform(invert(wing.pose.affine), wing.points)
    outside = np.asarray(((wing.points < 0) | (wing.points > np.subtract(picture, 1))).any(1))
    unseen = wing.confidence < LOW_CONFIDENCE
    recognised = wing.quality > RECOGNISED
    cut = _cut_off(unseen | outside) & recognised
    present = ~(cut | outside) if (~(cut | outside)).sum() > 3 else np.ones(LANDMARKS, bool)
    evidence = np.array(
        [
            np.log(np.maximum(wing.confidence, 1e-4)) / np.log(LOW_CONFIDENCE),
            wing.disagreement / DISAGREEMENT_LAB_PX,
            _misfit(framed, present) / MISFIT_DEVIATIONS,
        ]
    )
    doubts = np.sqrt((evidence**2).sum(0)) * present
    doubtful = doubts > 1
    dpi = LAB_DPI * wing.pose.scale

    def verdict() -> tuple[Status, str]:
        if dpi < MIN_DPI:
            small = Message("wings.too-small", dpi=int(round(dpi, -1)))
            return "review" if recognised else "rejected", small
        if not recognised or doubtful.sum() >= TOO_MANY_DOUBTS:
            return "rejected", Message("wings.not-a-forewing")
        if (outside & ~cut).any():
            return "review", Message("wings.at-edge", landmarks=_numbers(outside))
        if (covered := _covered(wing, sheet) & present).any():
            return "review", Message("wings.overlap", landmarks=_numbers(covered))
        if _squeeze(framed, present) > MAX_SQUEEZE:
            return "review", Message("wings.out-of-shape")
        if doubtful.any():
            causes = "wings.no-junction", "wings.views-disagree", "wings.misfit"
            cause = causes[evidence[:, doubts.argmax()].argmax()]
            return "review", Message(cause, landmarks=_numbers(doubtful))
        return "ok", Message("wings.base-cut", landmarks=_numbers(cut)) if cut.any() else ""

    status, reason = verdict()
    landmarks = np.where(present[:, None], wing.points, np.nan)
    crop = wing.pose.crop(wing.region)
    return replace(
        blank, landmarks=landmarks, doubts=doubts, status=status, reason=reason, crop=crop
    )


def check_imported(wing: Wing) -> Wing:
    """A file's landmarks are trusted, unless they cannot be a forewing's in this numbering."""
    if wing.given or wing.status != "ok":
        return wing
    present = ~np.isnan(wing.landmarks[:, 0])
    pose = Pose.usable(wing.landmarks)
    if pose is None:
        return replace(wing, status="rejected", reason=Message("wings.too-few-landmarks"))
    framed = transform(invert(pose.affine), wing.landmarks)
    doubts = _misfit(framed, present) / IMPORTED_MISFIT_DEVIATIONS
    if doubts.max() <= 1:
        return wing
    reason = Message("wings.misnumbered", landmarks=_numbers(doubts > 1))
    return replace(wing, doubts=doubts, status="review", reason=reason)
