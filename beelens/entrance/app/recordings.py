"""What follows from a stored recording: its counts, its drawings and its files."""

import asyncio
import json
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.outputs import Output, listed
from beelens.core.geometry import Floats
from beelens.core.messages import Message, Value, restored
from beelens.entrance import outputs, overlay, surges, words
from beelens.entrance.app.stored import Asking, Stored, chunks, picture_drift
from beelens.entrance.formats import summary_json, zones_json
from beelens.entrance.minutes import NO_ENTRANCE, Minute
from beelens.entrance.ramp import Ramp
from beelens.entrance.report import charts
from beelens.entrance.source import Source
from beelens.entrance.tally import Tally, Traffic

# The one being counted, the one on the screen, and one to go back to.
KEPT_OPEN = 3
_day = lru_cache(2000)(summary_json.read)


class _Open:
    """A recording's tally, which takes in only the chunks that are new."""

    def __init__(self, source: Source, layout: bytes) -> None:
        marked = zones_json.read(layout)
        if marked.ramp is not None:
            marked = replace(marked, ramp=Ramp.clockwise(marked.ramp).corners)
        self._tally, self._turn = Tally(source, marked), asyncio.Lock()
        self._counted: tuple[object, Traffic, overlay.Painter] | None = None
        self.starts: list[float] = []

    async def counted(
        self, report: Report[Asking], recording: Stored
    ) -> tuple[Traffic, overlay.Painter]:
        async with self._turn:
            async for chunk in chunks(report, len(self.starts), recording["chunks"]):
                self._tally.add(chunk)
                self.starts.append(chunk.start)
            key = len(self.starts), zones_json.write(recording["layout"])
            if not self._counted or self._counted[0] != key:
                traffic = self._tally.count(recording["layout"].entrance)
                self._counted = key, traffic, overlay.Painter(traffic)
            return self._counted[1:]


@lru_cache(KEPT_OPEN)
def _open(identity: str, source: Source, layout: bytes) -> _Open:
    return _Open(source, layout)


def _opened(recording: Stored) -> _Open:
    # A tally can be counted at any entrance, so moving that needs no new one.
    layout = zones_json.write(replace(recording["layout"], entrance=None))
    return _open(recording["id"], recording["source"], layout)


async def _counted(report: Report[Asking], recording: Stored, days: list[bytes]) -> outputs.Counted:
    traffic, _ = await _opened(recording).counted(report, recording)
    marked, drift = surges.marked(traffic, map(_day, days)), await picture_drift(report, recording)
    return outputs.Counted(marked, restored(recording["problem"]), drift=drift)


@dataclass(frozen=True)
class Proposal:
    entrance: Floats | None
    # From the recording's picture to the pixels that its layout is in.
    drift: Floats | None
    advice: list[str]


async def propose(host: BrowserHost, report: Report[Asking], recording: Stored) -> Proposal:
    """The best guess at the entrance, and whether it is weak or nothing can be counted anyway."""
    counted = await _counted(report, recording, [])
    traffic = counted.traffic
    if all(minute.gap not in ("", NO_ENTRANCE) for minute in traffic.minutes):
        return Proposal(traffic.guess, counted.drift, [*words.advice(traffic)])
    weak = traffic.guess is not None and traffic.layout.entrance is None
    return Proposal(traffic.guess, counted.drift, [Message("entrance.weak-guess")] * weak)


def _sentences(text: Value) -> list[str]:
    if isinstance(text, Message) and text.code == "entrance.sentences":
        return [one for part in text.values.values() for one in _sentences(part)]
    return [str(text)]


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
    crossed = [(event.zone, event.direction) for event in traffic.events]
    return [
        *([] if net is None else [("In minus out", f"{net:+}" if net else "0")]),
        ("Bees in view", f"{present:.1f}"),
        ("Standing still", f"{still:.1f}"),
        ("Frames a second", f"{traffic.fps or 0:.0f}"),
        ("Bee length", f"{traffic.length or 0:.0f} px"),
        *(
            (zone.name, ", ".join(f"{crossed.count((zone.name, w))} {w}" for w in ("in", "out")))
            for zone in traffic.layout.zones
        ),
    ]


@dataclass(frozen=True)
class Count:
    # The count, and then its range and kinds.
    answer: list[str]
    advice: list[str]
    facts: list[tuple[str, str]]
    entered: int | None
    left: int | None
    ranges: list[tuple[int, int] | None]
    minutes: list[Minute]
    ramp: Floats | None
    drift: Floats | None
    # Figures, as HTML.
    traffic: str
    charts: str
    summary: bytes
    outputs: list[Output]


async def count(
    host: BrowserHost, report: Report[Asking], recording: Stored, days: list[bytes]
) -> Count:
    """`days` are the summaries of the colony's other recordings."""
    counted = await _counted(report, recording, days)
    traffic, notes = counted.traffic, [*map(restored, recording["notes"])]
    if counted.problem:
        notes.append(Message("entrance.part-read", file=traffic.source.file, why=counted.problem))
    names = [*outputs.OF_TRAFFIC, *outputs.OF_CHUNKS]
    headings = np.array([track.heading for track in traffic.tracks], float)
    return Count(
        _sentences(words.answer(traffic)),
        notes + words.advice(traffic),
        _facts(traffic),
        traffic.entered,
        traffic.left,
        [traffic.range("in"), traffic.range("out")],
        traffic.minutes,
        traffic.layout.ramp,
        counted.drift,
        charts.traffic(traffic),
        charts.heat_map(traffic) + charts.rose(headings),
        summary_json.write(traffic, counted.problem),
        listed("entrance", (n for n in names if n != "crossings.csv" or traffic.layout.zones)),
    )


async def drawings(
    host: BrowserHost, report: Report[Asking], recording: Stored, second: int
) -> str:
    """As JSON, the time and drawing of each frame in that second, or one for its start."""
    opened = _opened(recording)
    traffic, painter = await opened.counted(report, recording)
    reach = second - overlay.TRAIL_SECONDS, second + 1
    first, end = (bisect_right(opened.starts, time) for time in reach)
    near = [traffic.fixtures.removed(one) async for one in chunks(report, max(0, first - 1), end)]
    times = [time for chunk in near for time in chunk.time.tolist() if 0 <= time - second < 1]
    return json.dumps([(time, painter.at(time, near)) for time in times or [second]], default=vars)


async def write(
    host: BrowserHost,
    report: Report[Asking],
    recording: Stored,
    days: list[bytes],
    name: str,
    picture: bytes | None = None,
) -> None:
    """Reports the file of that name, piece by piece."""
    counted = replace(await _counted(report, recording, days), picture=picture)
    if name in outputs.OF_TRAFFIC:
        await report({"piece": outputs.OF_TRAFFIC[name](counted) or b""})
        return
    (header, lines), traffic = outputs.OF_CHUNKS[name], counted.traffic
    await report({"piece": header})
    async for chunk in chunks(report, 0, recording["chunks"]):
        await report({"piece": lines(traffic.fixtures.removed(chunk), traffic.source.file, 1)})


def days(summaries: list[bytes]) -> str:
    return charts.days([_day(summary) for summary in summaries])
