"""One decision teaches the rest: what looks like a confirmed bee rises, and like a leaf, falls."""

from collections.abc import Sequence

import numpy as np

from beelens.core.geometry import Floats, distances
from beelens.flowers.review import Review, Visit
from beelens.flowers.sightings import Sightings

# Likeness falls from 1 to 0 between these distances of looks.
ALIKE, UNLIKE = 1.6, 3.2
# In log odds. A perfect likeness lifts a score of 0.08 over a half, or sinks one of 0.999 under it.
LIFT, SINK = 2.5, 7.5
# A plant stays where it grows. Further off than this many lengths, its lesson counts half.
ROOTED = 2.0
EXAMPLES_PER_VISIT, MOST_EXAMPLES = 4, 200


def _examples(visits: Sequence[Visit]) -> list[int]:
    steps = ((visit.seen, -(-len(visit.seen) // EXAMPLES_PER_VISIT)) for visit in visits)
    return [index for seen, step in steps if step for index in seen[::step]][-MOST_EXAMPLES:]


def _likeness(sightings: Sightings, examples: Sequence[int], reach: float) -> Floats:
    best, looks = np.zeros(len(sightings)), np.ascontiguousarray(sightings.look)
    squares = (looks**2).sum(1)
    for index in (index for index in examples if squares[index]):
        gaps = squares - 2 * looks @ looks[index] + squares[index]
        near = np.flatnonzero(gaps < UNLIKE**2)
        likeness = np.interp(gaps[near].clip(0) ** 0.5, (ALIKE, UNLIKE), (1, 0))
        likeness[distances(sightings.centre[near], sightings.centre[index]) > reach] /= 2
        best[near] = np.maximum(best[near], likeness)
    return best


def taught(sightings: Sightings, scores: Floats, review: Review, length: float) -> Floats:
    """Each sighting's score in the light of the decisions."""
    bees = _examples([v for v in review.decided if v.status in ("confirmed", "added")])
    others = _examples([v for v in review.decided if v.status == "not a bee"])
    if not bees and not others:
        return scores
    scores = scores.clip(1e-3, 1 - 1e-3)
    odds = np.log(scores / (1 - scores)) + LIFT * _likeness(sightings, bees, np.inf)
    odds -= SINK * _likeness(sightings, others, ROOTED * length)
    return np.asarray(1 / (1 + np.exp(-odds)))
