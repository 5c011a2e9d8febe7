"""What never moves is no bee: a twig, a screw or a dead leaf that the model takes for one."""

from dataclasses import dataclass, field, replace

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Chunk, Ints, Mask, Points, facing
from beelens.entrance.sightings import MARK_RANGE
from beelens.entrance.tracks import runs

# A bee stands still if in a second she keeps within so many lengths, and holds her heading.
STILL_RANGE, STILL_HEADING = 0.25, 0.9
# Seconds. A guard may stand on the very same spot for a while, but not for this long, and not from
# the beginning to the end of a recording of more than the second.
LONGEST_STAND, SHORTEST_PROOF = 180, 9
# The share of that recording that it must span, and the share of its seconds in which it is found.
THROUGHOUT, FOUND = 0.9, 0.5
# A spot is forgotten when nothing was found on it for so many seconds.
PATIENCE = 30


@dataclass(frozen=True)
class Rests:
    """An entry per track and second in which it kept its place."""

    first: Ints
    count: Ints
    second: Ints
    place: Points
    # Whether `Minute.still` counts it as standing still, and then the sum of its headings.
    still: Mask
    facing: Points

    @classmethod
    def of(cls, chunk: Chunk, places: Points) -> "Rests":
        """The chunk must have a bee."""
        time = chunk.time[chunk.frame]
        first, last = runs(chunk.track, time // 1)
        at, count = first.astype(np.intp), last - first + 1
        sides = places.real, places.imag
        ranges = (np.maximum.reduceat(v, at) - np.minimum.reduceat(v, at) for v in sides)
        kept = np.hypot(*ranges) < STILL_RANGE * chunk.length
        ways = facing(chunk.bees, chunk.drift[chunk.frame, 0])
        # By the body's axis, so that a head taken for a tail in one frame does not matter.
        still = abs(np.add.reduceat(ways**2, at)) >= STILL_HEADING * np.add.reduceat(abs(ways), at)
        still &= time[last] - time[first] > 0.5
        place, way = np.add.reduceat(places, at) / count, np.add.reduceat(ways, at) * still
        columns = first, count, time[first].astype(np.int64), place, still, way
        return cls(*(column[kept] for column in columns))


@dataclass(eq=False)
class Spot:
    # Steady pixels.
    place: complex
    radius: float
    # Whole seconds: the first and the last in which something rested here, and how many had it.
    first: int
    last: int
    found: int = 1
    # By minute: what it added to the sightings, to those standing still, and to their headings.
    added: dict[int, Points] = field(default_factory=dict)

    def fixed(self, observed: float) -> bool:
        span = self.last + 1 - self.first
        throughout = observed > SHORTEST_PROOF and span > THROUGHOUT * observed
        return (throughout or span > LONGEST_STAND) and self.found > FOUND * min(span, observed)


@dataclass(frozen=True)
class Fixtures:
    spots: tuple[Spot, ...] = ()

    def holds(self, places: Points, time: Ints | Floats, margin: float = 1) -> Mask:
        held = np.zeros(np.broadcast(places, time).shape, bool)
        for spot in self.spots:
            there = abs(places - spot.place) < margin * spot.radius
            held |= there & (time >= spot.first) & (time < spot.last + 1)
        return held

    def removed(self, chunk: Chunk) -> Chunk:
        """The chunk with only its bees."""
        if not self.spots or not len(chunk.track):
            return chunk
        rests, kept = Rests.of(chunk, chunk.places), np.ones(len(chunk.track), bool)
        held = self.holds(rests.place, rests.second)
        for first, count in zip(rests.first[held], rests.count[held], strict=True):
            kept[first : first + count] = False
        columns = {name: getattr(chunk, name)[kept] for name in ("frame", "track", "seen", "bees")}
        return replace(chunk, **columns)


class Spots:
    """The places at which something rests."""

    def __init__(self) -> None:
        self._open: list[Spot] = []
        self._closed: list[Spot] = []

    def add(self, rests: Rests, length: float) -> None:
        sums = np.column_stack([rests.count, rests.count * rests.still, rests.facing])
        for at in np.argsort(rests.second, kind="stable"):
            place, second = complex(rests.place[at]), int(rests.second[at])
            spot = next((s for s in self._open if abs(s.place - place) < s.radius), None)
            if not spot:
                self._open.append(spot := Spot(place, MARK_RANGE * length, second, second))
            spot.found += second > spot.last
            spot.last = second
            spot.place += (place - spot.place) / spot.found
            spot.added[second // 60] = spot.added.get(second // 60, 0) + sums[at]
        now = rests.second.max(initial=0)
        for spot in [s for s in self._open if now - s.last > min(PATIENCE, 2 * s.found + 1)]:
            self._open.remove(spot)
            self._closed += [spot] if spot.fixed(spot.last) else []

    def fixtures(self, observed: float) -> Fixtures:
        """`observed` is the seconds so far in which something could be seen."""
        return Fixtures(tuple(spot for spot in self._closed + self._open if spot.fixed(observed)))
