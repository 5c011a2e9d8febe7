"""`events.csv`, `minutes.csv` and `tracks.csv`."""

from collections.abc import Iterable

from beelens.core import table
from beelens.entrance.minutes import RANGES
from beelens.entrance.surges import Day
from beelens.entrance.tally import Traffic

EVENTS = ("file", "time", "track", "direction", "kind")
MINUTES = (
    *("file", "minute", "clock", "seconds", "fps", "in", "out", "net", "pollen_in", "drones"),
    *("present", "still", "still_heading", "surge", "gap"),
    *RANGES,
)
TRACKS = ("file", "track", "start", "end", "speed", "on_ramp", "heading", "kind")


def _round(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)


def _degrees(heading: float | None) -> float | None:
    return None if heading is None else round(heading, 0) % 360


def events(recordings: Iterable[Traffic]) -> bytes:
    """Passages through the entrance."""
    rows = (
        (traffic.source.file, round(e.time, 3), e.track, e.direction, e.kind)
        for traffic in recordings
        for e in traffic.events
        if not e.zone
    )
    return table.write(EVENTS, rows)


def crossings(recordings: Iterable[Traffic]) -> bytes:
    """Passages over the borders of the user's zones."""
    rows = (
        (traffic.source.file, round(e.time, 3), e.track, e.direction, e.kind, e.zone)
        for traffic in recordings
        for e in traffic.events
        if e.zone
    )
    return table.write((*EVENTS, "zone"), rows)


def minutes(recordings: Iterable[Traffic | Day]) -> bytes:
    rows: list[tuple[table.Cell, ...]] = []
    for day in (Day.of(r) if isinstance(r, Traffic) else r for r in recordings):
        for m in day.minutes:
            clock = day.clock(m.start)
            when = (
                day.name,
                int(m.start // 60),
                clock.isoformat(timespec="seconds") if clock else "",
            )
            counts = m.entered, m.left, m.net, m.pollen, m.drones
            seen = _round(m.present, 2), _round(m.still, 2), _degrees(m.still_heading)
            observed, ranges = (
                (round(m.seconds, 1), _round(m.fps, 1)),
                (getattr(m, n) for n in RANGES),
            )
            rows.append((*when, *observed, *counts, *seen, m.surge, m.gap, *ranges))
    return table.write(MINUTES, rows)


def tracks(recordings: Iterable[Traffic]) -> bytes:
    rows = (
        (
            *(traffic.source.file, t.id, round(t.start, 3), round(t.end, 3)),
            *(round(t.speed, 2), round(t.on_ramp, 2), _degrees(t.heading), t.kind),
        )
        for traffic in recordings
        for t in traffic.tracks
    )
    return table.write(TRACKS, rows)
