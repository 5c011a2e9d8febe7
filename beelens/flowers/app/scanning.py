"""The flower job as the app starts it, and the files that go in and out."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.outputs import Output, listed
from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.pipeline import in_order
from beelens.core.views import Size
from beelens.flowers import flower_map, recordings, scan
from beelens.flowers.app.review import Run, analysis_of, scans
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import flower_run, flowers_csv, visits_csv
from beelens.flowers.recordings import Recording, Source
from beelens.flowers.reel import each, open_reel
from beelens.flowers.sightings import Part
from beelens.flowers.survey import survey
from beelens.flowers.timeline import Timeline
from beelens.media.clock import date_in
from beelens.media.folders import with_suffix

FRAMES_PER_TICK = 16
# A frame's mark is a hash of its size and of this much of its middle, which is quick for a season.
MARKED_BYTES, MARK = 4096, 8


@dataclass(frozen=True)
class Raw:
    size: Size
    rgb: bytes


@dataclass(frozen=True)
class Described:
    name: str
    camera: str
    frames: int
    size: Size
    day: str
    stamped: bool
    record: bytes
    marks: bytes


@dataclass(frozen=True)
class StoredPart:
    first: int
    stop: int
    bee_size: float | None
    record: bytes


@dataclass(frozen=True)
class Progress:
    frame: int
    part: StoredPart | None = None
    sheet: Raw | None = None


@dataclass(frozen=True)
class Opened:
    """A result of the command line. Its pictures are JPEGs."""

    found: Described
    settings: Camera
    first: bool
    backdrop: bytes
    parts: list[tuple[StoredPart, bytes]]


def _described(recording: Recording, marks: bytes = b"") -> Described:
    named = date_in(recording.path(recording.files[0]))
    day = Timeline.of(recording, Camera("")).clock(0)[:10] or (named.isoformat() if named else "")
    return Described(
        *(recording.name, recording.camera, recording.frames, recording.size, day),
        *(bool(recording.stamps), json.dumps(flower_run.from_recording(recording)).encode(), marks),
    )


def _part(part: Part) -> StoredPart:
    record = json.dumps(flower_run.from_part(part)).encode()
    return StoredPart(part.first, part.stop, part.bee_size, record)


def _raw(picture: scan.Picture | None) -> Raw | None:
    return None if picture is None else Raw(picture.shape[1::-1], picture.tobytes())


def _recording(record: bytes) -> Recording:
    return flower_run.to_recording(json.loads(record))


async def discover(
    host: BrowserHost, report: Report[None], paths: list[str]
) -> tuple[list[Source], list[str], list[tuple[str, str]]]:
    """The recordings, the command line's results, and why any video cannot be opened."""
    results = [path for path in with_suffix(paths, {".json"}) if path.endswith(flower_run.SUFFIX)]
    sources, problems = await recordings.discover(host, with_suffix(paths, recordings.SUFFIXES))
    return sources, results, list(problems.items())


async def _marks(host: BrowserHost, source: Source) -> dict[str, bytes]:
    async def mark(place: int) -> bytes:
        path = source.path(source.files[place])
        with suppress(InputError):
            if (size := host.size(path)) > MARKED_BYTES / 4:
                middle = await host.part(path, size // 2, MARKED_BYTES)
                return hashlib.sha256(b"%d %b" % (size, middle)).digest()[:MARK]
        return b""

    marked = in_order(mark, each(range(len(source.files))), 4 * host.concurrency)
    return dict(zip(source.files, [one async for one in marked], strict=True))


async def look_into(
    host: BrowserHost,
    report: Report[None],
    source: Source,
    before: bytes | None = None,
    others: Sequence[bytes] = (),
) -> tuple[Described, Raw | None] | None:
    """The recording and its backdrop, or nothing if it has no more than it had `before`.

    `others` are the marks of all other recordings. Their frames are left out.
    """
    earlier = _recording(before).files if before else ()
    if set(source.files) <= set(earlier):
        return None
    marks = await _marks(host, source)
    taken = {own[at : at + MARK] for own in others for at in range(0, len(own), MARK)}
    if not (new := [n for n, file in enumerate(source.files) if marks[file] not in taken]):
        raise InputError(Message("flowers.counted-elsewhere"))
    recording = await survey(host, source.only(new))
    renamed = len(recording.files) == len(earlier) and set(earlier).isdisjoint(recording.files)
    if list(recording.files[: len(earlier)]) != list(earlier) and not renamed:
        raise InputError(Message("flowers.reordered"))
    async with open_reel(host, recording) as reel:
        backdrop = None if before else _raw(await scan.backdrop(reel))
    return _described(recording, b"".join(marks[file] for file in recording.files)), backdrop


def is_same(record: bytes, other: bytes) -> bool:
    """For footage and a result of the command line, which knows its files only by name."""
    one, two = _recording(record), _recording(other)
    ends = [f"/{r.path(r.files[0])}" if r.is_video else f"/{r.folder}" for r in (one, two)]
    nested = ends[0].endswith(f"/{two.name}") or ends[1].endswith(f"/{one.name}")
    return nested and (one.files, one.size, one.stamps) == (two.files, two.size, two.stamps)


async def watch(
    host: BrowserHost,
    report: Report[Progress],
    record: bytes,
    folder: str,
    camera: Camera,
    first: int,
    bee_size: float | None,
) -> None:
    """The files may have been dropped again from another level of their folders."""

    async def tick(frame: int) -> None:
        if frame % FRAMES_PER_TICK == 0:
            await report(Progress(frame))

    async with open_reel(host, replace(_recording(record), folder=folder)) as reel:
        async for one in scan.scan(reel, camera, first, bee_size, tick):
            await report(Progress(one.part.stop, _part(one.part), _raw(one.sheet)))


async def frame(
    host: BrowserHost, report: Report[None], run: str, folder: str, index: int
) -> tuple[bytes | None, str]:
    """As a JPEG to show, or why it cannot be shown."""
    recording = replace(scans[run].recording, folder=folder)
    async with open_reel(host, recording) as reel:
        view = scan.screen_view(recording.size)
        shown, unread = await reel.map([index], lambda _, scene: host.jpeg(scene, view))
    return shown.get(index), unread.get(index, "")


async def _read(host: BrowserHost, path: str, limit: int) -> bytes:
    if (data := await host.read(path, limit)) is None:
        raise InputError(Message("core.too-large", megabytes=limit // 10**6))
    return data


async def open_result(host: BrowserHost, report: Report[None], path: str) -> Opened:
    run = flower_run.read(await _read(host, path, flower_run.MAX_BYTES))
    parts = [*zip(map(_part, run.scan.parts), run.sheets, strict=True)]
    return Opened(_described(run.scan.recording), run.camera, run.first, run.backdrop, parts)


async def read_outlines(host: BrowserHost, report: Report[None], path: str, name: str) -> Camera:
    cameras = flowers_csv.read(await _read(host, path, flowers_csv.MAX_BYTES))
    return flowers_csv.choose(cameras, name, alone=True)


def checked_camera(camera: Camera) -> Camera:
    return camera


def outputs(runs: int) -> list[Output]:
    return listed("flowers", [*visits_csv.NAMES, "flowers.csv", *["map.svg"] * (runs == 1)])


def write(name: str, runs: list[Run], cameras: list[Camera], backdrop: bytes = b"") -> bytes:
    if name == "flowers.csv":
        return flowers_csv.write(cameras)
    analyses = [*map(analysis_of, runs)]
    if name == "map.svg":
        return flower_map.document(analyses[0], backdrop)
    return visits_csv.write(name, analyses)
