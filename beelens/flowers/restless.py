"""A place that keeps looking a little like a bee, as a bud in the wind does, counts for less."""

from itertools import pairwise

import numpy as np

from beelens.flowers.sightings import LIKELY, Sightings
from beelens.geometry import Floats

# A place is judged over this many frames at a time, since wind and light change through the day.
FRAMES = 300
# With fewer frames than this, a bee that is half hidden for a while would pass for a plant.
FEWEST_FRAMES = 60
# In lengths of a bee.
REACH = 0.75
# A place with doubtful sightings in this share of the frames, or more, begins to lose log odds,
# up to MOST. Chosen on synthesised sequences with wind.
CALM, RESTLESS, MOST = 0.08, 0.4, 3.0


def steadied(sightings: Sightings, frames: int, length: float) -> Floats:
    """The scores, lowered at restless places. Clear bees, however many, make no place restless."""
    scores, frame = sightings.score.clip(1e-4, 1 - 1e-4), sightings.frame
    loss = np.zeros(len(sightings))
    edges = np.linspace(0, frames, max(1, round(frames / FRAMES)) + 1)
    bounds = np.searchsorted(frame, edges).tolist()
    for first, stop in pairwise(bounds):
        if first == stop:
            continue
        # Three cells across make a square round each sighting.
        cells = (sightings.centre[first:stop].clip(0) / max(4, 2 * REACH * length / 3)).astype(
            np.int64
        ) + 1
        counts = np.zeros(cells.max(0) + 2)
        np.add.at(counts, tuple(cells[scores[first:stop] < LIKELY].T), 1)
        x, y = cells.T
        near = sum(counts[x + dx, y + dy] for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        share = near / max(edges[1], FEWEST_FRAMES)
        loss[first:stop] = np.interp(share, (CALM, RESTLESS), (0, MOST))
    lowered = 1 / (1 + (1 - scores) / scores * np.exp(loss))
    return np.where(loss > 0, lowered, sightings.score)
