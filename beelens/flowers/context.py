"""Each sighting's score in the light of the others. The figures suit synthesised sequences."""

from itertools import count, pairwise

import numpy as np

from beelens.core.geometry import Floats, distances
from beelens.core.views import Size
from beelens.flowers.sightings import LIKELY, Indices, Sightings

# Distances are in lengths of a bee, and costs in log odds.
# Camera shake moves things in and out of the picture this near its edge.
EDGE, EDGE_COST = 0.3, 3.0
# A place is judged over so many frames at a time, since wind and light change through the day.
# They are cut into spells, and a short recording is taken to have at least so many.
FRAMES, SPELL, FEWEST_SPELLS = 600, 20, 8
# A place this wide, with doubtful sightings in this share of the spells, costs from 0 to MOST.
PLACE, CALM, RESTLESS, MOST = 0.8, 0.1, 0.8, 4.0
# Sightings this near, and at most so many frames apart, vouch for each other, so many in a row.
NEAR, APART, IN_A_ROW = 1.4, 2, 4
# What each adds beyond its own log odds, what a frame between them costs, and the most in all.
VOUCHED, MISSED_COST, MOST_SUPPORT = 2.0, 1.0, 2.5


def _restlessness(sightings: Sightings, frames: int, length: float) -> Floats:
    """A bud in the wind looks a little like a bee all day. Clear bees, however many, do not."""
    frame, doubtful = sightings.frame, sightings.score < LIKELY
    shares = np.zeros(len(sightings))
    edges = np.linspace(0, frames, max(1, round(frames / FRAMES)) + 1)
    for first, stop in pairwise(np.searchsorted(frame, edges).tolist()):
        if first == stop:
            continue
        # Three cells across make a square round each sighting.
        cells = sightings.centre[first:stop].clip(0) / max(4, PLACE * length / 3)
        (x, y), own = cells.astype(np.int64).T + 1, doubtful[first:stop]
        spell = (frame[first:stop] - frame[first]) // SPELL
        seen = np.zeros((x.max() + 2, y.max() + 2, spell[-1] + 1), bool)
        seen[x[own], y[own], spell[own]] = True
        near = np.any([seen[x + dx, y + dy] for dx in (-1, 0, 1) for dy in (-1, 0, 1)], 0)
        shares[first:stop] = near.sum(1) / max(edges[1] / SPELL, FEWEST_SPELLS)
    return shares


def _neighbours(sightings: Sightings, length: float) -> tuple[Indices, Indices]:
    """Pairs of sightings, of which the second is in the same frame or a later one."""
    frame, centre, pairs = sightings.frame, sightings.centre, [np.empty((2, 0), np.int64)]
    earlier = np.arange(len(frame), dtype=np.int64)
    for step in count(1):
        earlier = earlier[earlier + step < len(frame)]
        earlier = earlier[frame[earlier + step] - frame[earlier] <= APART]
        if not len(earlier):
            break
        found = earlier[distances(centre[earlier], centre[earlier + step]) < NEAR * length]
        pairs.append(np.stack([found, found + step]))
    first, second = np.concatenate(pairs, 1)
    return first, second


def _support(sightings: Sightings, odds: Floats, length: float) -> Floats:
    """The log odds of the best run of sightings that leads to each, and of that which follows."""
    (first, second), total = _neighbours(sightings, length), np.zeros(len(odds))
    apart = sightings.frame[second] - sightings.frame[first]
    # A run has one bee in a frame, so what lies beside her gets nothing from it.
    beside = np.full(len(odds), False)
    beside[np.where(odds[first] < odds[second], first, second)[apart == 0]] = True
    linked = (apart > 0) & ~beside[first] & ~beside[second]
    pair, cost = (first[linked], second[linked]), (apart[linked] - 1) * MISSED_COST
    for giver, taker in (pair, pair[::-1]):
        run = np.zeros(len(odds))
        for _ in range(IN_A_ROW):
            np.maximum.at(run, taker, (run + odds + VOUCHED)[giver].clip(max=MOST_SUPPORT) - cost)
        total += run
    return total


def in_context(sightings: Sightings, frames: int, size: Size, length: float) -> Floats:
    """Lower at restless places and at the edge. A faint sighting in a good run becomes `LIKELY`."""
    inside = np.minimum(sightings.centre, size - sightings.centre).min(1)
    cost = np.interp(_restlessness(sightings, frames, length), (CALM, RESTLESS), (0, MOST))
    cost += EDGE_COST * (inside < EDGE * length)
    clipped = sightings.score.clip(1e-3, 1 - 1e-3)
    odds = np.log(clipped / (1 - clipped)) - cost
    scores = np.where(cost > 0, 1 / (1 + np.exp(-odds)), sightings.score)
    return np.where(odds + _support(sightings, odds, length) >= 0, scores.clip(LIKELY), scores)
