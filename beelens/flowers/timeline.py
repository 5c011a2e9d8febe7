"""When each frame was taken, and how much time it stands for."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from beelens.core.geometry import Floats
from beelens.flowers.cameras import Camera
from beelens.flowers.recordings import Recording
from beelens.flowers.sightings import Flags
from beelens.media.clock import EPOCH, date_in, read_start, time_of

# A step this many times the usual one has lost a frame. Clocks that count whole seconds make
# steps uneven, so the usual one is the longest of the shortest four fifths.
GAP = 1.5
# Honey bees stay on a flower for 2 to 10 s, so at longer intervals most visits show only once.
LONGEST_TELLING_INTERVAL = 5.0
# Between a trail camera's bursts lie at least this many of the steps within one.
BURST_PAUSE = 3


def _usual(rising: Floats) -> float:
    return float(rising[int(0.8 * (len(rising) - 1))])


@dataclass(frozen=True)
class Timeline:
    # Per frame: since the first, and until the next or a gap. In frames if not `timed`.
    elapsed: Floats
    covers: Floats
    interval: float
    timed: bool
    # Of the first frame, by the camera's clock.
    start: datetime | None
    # Whether the frames come a few at a time, with long pauses between.
    bursts: bool = False

    @classmethod
    def of(cls, recording: Recording, camera: Camera, first: bool = True) -> "Timeline":
        """A start with a date is that of the camera's `first` recording."""
        if recording.stamps is None:
            interval = camera.interval or 1
            start = _start(recording, camera, first) if camera.interval else None
            covers = np.full(recording.frames, float(interval))
            elapsed = np.arange(recording.frames) * covers
            return cls(elapsed, covers, interval, bool(camera.interval), start)
        elapsed = np.array(recording.stamps, float) - recording.stamps[0]
        steps = np.diff(elapsed)
        rising = np.sort(steps[steps > 0])
        quick = rising[rising <= LONGEST_TELLING_INTERVAL]
        # In bursts of two, half the steps are pauses.
        paused = len(rising) / 3 < len(quick) < 0.95 * len(rising)
        bursts = paused and np.median(rising[len(quick) :]) > BURST_PAUSE * _usual(quick)
        usual = steps <= GAP * _usual(quick if bursts else rising)
        interval = float(steps[usual].mean())
        covers = np.append(np.where(usual, steps, interval), interval)
        start = EPOCH + timedelta(seconds=recording.stamps[0])
        return cls(elapsed, covers, interval, True, start, bool(bursts))

    @property
    def too_sparse(self) -> bool:
        return self.timed and self.interval > LONGEST_TELLING_INTERVAL

    @property
    def gap_after(self) -> Flags:
        """Per frame: whether footage is missing after it. It is after the last."""
        return np.append(np.diff(self.elapsed) > self.covers[:-1] * 1.001, True)

    def seconds(self, frame: int) -> float | None:
        return round(float(self.elapsed[frame]), 3) if self.timed else None

    def clock(self, frame: int, later: float = 0) -> str:
        if not self.start:
            return ""
        moment = self.start + timedelta(seconds=round(float(self.elapsed[frame]) + later, 3))
        return moment.isoformat(timespec="milliseconds" if self.interval < 1 else "seconds")


def _start(recording: Recording, camera: Camera, first: bool) -> datetime | None:
    path = recording.path(recording.files[0])
    named = time_of(path) if recording.is_video else None
    stated = datetime.fromisoformat(recording.started[:19]) if recording.started else named
    if not camera.start:
        return stated
    day, time = read_start(camera.start)
    if day and first:
        return datetime.combine(day, time)
    day = date_in(path) or (stated.date() if stated else None)
    return named or (datetime.combine(day, time) if day else None)
