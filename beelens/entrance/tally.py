"""Counts a recording from its chunks, as they come or from storage."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance import minutes, passages, visibility
from beelens.entrance.chunk import Chunk, Mask, Points
from beelens.entrance.doubts import Doubts
from beelens.entrance.fixtures import Fixtures, Rests, Spots
from beelens.entrance.links import LOOK_BACK
from beelens.entrance.minutes import LOST, MIN_LENGTH, NO_ENTRANCE, Minute, Minutes
from beelens.entrance.openings import Openings
from beelens.entrance.propose import propose
from beelens.entrance.source import Source
from beelens.entrance.thumbnails import grid
from beelens.entrance.tracks import Track, Tracks
from beelens.entrance.zones import Crossings, Event, Layout

# Cells of the heat map along the picture's longer side.
HEAT_CELLS = 48
# Seconds after the picture clears, by when a camera has found its exposure.
SETTLED = 1


@dataclass(frozen=True)
class Traffic:
    source: Source
    # With the entrance and the ramp that were used, and whether no entrance was given.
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
    # The time that had frames in which no bee could have been seen.
    hidden: list[visibility.Hidden]
    # Where the entrance is likeliest, even if that is too unsure to count at.
    guess: Floats | None
    # What was taken for a bee, and never moved. It has no part in any of the above.
    fixtures: Fixtures
    # By track, for some of the first: her way, in steady pixels.
    paths: dict[int, Points]
    # The first moment worth showing, and the affine map from its pixels to steady ones.
    picture_time: float
    picture_drift: Floats

    def total(self, column: str) -> int | None:
        """The sum of a count of `Minute`. None if no minute has it."""
        counts = [getattr(m, column) for m in self.minutes if getattr(m, column) is not None]
        return sum(counts) if counts else None

    def range(self, direction: str) -> tuple[int, int] | None:
        """The least and the most bees that may have gone "in", or come "out"."""
        low, high = (self.total(f"{direction}_{end}") for end in ("low", "high"))
        return None if low is None or high is None else (low, high)

    @property
    def entered(self) -> int | None:
        return self.total("entered")

    @property
    def left(self) -> int | None:
        return self.total("left")


class Tally:
    def __init__(self, source: Source, layout: Layout | None = None) -> None:
        self._source, self._layout = source, layout or Layout()
        self._layout.check(source.size)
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
        self._visibility, self._openings = visibility.Visibility(source.size), Openings(source.size)
        self._spots = Spots()

    def _observe(self, chunk: Chunk) -> Floats:
        """The seconds since each frame's predecessor, or 0 after time that was not observed."""
        time = chunk.time
        seconds = np.diff(time, prepend=self._watched[-1][1] if self._watched else -np.inf)
        breaks = np.flatnonzero(seconds > LOOK_BACK * chunk.steps)
        seconds[breaks] = 0
        for at in breaks.tolist():
            if at:
                self._watched[-1] = self._watched[-1][0], float(time[at - 1])
            self._watched.append((float(time[at]), float(time[at])))
        self._watched[-1] = self._watched[-1][0], float(time[-1])
        return seconds

    def add(self, chunk: Chunk) -> None:
        places, seconds, self._length = chunk.places, self._observe(chunk), chunk.length
        if self._layout.ramp is None and chunk.ramp:
            self._ramp = chunk.ramp.corners
        self._tracks.add(chunk, places, seconds, self._ramp)
        rests = Rests.of(chunk, places) if len(places) else None
        self._minutes.add(chunk, rests, seconds)
        # What another detector calls a bee is its own affair.
        if rests and self._source.model:
            self._spots.add(rests, chunk.length)
        self._visibility.add(chunk)
        self._openings.add(chunk)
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

    def _heat_without(self, fixtures: Fixtures) -> Floats:
        centres = self._cell * (grid(self._heat.shape) + complex(*self._heat.shape[::-1]) / 2)
        heat = self._heat.copy()
        for spot in fixtures.spots:
            heat[abs(centres - spot.place) < self._cell + spot.radius] -= spot.found
        return heat.clip(0)

    def _bees(self, fixtures: Fixtures, watched: list[tuple[float, float]]) -> tuple[Mask, Mask]:
        """Which tracks are bees, and which of those were seen to appear and to vanish."""
        tracks = self._tracks.digests
        at_fixture = fixtures.holds(tracks["place"], tracks["time"], 2)
        unmoved = fixtures.holds(tracks["farthest"], tracks["time"][:, :1], 3).all(1)
        bees = (tracks["frames"] > 0) & ~unmoved
        return bees, passages.witnessed(tracks, watched) & ~at_fixture & bees[:, None]

    def count(self, entrance: Floats | None = None) -> Traffic:
        """The traffic so far: at this entrance, or else the layout's, or else one that the tracks
        leave no doubt about. Without any there are no counts."""
        entrance = guess = self._layout.entrance if entrance is None else entrance
        Layout(entrance).check(self._source.size)
        tracks, proposed = self._tracks.digests, entrance is None
        watched, hidden = visibility.split(self._watched, self._visibility.hidden(entrance))
        fixtures = self._spots.fixtures(sum(end - start for start, end in watched))
        bees, seen = self._bees(fixtures, watched)
        if proposed and self._length and watched:
            guess, supported = propose(tracks, seen, self._ramp, self._openings, self._length)
            if supported:
                return replace(self.count(guess), proposed=True)

        table, kinds = self._minutes.table(hidden, fixtures), self._tracks.kinds()
        events = [replace(e, kind=kinds[e.track - 1]) for c in self._crossings for e in c.events]
        if entrance is None:
            table = [replace(minute, gap=minute.gap or NO_ENTRANCE) for minute in table]
        else:
            passed = passages.through(tracks, seen, entrance)
            own, doubts = (
                passages.events(tracks, passed, kinds),
                Doubts(tracks, seen, passed, entrance),
            )
            told = bool(self._source.model)
            table, events = list(minutes.counted(table, own, doubts, told)), own + events
        unseen = [time for span in hidden for time in span[:2]]
        events = [
            event
            for event in events
            if table[int(event.time // 60)].gap
            in (("", NO_ENTRANCE, LOST) if event.zone else ("",))
            and bisect_left(unseen, event.time) % 2 == 0
        ]
        first, last = watched[0] if watched else (0, 0)
        shown = min(first + SETTLED, last) if hidden and hidden[0].start < first else first
        return Traffic(
            self._source,
            replace(self._layout, entrance=entrance, ramp=self._ramp),
            proposed,
            self._watched[-1][1] if self._watched else 0,
            self._length,
            self._minutes.fps,
            sorted(events, key=lambda event: (event.time, event.track)),
            table,
            self._tracks.summaries(kinds, bees),
            self._heat_without(fixtures),
            watched,
            hidden,
            guess,
            fixtures,
            {track: path for track, path in self._tracks.paths.items() if bees[track - 1]},
            *self._visibility.moment(shown),
        )
