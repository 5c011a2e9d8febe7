"""Counts a recording from its chunks, as they come or from storage."""

import math
from dataclasses import dataclass, replace

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance import find, passages
from beelens.entrance.chunk import Chunk
from beelens.entrance.links import LOOK_BACK
from beelens.entrance.minutes import MIN_LENGTH, NO_ENTRANCE, Minute, Minutes
from beelens.entrance.propose import propose
from beelens.entrance.source import Source
from beelens.entrance.tracks import Track, Tracks
from beelens.entrance.zones import Crossings, Event, Layout

# Cells of the heat map along the picture's longer side.
HEAT_CELLS = 48


@dataclass(frozen=True)
class Traffic:
    source: Source
    # With the entrance and the ramp that were used, and whether that entrance was proposed.
    layout: Layout
    proposed: bool
    # The time of the last frame, a bee's length in pixels, and the mean frame rate.
    end: float
    length: float | None
    fps: float | None
    # In order of time. Gaps have none.
    events: list[Event]
    minutes: list[Minute]
    tracks: list[Track]
    # [rows, columns] over the first frame: the seconds that bees spent in each cell.
    heat: Floats
    # The spans of time that were observed.
    watched: list[tuple[float, float]]

    def total(self, column: str) -> int | None:
        """The sum of a count of `Minute`. None if no minute has it."""
        counts = [getattr(m, column) for m in self.minutes if getattr(m, column) is not None]
        return sum(counts) if counts else None

    @property
    def entered(self) -> int | None:
        return self.total("entered")

    @property
    def left(self) -> int | None:
        return self.total("left")


class Tally:
    def __init__(self, source: Source, layout: Layout | None = None) -> None:
        self._source, self._layout = source, layout or Layout()
        # How small a bee another detector can find is not known.
        self._tracks, self._minutes = (
            Tracks(source.size),
            Minutes(MIN_LENGTH if source.model else 0),
        )
        self._crossings = [Crossings(zone) for zone in self._layout.zones]
        self._cell = max(source.size) / HEAT_CELLS
        self._heat = np.zeros([math.ceil(side / self._cell - 1e-9) for side in source.size[::-1]])
        self._watched: list[tuple[float, float]] = []
        self._ramp = self._layout.ramp
        self._length: float | None = None

    def _observe(self, time: Floats) -> Floats:
        """The seconds since each frame's predecessor, or 0 after time that was not observed."""
        seconds = np.diff(time, prepend=self._watched[-1][1] if self._watched else -np.inf)
        breaks = np.flatnonzero(seconds > LOOK_BACK)
        seconds[breaks] = 0
        for at in breaks.tolist():
            if at:
                self._watched[-1] = self._watched[-1][0], float(time[at - 1])
            self._watched.append((float(time[at]), float(time[at])))
        self._watched[-1] = self._watched[-1][0], float(time[-1])
        return seconds

    def add(self, chunk: Chunk) -> None:
        places, seconds, self._length = chunk.places, self._observe(chunk.time), chunk.length
        if self._layout.ramp is None and chunk.ramp:
            self._ramp = chunk.ramp.corners
        self._tracks.add(chunk, places, seconds, self._ramp)
        self._minutes.add(chunk, places, seconds)
        for crossings in self._crossings:
            crossings.add(chunk, places)
        (rows, columns), x, y = (
            self._heat.shape,
            places.real // self._cell,
            places.imag // self._cell,
        )
        shown = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        cells = (y * columns + x)[shown].astype(np.intp)
        spent = np.bincount(cells, seconds[chunk.frame][shown], self._heat.size)
        self._heat += spent.reshape(rows, columns)

    def count(self, entrance: Floats | None = None) -> Traffic:
        """The traffic so far: at this entrance, or else the layout's, or else a proposed one."""
        entrance = self._layout.entrance if entrance is None else entrance
        tracks, proposed = self._tracks.digests, entrance is None
        seen, kinds = passages.witnessed(tracks, self._watched), self._tracks.kinds(find.KINDS)
        if entrance is None and self._length:
            entrance = propose(tracks, seen, self._ramp, self._length)
        events = None if entrance is None else passages.events(tracks, seen, entrance, kinds)
        end = self._watched[-1][1] if self._watched else 0
        minutes = self._minutes.table(events, find.KINDS if self._source.model else (), end)
        crossed = [replace(e, kind=kinds[e.track - 1]) for c in self._crossings for e in c.events]
        counted = [
            event
            for event in (events or []) + crossed
            if minutes[int(event.time // 60)].gap in ("", NO_ENTRANCE)
        ]
        return Traffic(
            self._source,
            replace(self._layout, entrance=entrance, ramp=self._ramp),
            proposed,
            end,
            self._length,
            self._minutes.fps,
            sorted(counted, key=lambda event: (event.time, event.track)),
            minutes,
            self._tracks.summaries(kinds),
            self._heat.copy(),
            list(self._watched),
        )
