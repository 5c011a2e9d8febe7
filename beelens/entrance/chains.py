"""Work on linked sightings. `before` has the sighting before each one in its track, or -1."""

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Ints, Mask, Points, rounded
from beelens.entrance.sightings import Sightings

# Bee lengths. A track that travels less says nothing about where bees come and go.
TRAVEL = 1.2
# Bee lengths. A sighting this near to the line between its neighbours is off it by jitter alone.
WOBBLE = 0.15
# An about-turn: the heading's cosine is below this, and for so many seconds before and after it
# she walks so many lengths.
ABOUT_HEADING, ABOUT_SECONDS, ABOUT_WALK = -0.2, 0.5, 0.4


def roots(before: Ints) -> Ints:
    """The first sighting of each one's track."""
    root = np.where(before < 0, np.arange(len(before)), before)
    while not np.array_equal(root[root], root):
        root = root[root]
    return root


def _walk(links: Ints, start: Ints, count: int) -> Ints:
    for _ in range(count):
        start = np.where(links[start] < 0, start, links[start])
    return start


def without_about_turns(seen: Sightings, before: Ints, settled: int) -> Ints:
    """No bee turns about between two frames. If course and heading both do, one bee has gone in
    where another came out. The first `settled` sightings keep their links."""
    second = np.flatnonzero(before >= 0).astype(np.int64)
    after = np.full(len(before), -1, np.int64)
    after[before[second]] = second
    turn = (seen.facing[second] * seen.facing[before[second]].conj()).real
    second = second[(turn < ABOUT_HEADING) & (second >= settled)]
    first, frames = before[second], min(60, round(ABOUT_SECONDS / seen.interval))
    came = seen.place[first] - seen.place[_walk(before, first, frames)]
    went = seen.place[_walk(after, second, frames)] - seen.place[second]
    about = (came * went.conj()).real < -0.3 * abs(came * went)
    kept = before.copy()
    kept[second[about & (np.minimum(abs(came), abs(went)) > ABOUT_WALK)]] = -1
    return kept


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
