"""How many visits were missed, estimated from empty stretches that a person checked at random."""

import random
from dataclasses import dataclass

from beelens.core.statistics import wilson_low
from beelens.flowers.analysis import Analysis

STRETCH = 10


@dataclass(frozen=True)
class Recall:
    checked: int
    missed: int
    # The share of all visits that were found, and the lower end of its 95% interval. A missed
    # visit that spans two stretches counts twice, so both err low.
    estimate: float | None
    low: float | None
    # The first frame of the stretch to check next.
    next: int | None


def recall(analysis: Analysis) -> Recall:
    """A visit that was added by hand is one that the detector missed."""
    empty, count = analysis.scan.observed.copy(), analysis.recording.frames
    found = [visit for visit in analysis.counted if visit.status != "added"]
    for visit in found:
        empty[visit.first : visit.last + 1] = False
    starts = list(range(0, count - STRETCH + 1, STRETCH))
    random.Random(count).shuffle(starts)
    starts = [start for start in starts if empty[start : start + STRETCH].all()]
    answers = {check.first: check.missed for check in analysis.review.checks}
    checked = [answers[start] for start in starts if start in answers]
    following = next((start for start in starts if start not in answers), None)
    if not checked or not found:
        return Recall(len(checked), sum(checked), None, None, following)
    shares = sum(checked) / len(checked), 1 - wilson_low(checked.count(False), len(checked))
    rest = int(empty.sum()) / STRETCH - len(checked)
    estimate, low = (len(found) / (len(found) + sum(checked) + share * rest) for share in shares)
    return Recall(len(checked), sum(checked), estimate, low, following)
