"""What is kept of each track: enough to count it at any entrance without its sightings."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, inside
from beelens.entrance.bees import POLLEN_IN_VIDEO
from beelens.entrance.chunk import Chunk, Ints, Mask, Points, as_xy, facing

# Speed is taken over stretches this long, in which jitter is small beside a walk.
STRIDE_SECONDS = 0.5
# A track's velocity at an end is taken over so many frames.
END_FRAMES = 2
# So many tracks are kept to be shown, in about so many points each.
KEPT_PATHS, PATH_POINTS = 400, 200
_COMPASS = np.exp(2j * np.pi * np.arange(8) / 8)

# Places are in steady pixels. Pairs are for the track's beginning and its end.
DIGEST = np.dtype(
    [
        ("time", "f8", 2),
        ("place", "c8", 2),
        # Bee lengths a second.
        ("velocity", "c8", 2),
        # Whether the picture's edge was within a bee's length or a frame's flight.
        ("at_edge", "?", 2),
        # The farthest she got toward each point of `_COMPASS`.
        ("farthest", "c8", len(_COMPASS)),
        ("length", "f4"),
        ("facing", "c8"),
        *((name, "f4") for name in ("frames", "path", "path_seconds", "on_ramp", "pollen")),
    ]
)
Digests = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Track:
    id: int
    start: float
    end: float
    # Bee lengths a second.
    speed: float
    # Seconds. NaN without a ramp.
    on_ramp: float
    # Her mean heading, in degrees clockwise from the top of the picture.
    heading: float
    kind: str


def degrees(vector: complex) -> float:
    return math.degrees(math.atan2(vector.real, -vector.imag)) % 360 if vector else math.nan


def runs(*keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """The first and last index of each run of equal keys."""
    changes = np.flatnonzero(np.any([np.diff(key) != 0 for key in keys], 0))
    return np.append(0, changes + 1), np.append(changes, len(keys[0]) - 1)


class Tracks:
    def __init__(self, size: tuple[int, int]) -> None:
        self._size, self._count, self._any_ramp = size, 0, False
        self._table = np.zeros(256, DIGEST)
        # By track, for the first few: her way, in steady pixels.
        self.paths: dict[int, Points] = {}

    @property
    def digests(self) -> Digests:
        """Track n is at n - 1."""
        return self._table[: self._count]

    def _add_ends(
        self, own: Digests, chunk: Chunk, places: Points, first: Ints, last: Ints
    ) -> None:
        time, new = chunk.time[chunk.frame], own["frames"] == 0
        inner = np.minimum(first + END_FRAMES, last), np.maximum(last - END_FRAMES, first)
        # A track with one frame in this chunk takes its velocity from the neighbouring chunk.
        carried = (first == last) & ~new
        since = np.where(carried, own["time"][:, 1], time[inner[1]])
        origin = np.where(carried, own["place"][:, 1], places[inner[1]])
        spans = np.stack([time[inner[0]] - time[first], time[last] - since], 1)
        moves = np.stack([places[inner[0]] - places[first], places[last] - origin], 1)
        velocity = moves / np.maximum(spans, 1e-3) / chunk.length
        young = own["frames"] <= 1
        own["velocity"][young, 0], own["velocity"][:, 1] = velocity[young, 0], velocity[:, 1]

        ends = np.stack([first, last], 1)
        centre = chunk.bees.centre[ends]
        leap = abs(as_xy(moves)) / END_FRAMES
        room = np.minimum(centre, np.array(self._size) - centre) - leap
        values = {"time": time[ends], "place": places[ends], "at_edge": room.min(-1) < chunk.length}
        for name, value in values.items():
            own[name][new, 0], own[name][:, 1] = value[new, 0], value[:, 1]

    def _add_paths(self, tracks: Ints, pieces: list[Points]) -> None:
        for track, piece in zip(tracks[tracks <= KEPT_PATHS].tolist(), pieces, strict=False):
            path = np.append(self.paths.get(track, piece[:0]), piece)
            self.paths[track] = np.append(path[: -1 : 1 + len(path) // PATH_POINTS], path[-1])

    def add(self, chunk: Chunk, places: Points, seconds: Floats, ramp: Floats | None) -> None:
        """`seconds` is how long each frame stands for."""
        self._any_ramp |= ramp is not None
        if not len(places):
            return
        first, last = runs(chunk.track)
        rows = chunk.track[first] - 1
        self._count = max(self._count, int(rows[-1]) + 1)
        if self._count > len(self._table):
            self._table = np.append(self._table, np.zeros(self._count, DIGEST))
        own, starts = self._table[rows], first.astype(np.intp)
        self._add_ends(own, chunk, places, first, last)
        self._add_paths(chunk.track[first], np.split(places, starts[1:]))

        reach = (places[:, None] * _COMPASS.conj()).real
        owner = np.repeat(np.arange(len(first)), (last - first + 1).astype(np.intp))
        at, way = np.nonzero(reach == np.maximum.reduceat(reach, starts)[owner])
        farther = reach[at, way] > (own["farthest"] * _COMPASS.conj()).real[owner[at], way]
        farther |= own["frames"][owner[at]] == 0
        own["farthest"][owner[at[farther]], way[farther]] = places[at[farther]]

        time = chunk.time[chunk.frame]
        a, b = runs(chunk.track, time // STRIDE_SECONDS)
        np.add.at(own["path"], owner[a], abs(places[b] - places[a]) / chunk.length)
        np.add.at(own["path_seconds"], owner[a], time[b] - time[a])
        on_ramp = np.zeros(len(places), bool) if ramp is None else inside(ramp, as_xy(places))
        own["on_ramp"] += np.add.reduceat(on_ramp * seconds[chunk.frame], starts)
        own["facing"] += np.add.reduceat(facing(chunk.bees, chunk.drift[chunk.frame, 0]), starts)
        own["pollen"] += np.add.reduceat(chunk.bees.pollen, starts)
        own["frames"] += last - first + 1
        own["length"] = chunk.length
        self._table[rows] = own

    def kinds(self) -> list[str]:
        """Whether each bee carries pollen, by the mean probability along her track."""
        table = self.digests
        carries = table["pollen"] / np.maximum(table["frames"], 1) >= POLLEN_IN_VIDEO
        return ["pollen" if one else "" for one in carries.tolist()]

    def summaries(self, kinds: list[str], bees: Mask) -> list[Track]:
        table = self.digests
        speed = table["path"] / np.where(table["path_seconds"] > 0, table["path_seconds"], np.nan)
        on_ramp = table["on_ramp"] + (0 if self._any_ramp else np.nan)
        columns = (c.tolist() for c in (table["time"], speed, on_ramp, table["facing"]))
        return [
            Track(row + 1, times[0], times[1], pace, seconds, degrees(way), kinds[row])
            for row, (times, pace, seconds, way) in enumerate(zip(*columns, strict=True))
            if bees[row]
        ]
