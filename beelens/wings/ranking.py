"""Colonies in order of how well they meet a standard."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from beelens.core.statistics import wilson_low
from beelens.wings.colony import Summary

# The two that most breeders select for. The other standards lie between them, and so would seem
# to fit any hybrid.
USUAL = ("carnica", "mellifera")


@dataclass(frozen=True)
class Place:
    summary: Summary
    # Where it stood in the list that was ranked.
    index: int
    # None, None and NaN for a colony that cannot be judged.
    rank: int | None
    within: int | None
    share: float


@dataclass(frozen=True)
class Ranking:
    standard: str
    places: list[Place]


def best_fit(summaries: Sequence[Summary]) -> str:
    """For a user who has chosen no standard: the usual one that more wings meet."""
    totals: Counter[str] = Counter()
    for summary in summaries:
        totals.update(summary.within)
    return max(
        [name for name in totals if name in USUAL] or totals or USUAL, key=totals.__getitem__
    )


def rank(summaries: Sequence[Summary], standard: str | None = None) -> Ranking:
    """By the lower confidence bound of the share within limits, so 48 of 50 beats 2 of 2."""
    name = standard or best_fit(summaries)
    bounds = [wilson_low(s.within[name], s.judged) if s.judged else -1 for s in summaries]
    places: list[Place] = []
    first_with: dict[float, int] = {}
    for index in sorted(range(len(summaries)), key=lambda i: (-bounds[i], summaries[i].name)):
        summary = summaries[index]
        if summary.judged:
            within, place = (
                summary.within[name],
                first_with.setdefault(bounds[index], len(places) + 1),
            )
            places.append(Place(summary, index, place, within, within / summary.judged))
        else:
            places.append(Place(summary, index, None, None, math.nan))
    return Ranking(name, places)
