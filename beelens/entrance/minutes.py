"""The table of minutes, in which what could not be counted is a gap and never a zero."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Chunk
from beelens.entrance.doubts import Doubts
from beelens.entrance.fixtures import Fixtures, Rests
from beelens.entrance.tracks import degrees, runs
from beelens.entrance.visibility import GLIMPSE, Hidden
from beelens.entrance.zones import Event

# A minute below these is a gap. The length is in pixels, a little under the least that the model
# learned. `python -m bench.traffic limits` gives the counts on both sides of each.
MIN_FPS, MIN_LENGTH = 12, 20
# The reasons for a gap, besides those of `visibility`.
UNOBSERVED, SLOW, SMALL = "not observed", "too few frames", "bees too small"
NO_ENTRANCE, LOST = "no entrance", "bees not followed"
RANGES = "in_low", "in_high", "out_low", "out_high"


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
    # Pollen carriers that went in. Drones are not told apart, so their column stays empty.
    pollen: int | None = None
    drones: int | None = None
    # The mean number of bees in view, of those standing still, and the mean heading of those.
    present: float | None = None
    still: float | None = None
    still_heading: float | None = None
    # "in", "out" or "in and out", if far above the hive's earlier days.
    surge: str = ""
    # The least and the most bees that may have passed.
    in_low: int | None = None
    in_high: int | None = None
    out_low: int | None = None
    out_high: int | None = None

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


def _by_minute(spans: Iterable[Sequence[float]]) -> dict[int, float]:
    seconds: dict[int, float] = defaultdict(float)
    for start, end in spans:
        for number in range(int(start // 60), math.ceil(end / 60)):
            seconds[number] += min(end, 60 * number + 60) - max(start, 60 * number)
    return seconds


class Minutes:
    def __init__(self, least_length: float) -> None:
        self._least_length = least_length
        self._sums: dict[int, _Sums] = defaultdict(_Sums)

    def add(self, chunk: Chunk, rests: Rests | None, seconds: Floats) -> None:
        minute, steps = chunk.time // 60, chunk.steps
        first, _ = runs(minute)
        columns = (
            steps,
            seconds,
            steps * (seconds > 0),
            steps * chunk.length / abs(chunk.drift[:, 0]),
        )
        totals = (np.add.reduceat(column, first.astype(np.intp)).tolist() for column in columns)
        for number, frames, lasting, timed, length in zip(
            minute[first].tolist(), *totals, strict=True
        ):
            sums = self._sums[int(number)]
            sums.frames += frames
            sums.seconds += lasting
            sums.timed += timed
            sums.length += length
        if rests:
            sums.bees += len(chunk.track)
            sums.still += int(rests.count[rests.still].sum())
            sums.facing += complex(rests.facing.sum())

    @property
    def fps(self) -> float | None:
        seconds = sum(sums.seconds for sums in self._sums.values())
        return sum(sums.timed for sums in self._sums.values()) / seconds if seconds else None

    def _seen(self, number: int, lost: dict[str, float], fixtures: Fixtures) -> Minute:
        """Without its counts. `lost` has the seconds in which nothing could be seen, by reason."""
        sums, start = self._sums.get(number, _Sums()), 60.0 * number
        fps = sums.timed / sums.seconds if sums.seconds else None
        seconds = max(0, sums.seconds - sum(lost.values()))
        if lost and seconds < min(GLIMPSE, sums.seconds / 2):
            return Minute(start, 0, fps, max(lost, key=lambda reason: lost[reason]))
        if sums.frames > 1 and too_slow(fps or 0):
            return Minute(start, seconds, fps, SLOW)
        if not seconds or sums.length / sums.frames < self._least_length:
            return Minute(start, seconds, fps, SMALL if seconds else UNOBSERVED)
        own = np.array([sums.bees, sums.still, sums.facing])
        own -= sum(spot.added.get(number, 0) for spot in fixtures.spots)
        present, still = (own[:2].real / (sums.frames * seconds / sums.seconds)).tolist()
        heading = degrees(complex(own[2].round(6)))
        return Minute(
            *(start, seconds, fps),
            present=present,
            still=still,
            still_heading=None if math.isnan(heading) else heading,
        )

    def table(self, hidden: Sequence[Hidden], fixtures: Fixtures) -> list[Minute]:
        """Without counts. `hidden` lies within the time that had frames."""
        reasons = sorted({span.reason for span in hidden})
        lost = {
            why: _by_minute(span[:2] for span in hidden if span.reason == why) for why in reasons
        }
        return [
            self._seen(n, {why: by[n] for why, by in lost.items() if n in by}, fixtures)
            for n in range(max(self._sums, default=-1) + 1)
        ]


def counted(
    minutes: Iterable[Minute], events: Iterable[Event], doubts: Doubts, tells_pollen: bool
) -> Iterator[Minute]:
    """With the entrance's events."""
    counts: Counter[tuple[int, str]] = Counter()
    for event in events:
        counts[int(event.time // 60), event.direction] += 1
        if event.direction == "in":
            counts[int(event.time // 60), event.kind] += 1
    for number, minute in enumerate(minutes):
        entered, left = counts[number, "in"], counts[number, "out"]
        if minute.gap or doubts.lost(number, entered + left):
            yield replace(minute, gap=minute.gap or LOST)
            continue
        fps = minute.fps or MIN_FPS
        ends = *doubts.around(entered, number, "in", fps), *doubts.around(left, number, "out", fps)
        pollen = counts[number, "pollen"] if tells_pollen else None
        ranges: dict[str, Any] = dict(zip(RANGES, ends, strict=True))
        yield replace(minute, entered=entered, left=left, pollen=pollen, **ranges)
