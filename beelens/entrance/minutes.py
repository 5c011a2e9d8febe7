"""The table of minutes, in which what could not be counted is a gap and never a zero."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Chunk, Points, facing
from beelens.entrance.tracks import degrees, runs
from beelens.entrance.zones import Event

# A minute below these is a gap. The length is in pixels, a little under the least that the model
# learned. `python -m bench.traffic limits` gives the counts on both sides of each.
MIN_FPS, MIN_LENGTH = 12, 20
# A bee stands still if in a second she keeps within so many lengths, and holds her heading.
STILL_RANGE, STILL_HEADING = 0.25, 0.9
# The reasons for a gap.
UNOBSERVED, SLOW, SMALL = "not observed", "too few frames", "bees too small"
NO_ENTRANCE = "no entrance"


def too_slow(fps: float) -> bool:
    # A camera set to exactly the limit may run a hair under it.
    return fps < 0.98 * MIN_FPS


@dataclass(frozen=True)
class Minute:
    # Seconds into the recording, and the seconds of this minute that were observed.
    start: float
    seconds: float = 0
    fps: float | None = None
    # Why there are no counts, or nothing.
    gap: str = ""
    entered: int | None = None
    left: int | None = None
    # Pollen carriers that went in, and drones that went in or out.
    pollen: int | None = None
    drones: int | None = None
    # The mean number of bees in view, of those standing still, and the mean heading of those.
    present: float | None = None
    still: float | None = None
    still_heading: float | None = None
    # "in", "out" or "in and out", if far above the hive's earlier days.
    surge: str = ""

    @property
    def net(self) -> int | None:
        return None if self.entered is None or self.left is None else self.entered - self.left

    def count(self, direction: str) -> int | None:
        return self.entered if direction == "in" else self.left

    def rate(self, direction: str) -> float | None:
        """Bees per whole minute."""
        count = self.count(direction)
        return None if count is None or not self.seconds else count * 60 / self.seconds


@dataclass
class _Sums:
    frames: int = 0
    seconds: float = 0
    # Frames that followed another closely enough to be timed.
    timed: int = 0
    length: float = 0
    bees: int = 0
    still: int = 0
    facing: complex = 0


def _standing(chunk: Chunk, places: Points) -> tuple[int, complex]:
    """The sightings of bees that stand still, and the sum of their headings."""
    time = chunk.time[chunk.frame]
    first, last = runs(chunk.track, time // 1)
    at, count = first.astype(np.intp), last - first + 1
    ranges = (
        np.maximum.reduceat(v, at) - np.minimum.reduceat(v, at) for v in (places.real, places.imag)
    )
    ways = facing(chunk.bees, chunk.drift[chunk.frame, 0])
    way = np.add.reduceat(ways, at)
    still = (np.hypot(*ranges) < STILL_RANGE * chunk.length) & (time[last] - time[first] > 0.5)
    # By the body's axis, so that a head taken for a tail in one frame does not matter.
    still &= abs(np.add.reduceat(ways**2, at)) >= STILL_HEADING * np.add.reduceat(abs(ways), at)
    return int(count[still].sum()), complex(way[still].sum())


class Minutes:
    def __init__(self, least_length: float) -> None:
        self._least_length = least_length
        self._sums: dict[int, _Sums] = defaultdict(_Sums)

    def add(self, chunk: Chunk, places: Points, seconds: Floats) -> None:
        sums = self._sums[int(chunk.start // 60)]
        sums.frames += len(seconds)
        sums.seconds += float(seconds.sum())
        sums.timed += int((seconds > 0).sum())
        sums.length += chunk.length * float((1 / abs(chunk.drift[:, 0])).sum())
        if len(places):
            still, way = _standing(chunk, places)
            sums.bees += len(places)
            sums.still += still
            sums.facing += way

    @property
    def fps(self) -> float | None:
        seconds = sum(sums.seconds for sums in self._sums.values())
        return sum(sums.timed for sums in self._sums.values()) / seconds if seconds else None

    def table(
        self, events: Iterable[Event] | None, kinds: Iterable[str], end: float
    ) -> list[Minute]:
        """`events` are the entrance's, or None without one. `kinds` are those that can be told."""
        counts: Counter[tuple[int, str]] = Counter()
        for event in events or ():
            counts[int(event.time // 60), event.direction] += 1
            if event.kind != "pollen" or event.direction == "in":
                counts[int(event.time // 60), event.kind] += 1
        table, told = [], set(kinds)
        for number in range(max(self._sums, default=-1) + 1):
            sums, start = self._sums.get(number, _Sums()), 60.0 * number
            fps = sums.timed / sums.seconds if sums.seconds else None
            if sums.frames > 1 and too_slow(fps or 0):
                gap = SLOW
            elif not sums.seconds or sums.seconds < min(60, end - start) / 2:
                gap = UNOBSERVED
            else:
                gap = SMALL if sums.length / sums.frames < self._least_length else ""
            if gap:
                table.append(Minute(start, sums.seconds, fps, gap))
                continue
            entered, left, pollen, drones = (
                counts[number, key] if events is not None and key in {"in", "out", *told} else None
                for key in ("in", "out", "pollen", "drone")
            )
            heading = degrees(sums.facing)
            table.append(
                Minute(
                    *(start, sums.seconds, fps, NO_ENTRANCE if events is None else ""),
                    *(entered, left, pollen, drones),
                    *(sums.bees / sums.frames, sums.still / sums.frames),
                    None if math.isnan(heading) else heading,
                )
            )
        return table
