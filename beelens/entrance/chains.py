"""Work on linked sightings. `before` has the sighting before each one in its track, or -1."""

import numpy as np

from beelens.entrance.chunk import Ints, Mask, Points, rounded
from beelens.entrance.motion import Sightings
from beelens.geometry import Floats

# Bee lengths. A track that travels less says nothing about where bees come and go.
TRAVEL = 1.2
# Bee lengths. A sighting this near to the line between its neighbours is off it by jitter alone.
WOBBLE = 0.15


def roots(before: Ints) -> Ints:
    """The first sighting of each one's track."""
    root = np.where(before < 0, np.arange(len(before)), before)
    while not np.array_equal(root[root], root):
        root = root[root]
    return root


def doors(seen: Sightings, before: Ints) -> Mask:
    """Which sightings begin or end a track that travels, well within the frames at hand."""
    root, last = roots(before), np.ones(len(before), bool)
    last[before[before >= 0]] = False
    last &= abs(seen.place - seen.place[root]) > TRAVEL
    last &= np.bincount(root.astype(np.intp))[root] > 3
    doors = last.copy()
    doors[root[last]] = True
    first, final = seen.time.min(initial=np.inf), seen.time.max(initial=0)
    return np.asarray(doors & (seen.time > first + 0.2) & (seen.time < final - 0.2))


def filled(frame: Ints, time: Floats, rows: Floats, a: Ints, b: Ints) -> tuple[Ints, Ints, Floats]:
    """For the frames between sightings `a` and `b`: the frame, the sighting before, and a pose."""
    missed = (frame[b] - frame[a] - 1).astype(np.intp)
    a, b = np.repeat(a, missed), np.repeat(b, missed)
    between = frame[a] + 1 + np.arange(len(a)) - np.repeat(missed.cumsum() - missed, missed)
    share = (time[between] - time[frame[a]]) / np.maximum(time[frame[b]] - time[frame[a]], 1e-9)
    return between, a, rounded(rows[a] + share[:, None] * (rows[b] - rows[a]))


def steadying(seen: Sightings, before: Ints) -> Points:
    """The shift that averages each sighting with its neighbours, where she moves evenly."""
    last = np.flatnonzero((before >= 0) & (before[before] >= 0))
    middle, shift = before[last], np.zeros(len(before), np.complex128)
    first, time, place = before[middle], seen.time, seen.place
    share = (time[middle] - time[first]) / np.maximum(time[last] - time[first], 1e-9)
    off = place[first] + share * (place[last] - place[first]) - place[middle]
    shift[middle] = off * (abs(off) < WOBBLE) * 2 / 3
    return shift
