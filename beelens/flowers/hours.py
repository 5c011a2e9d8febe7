"""Visits and observed time by camera, flower and hour."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from beelens.flowers.analysis import Analysis
from beelens.flowers.review import COUNTED
from beelens.media.clock import EPOCH

HOUR = 3600


@dataclass(frozen=True)
class Hour:
    camera: str
    flower: str
    # By the camera's clock. Without a start, hours since the recording began. Without times, empty.
    hour: str
    # Named only where the hour is not the clock's.
    recording: str
    minutes: float | None
    frames: int
    # None where nothing was observed, which is not the same as no visit.
    visits: int | None
    unsure: int | None

    @property
    def rate(self) -> float | None:
        """Visits per hour of observation."""
        return (
            round(60 * self.visits / self.minutes, 2)
            if self.minutes and self.visits is not None
            else None
        )


def _tally(analyses: Sequence[Analysis]) -> Iterable[Hour]:
    """For one camera's recordings that share a clock, or for one recording without."""
    seconds: dict[int, float] = {}
    frames: Counter[int] = Counter()
    visits: Counter[tuple[int, str, bool]] = Counter()
    for analysis in analyses:
        timeline, observed = analysis.timeline, analysis.scan.observed
        times = timeline.elapsed + (
            (timeline.start - EPOCH).total_seconds() if timeline.start else 0
        )
        hours = (times // HOUR).astype(np.int64) * timeline.timed
        ends = times + timeline.covers * observed
        for hour in set(hours.tolist()):
            inside = np.minimum(ends, (hour + 1) * HOUR) - np.maximum(times, hour * HOUR)
            seconds[hour] = seconds.get(hour, 0) + float(inside.clip(0).sum())
        frames.update(hours[observed].tolist())
        for visit in analysis.listed:
            visits[int(hours[visit.first]), visit.flower, visit.status in COUNTED] += 1
    camera, timeline = analyses[0].camera, analyses[0].timeline
    first, last = min(seconds), max(seconds)
    # Only days with footage are filled in, since a clock that was reset jumps by years.
    filled = sorted({hour // 24 * 24 + rest for hour in seconds for rest in range(24)})
    for flower in camera.names:
        for hour in (hour for hour in filled if first <= hour <= last):
            clock = (EPOCH + timedelta(hours=hour)).isoformat(timespec="minutes")
            counts = [visits[hour, flower, counted] for counted in (True, False)]
            known = frames[hour] or any(counts)
            yield Hour(
                camera.name,
                flower,
                clock if timeline.start else str(hour) if timeline.timed else "",
                "" if timeline.start else analyses[0].recording.name,
                round(seconds.get(hour, 0) / 60, 3) if timeline.timed else None,
                frames[hour],
                counts[0] if known else None,
                counts[1] if known else None,
            )


def by_hour(analyses: Iterable[Analysis]) -> list[Hour]:
    """A visit belongs to the hour of its arrival."""
    groups: dict[tuple[str, int], list[Analysis]] = {}
    for index, analysis in enumerate(analyses):
        key = analysis.camera.name, -1 if analysis.timeline.start else index
        groups.setdefault(key, []).append(analysis)
    return [hour for group in groups.values() for hour in _tally(group)]
