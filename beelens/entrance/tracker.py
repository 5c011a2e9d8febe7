"""From the bees of each frame to chunks of tracks.

The tracker keeps only the last chunk and the frames since. So its time per frame is flat, and a
run that resumes from its last stored chunk gives the same tracks as one that was never stopped.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.views import Size
from beelens.entrance import chains, links
from beelens.entrance.bees import COLUMNS, Bees
from beelens.entrance.chunk import Chunk, Ints, Mask, Points, as_points, as_xy, facing, rounded
from beelens.entrance.motion import Tuning
from beelens.entrance.ramp import Ramp
from beelens.entrance.sightings import Sightings, marks

# Divides a minute, so that no chunk lies in two.
CHUNK_SECONDS = 4
# A chunk waits for so many seconds more: the longest break, and the steps after it.
LOOK_AHEAD = links.LOOK_BACK + 0.25
# A track needs so many sure sightings, and this share of all. Fewer is a screw or a shadow.
LEAST_SURE, LEAST_SURE_SHARE = 2, 0.2
# Unless one scores this much above sure, it needs this share. Chosen on the video with shadows.
OUTSTANDING, FAINT_SHARE = 0.3, 0.6
# So many ends of tracks are remembered. With only a few, the frames at hand are linked twice, the
# first time to find more.
DOORS, FEW_DOORS = 150, 60


@dataclass(frozen=True)
class Sighting:
    """The bees of one frame."""

    index: int
    time: float
    bees: Bees
    # As in `Chunk.drift`.
    drift: tuple[complex, complex] = (1, 0)


class Tracker:
    def __init__(
        self,
        size: Size,
        length: float,
        sure: float,
        after: Chunk | None = None,
        tuning: Tuning | None = None,
    ) -> None:
        """`length` is a bee's, in pixels. A score of `sure` is a bee's without further proof."""
        self._size, self.length = complex(*size), length
        self.ramp: Ramp | None = after.ramp if after else None
        self._sure, self._last, self._tuning = sure, after, tuning or Tuning()
        self._waiting: list[Sighting] = []

    def _border(self) -> float:
        return (self._waiting[0].time // CHUNK_SECONDS + 1) * CHUNK_SECONDS

    def add(self, sighting: Sighting) -> Iterator[Chunk]:
        while self._waiting and sighting.time >= self._border() + LOOK_AHEAD:
            yield self._settle()
        self._waiting.append(sighting)

    def finish(self) -> Iterator[Chunk]:
        while self._waiting:
            yield self._settle()

    def pass_over(self, index: Ints, time: Floats) -> Iterator[Chunk]:
        """Over frames without bees, of which only each minute's first and last are given."""
        yield from self.finish()
        none, last_track = np.empty(0, np.int64), self._last.last_track if self._last else 0
        empty = (
            index,
            time,
            np.tile([1 + 0j, 0], (len(time), 1)),
            none,
            none,
            none > 0,
            Bees.join([]),
        )
        doors = self._last.doors if self._last else ()
        self._last = Chunk(*empty, last_track, self.length, self.ramp, doors, abridged=True)
        yield self._last

    def _past(self) -> tuple[Floats, Points, Ints, Floats, Ints]:
        """The last chunk's end: times and drifts, and each sighting's frame, pose and track."""
        last, none = self._last, np.empty(0, np.int64)
        if not last:
            return np.empty(0), np.empty((0, 2), complex), none, np.empty((0, COLUMNS)), none
        first = int(last.time.searchsorted(last.end - LOOK_AHEAD))
        # A pose filled in at the very end holds its track to the link that was chosen.
        own = np.flatnonzero(
            (last.seen | (last.frame == len(last.time) - 1)) & (last.frame >= first)
        )
        own = own[np.argsort(last.frame[own], kind="stable")]
        frame = last.frame[own] - first
        return last.time[first:], last.drift[first:], frame, last.bees.rows[own], last.track[own]

    def _seen(self, time: Floats, drift: Points, frame: Ints, rows: Floats) -> Sightings:
        bees, (turn, shift) = Bees.from_rows(rows), drift[frame].T
        centre, scale = as_points(bees.centre), float(abs(drift[-1, 0])) / self.length
        return Sightings(
            frame,
            time[frame],
            (turn * centre + shift) / self.length,
            as_points(bees.box[:, 2:]) * abs(turn) / self.length,
            facing(bees, turn),
            bees.score,
            (centre - self._size / 2) * scale,
            self._size * scale,
            np.array(self._last.doors if self._last else (), complex) / self.length,
        )

    def _link(self, seen: Sightings, settled: Ints) -> Ints:
        if not len(seen.frame):
            return np.empty(0, np.int64)
        order, earlier = np.argsort(settled, kind="stable"), np.full(len(settled), -1, np.int64)
        same = settled[order[1:]] == settled[order[:-1]]
        earlier[order[1:][same]] = order[:-1][same]
        before = links.link(seen, earlier, self._tuning)
        if len(seen.doors) < FEW_DOORS:
            found = seen.place[len(settled) :][chains.doors(seen, before)[len(settled) :]]
            seen = replace(seen, doors=np.append(seen.doors, found))
            before = links.link(seen, earlier, self._tuning)
        return chains.without_about_turns(seen, before, len(settled))

    def _number(self, root: Ints, settled: Ints, score: Floats, due: Mask) -> tuple[Ints, int]:
        """Each sighting's track, or 0, and the highest number given out."""
        at, count = root.astype(np.intp), len(root)
        sure = np.bincount(at, score >= self._sure, count)
        outstanding = np.bincount(at, score >= self._sure + OUTSTANDING, count) > 0
        share = np.where(outstanding, LEAST_SURE_SHARE, FAINT_SHARE)
        proven = sure >= np.maximum(LEAST_SURE, share * np.bincount(at, None, count))
        new = np.flatnonzero(proven & due)
        last_track = self._last.last_track if self._last else 0
        numbers = np.concatenate([settled, np.zeros(count - len(settled), np.int64)])
        numbers[new] = last_track + 1 + np.arange(len(new))
        return numbers[root], last_track + len(new)

    def _settle(self) -> Chunk:
        border, waiting = self._border(), self._waiting
        now: Sequence[Sighting] = [s for s in waiting if s.time < border]
        time, drift, frame, rows, settled = self._past()
        low, high = len(time), len(time) + len(now)
        time = np.append(time, [s.time for s in waiting])
        drift = np.concatenate([drift, np.array([s.drift for s in waiting], complex)])
        counts = [len(s.bees) for s in waiting]
        frame = np.append(frame, np.repeat(np.arange(low, len(time)), counts)).astype(np.int64)
        rows = np.concatenate([rows, rounded(Bees.join([s.bees for s in waiting]).rows)])

        kept = ~marks(self._seen(time, drift, frame, rows), self._sure)
        kept[: len(settled)] = True
        frame, rows = frame[kept], rows[kept]
        seen, due = self._seen(time, drift, frame, rows), (frame >= low) & (frame < high)
        before = self._link(seen, settled)
        track, last_track = self._number(chains.roots(before), settled, seen.score, due)
        doors = np.append(seen.doors, seen.place[chains.doors(seen, before) & due]) * self.length

        nudge = as_xy(chains.steadying(seen, before) * due * self.length / drift[frame, 0])
        for column in (1, 5, 7):
            rows[:, column : column + 2] += nudge
        rows = rounded(rows)
        later = np.flatnonzero((before >= 0) & (track > 0)).astype(np.int64)
        between, source, poses = chains.filled(frame, time, rows, before[later], later)
        real = np.arange(len(frame) + len(between)) < len(frame)
        frame, track = np.append(frame, between), np.append(track, track[source])
        own = np.flatnonzero((track > 0) & (frame >= low) & (frame < high))
        own = own[np.lexsort((frame[own], track[own]))]
        self._waiting = waiting[len(now) :]
        self._last = Chunk(
            np.array([s.index for s in now], np.int64),
            time[low:high],
            drift[low:high],
            frame[own] - low,
            track[own],
            real[own],
            Bees.from_rows(np.concatenate([rows, poses])[own]),
            last_track,
            self.length,
            self.ramp,
            tuple(doors[-DOORS:].round().tolist()),
        )
        return self._last


def follow(
    sightings: Iterable[Sighting],
    size: Size,
    length: float,
    sure: float = 0.4,
    tuning: Tuning | None = None,
) -> Iterator[Chunk]:
    """The tracks of bees that were found elsewhere."""
    tracker = Tracker(size, length, sure, tuning=tuning)
    for sighting in sightings:
        yield from tracker.add(sighting)
    yield from tracker.finish()
