"""The files that come of a recording, in the app and on the command line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Chunk
from beelens.entrance.formats import mot, poses_csv, summary_json, traffic_csv, zones_json
from beelens.entrance.report import page
from beelens.entrance.tally import Traffic


@dataclass(frozen=True)
class Counted:
    traffic: Traffic
    # Why the video ended early, or nothing.
    problem: str = ""
    # A frame as JPEG: the one at the traffic's `picture_time`, or else one with this drift.
    picture: bytes | None = None
    drift: Floats | None = None
    # What the user must know of how the video was read.
    notes: Sequence[str] = ()


# By name: what writes it. None if the recording has no such file.
OF_TRAFFIC: dict[str, Callable[[Counted], bytes | None]] = {
    "minutes.csv": lambda c: traffic_csv.minutes([c.traffic]),
    "events.csv": lambda c: traffic_csv.events([c.traffic]),
    "crossings.csv": lambda c: (
        traffic_csv.crossings([c.traffic]) if c.traffic.layout.zones else None
    ),
    "tracks.csv": lambda c: traffic_csv.tracks([c.traffic]),
    "zones.json": lambda c: zones_json.write(c.traffic.layout),
    "summary.json": lambda c: summary_json.write(c.traffic, c.problem, c.notes),
    "report.html": lambda c: page.recording(c.traffic, c.problem, c.picture, c.drift, c.notes),
}
# Too long to hold whole. By name: the header, and what writes a chunk's lines, given the
# recording's name and the number of its first frame. Take `Traffic.fixtures` out of it first.
OF_CHUNKS: dict[str, tuple[bytes, Callable[[Chunk, str, int], bytes]]] = {
    "bees.csv": (poses_csv.HEADER, lambda chunk, name, _: poses_csv.of_chunk(name, chunk)),
    "tracks.txt": (b"", lambda chunk, _, first: mot.write(chunk, first)),
}
