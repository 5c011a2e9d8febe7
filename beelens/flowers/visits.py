"""From sightings to visits: a bee that stays on a flower, in view or inside it."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, product

import numpy as np

from beelens.flowers.cameras import NO_FLOWER, Camera
from beelens.flowers.sightings import Flags, Sightings
from beelens.flowers.timeline import Timeline

# Distances are in lengths of a bee.
# A bee that hangs on a flower has its centre up to this far outside the outline.
MARGIN = 0.5
# A flying bee covers dozens of lengths in a second, so one that is still this near has landed.
STAY, STAY_SECONDS = 1.25, 0.9
# How far a bee may have walked since it was last seen: anywhere, and within one outline.
WALK, WALK_ON_FLOWER = 2.0, 6.0
# A bee in the air this near, just after a flower's bee was last seen, is that bee leaving.
TAKE_OFF = 6.0


@dataclass(frozen=True)
class _Seen:
    index: int
    frame: int
    time: float
    # In lengths of a bee.
    place: tuple[float, float]
    flower: int
    # Whether it is clearly inside that flower's outline, or clearly on no flower.
    clear: bool


@dataclass
class Track:
    """One bee at one place."""

    flower: int
    seen: list[_Seen] = field(default_factory=list)

    @property
    def indices(self) -> list[int]:
        return [one.index for one in self.seen]

    def landed(self, timed: bool) -> bool:
        least, times = STAY_SECONDS if timed else 1, [one.time for one in self.seen]
        for one in self.seen:
            later = bisect_left(times, one.time + least)
            if later < len(times) and math.dist(one.place, self.seen[later].place) <= STAY:
                return True
        return False


def _cost(track: Track, one: _Seen, outlined: bool) -> float:
    last = track.seen[-1]
    gap, hidden = math.dist(last.place, one.place), one.frame - last.frame - 1
    if one.flower != track.flower and (one.clear or gap > 1):
        return math.inf
    reach = WALK_ON_FLOWER if outlined and track.flower != NO_FLOWER else WALK
    return gap + 0.2 * min(hidden, 5) if gap <= reach else math.inf


def _link(seen: Sequence[_Seen], longest: float, outlined: bool) -> list[Track]:
    tracks: list[Track] = []
    current: list[Track] = []
    for _, group in groupby(seen, lambda one: one.frame):
        here = list(group)
        current = [track for track in current if here[0].time - track.seen[-1].time <= longest]
        pairs = sorted(
            (cost, t, s)
            for t, track in enumerate(current)
            for s, one in enumerate(here)
            if (cost := _cost(track, one, outlined)) < math.inf
        )
        free = set(range(len(here)))
        for _, t, s in pairs:
            if s in free and current[t].seen[-1].frame < here[s].frame:
                current[t].seen.append(here[s])
                free.remove(s)
        fresh = [Track(here[s].flower, [here[s]]) for s in sorted(free)]
        tracks += fresh
        current += fresh
    return tracks


def _split_at_flights(tracks: Sequence[Track]) -> list[Track]:
    """A bee that turned up nearby just as this one vanished, or the reverse, was this one."""
    # By frame and direction: sightings whose bee was not at that place a frame earlier, or later.
    loose: dict[tuple[int, int], list[_Seen]] = {}
    for track in tracks:
        frames = {one.frame for one in track.seen}
        for one, step in product(track.seen, (-1, 1)):
            if one.frame + step not in frames:
                loose.setdefault((one.frame, step), []).append(one)

    def flew(one: _Seen, step: int) -> bool:
        others = loose.get((one.frame + step, -step), ())
        return any(math.dist(one.place, other.place) <= TAKE_OFF for other in others)

    parts = []
    for track in tracks:
        parts.append(Track(track.flower, track.seen[:1]))
        for before, after in pairwise(track.seen):
            if after.frame - before.frame > 3 and (flew(before, 1) or flew(after, -1)):
                parts.append(Track(track.flower))
            parts[-1].seen.append(after)
    return parts


def commonest(flowers: list[int]) -> int:
    return max(sorted(set(flowers), reverse=True), key=flowers.count, default=NO_FLOWER)


def stays(
    sightings: Sightings, bees: Flags, timeline: Timeline, camera: Camera, length: float
) -> list[Track]:
    """The tracks on flowers, without those that are known to be fly-bys."""
    chosen = sightings[bees]
    flowers = camera.flower_at(chosen.centre, MARGIN * length)
    clear = np.full(len(chosen), False)
    for index, flower in enumerate(camera.flowers):
        own = flowers == index
        clear[own] = flower.depth(chosen.centre[own]) > 0.25 * length
    clear |= camera.flower_at(chosen.centre, 3 * MARGIN * length) == NO_FLOWER
    columns = np.flatnonzero(bees), chosen.frame, timeline.elapsed[chosen.frame]
    places = list(map(tuple, (chosen.centre / length).tolist()))
    seen = list(
        map(_Seen, *(c.tolist() for c in columns), places, flowers.tolist(), clear.tolist())
    )
    longest = max(camera.hidden + timeline.interval, 1.5 * timeline.interval)
    tracks = _split_at_flights(_link(seen, longest, bool(camera.flowers)))
    for track in tracks:
        # Its first sighting may have been on the rim, or over a neighbour.
        track.flower = commonest([one.flower for one in track.seen])
    untold = timeline.too_sparse or timeline.bursts
    return [t for t in tracks if t.flower != NO_FLOWER and (untold or t.landed(timeline.timed))]
