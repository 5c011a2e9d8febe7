"""What follows from a stored recording: its counts, its drawings and its files.

Each job takes the record of `entrance/schema.ts`, and reports `{"chunks": [first, end]}` to be
given those chunks' bytes.
"""

import asyncio
import json
from bisect import bisect_right
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from beelens.browser.bridge import Report
from beelens.browser.records import Json
from beelens.core.ports import SceneHost
from beelens.entrance import overlay, surges, words
from beelens.entrance.chunk import Chunk
from beelens.entrance.formats import mot, poses_csv, summary_json, traffic_csv, zones_json
from beelens.entrance.ramp import Ramp
from beelens.entrance.report import charts, page
from beelens.entrance.source import Source
from beelens.entrance.tally import Tally, Traffic

CHUNKS_AT_ONCE = 25
# The one being counted, the one on the screen, and one to go back to.
KEPT_OPEN = 3
_day = lru_cache(2000)(summary_json.read)


async def _chunks(report: Report[Json], first: int, end: int) -> AsyncIterator[Chunk]:
    for start in range(first, end, CHUNKS_AT_ONCE):
        for data in await report({"chunks": [start, min(start + CHUNKS_AT_ONCE, end)]}):
            yield Chunk.from_bytes(data)


class _Open:
    """A recording's tally, which takes in only the chunks that are new."""

    def __init__(self, source: str, layout: str) -> None:
        fields, marked = json.loads(source), zones_json.read(layout.encode())
        if marked.ramp is not None:
            marked = replace(marked, ramp=Ramp.clockwise(marked.ramp).corners)
        self._tally = Tally(Source(**fields | {"size": tuple(fields["size"])}), marked)
        self._turn = asyncio.Lock()
        self._counted: tuple[object, Traffic, overlay.Painter] | None = None
        self.starts: list[float] = []
        self.drift = np.eye(2, 3)

    async def counted(
        self, report: Report[Json], recording: Json
    ) -> tuple[Traffic, overlay.Painter]:
        async with self._turn:
            async for chunk in _chunks(report, len(self.starts), recording["chunks"]):
                self._tally.add(chunk)
                self.starts.append(chunk.start)
                if chunk.start <= recording["pictureTime"]:
                    self.drift = chunk.drift_at(recording["pictureTime"])
            entrance = recording["layout"]["entrance"]
            key = len(self.starts), entrance
            if not self._counted or self._counted[0] != key:
                traffic = self._tally.count(entrance and np.array(entrance, float))
                self._counted = key, traffic, overlay.Painter(traffic)
            return self._counted[1:]


@lru_cache(KEPT_OPEN)
def _open(identity: str, source: str, layout: str) -> _Open:
    return _Open(source, layout)


def _opened(recording: Json) -> _Open:
    # A tally can be counted at any entrance, so moving that needs no new one.
    layout = recording["layout"] | {"entrance": None}
    return _open(recording["id"], json.dumps(recording["source"]), json.dumps(layout))


async def _traffic(report: Report[Json], recording: Json, days: list[bytes]) -> Traffic:
    traffic, _ = await _opened(recording).counted(report, recording)
    return surges.marked(traffic, map(_day, days))


def _facts(traffic: Traffic) -> list[tuple[str, str]]:
    minutes = [minute for minute in traffic.minutes if minute.present is not None]
    seconds = sum(minute.seconds for minute in minutes)
    if not seconds:
        return []
    present, still = (
        sum(getattr(minute, name) * minute.seconds for minute in minutes) / seconds
        for name in ("present", "still")
    )
    net = traffic.total("net")
    return [
        *([] if net is None else [("In minus out", f"{net:+}" if net else "0")]),
        ("Bees in view", f"{present:.1f}"),
        ("Standing still", f"{still:.1f}"),
        ("Frames a second", f"{traffic.fps or 0:.0f}"),
        ("Bee length", f"{traffic.length or 0:.0f} px"),
    ]


async def count(host: SceneHost, report: Report[Json], recording: Json, days: list[bytes]) -> Json:
    """`days` are the summaries of the colony's other recordings."""
    traffic = await _traffic(report, recording, days)
    crossed = [(event.zone, event.direction) for event in traffic.events if event.zone]
    headings = np.array([track.heading for track in traffic.tracks], float)
    return {
        "answer": words.answer(traffic),
        "advice": words.advice(traffic),
        "facts": _facts(traffic),
        "entered": traffic.entered,
        "left": traffic.left,
        "zones": [
            (zone.name, *(crossed.count((zone.name, way)) for way in ("in", "out")))
            for zone in traffic.layout.zones
        ],
        "minutes": traffic.minutes,
        "layout": zones_json.fields(traffic.layout),
        "drift": _opened(recording).drift,
        "traffic": charts.traffic(traffic),
        "charts": charts.heat_map(traffic) + charts.rose(headings),
        "summary": summary_json.write(traffic, recording["problem"]),
    }


async def drawings(host: SceneHost, report: Report[Json], recording: Json, second: int) -> str:
    """As JSON, the time and drawing of each frame in that second, or one for its start."""
    opened = _opened(recording)
    _, painter = await opened.counted(report, recording)
    reach = second - overlay.TRAIL_SECONDS, second + 1
    first, end = (bisect_right(opened.starts, time) for time in reach)
    chunks = [chunk async for chunk in _chunks(report, max(0, first - 1), end)]
    times = [time for chunk in chunks for time in chunk.time.tolist() if 0 <= time - second < 1]
    return json.dumps(
        [(time, painter.at(time, chunks)) for time in times or [second]], default=vars
    )


async def write(
    host: SceneHost, report: Report[Json], recording: Json, days: list[bytes], name: str
) -> None:
    """Reports the file of that name as `{"piece": bytes}`, one after another."""
    if name in ("bees.csv", "tracks.txt"):
        file, poses = recording["source"]["file"], name == "bees.csv"
        await report({"piece": poses_csv.HEADER if poses else b""})
        async for chunk in _chunks(report, 0, recording["chunks"]):
            await report({"piece": poses_csv.of_chunk(file, chunk) if poses else mot.write(chunk)})
        return
    traffic = await _traffic(report, recording, days)
    writers: dict[str, Callable[[list[Traffic]], bytes]] = {
        "events.csv": traffic_csv.events,
        "crossings.csv": traffic_csv.crossings,
        "minutes.csv": traffic_csv.minutes,
        "tracks.csv": traffic_csv.tracks,
        "report.html": lambda _: page.recording(traffic, recording["problem"]),
        "summary.json": lambda _: summary_json.write(traffic, recording["problem"]),
    }
    await report({"piece": writers[name]([traffic])})


def days(summaries: list[bytes]) -> str:
    return charts.days([_day(summary) for summary in summaries])
