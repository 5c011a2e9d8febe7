"""The flower job as the app starts it, and the files that go in and out."""

import json
from dataclasses import asdict, replace

from beelens.browser.bridge import Report
from beelens.browser.records import Json
from beelens.browser.scenes import BrowserSceneHost
from beelens.flowers import flower_map, recordings, scan
from beelens.flowers.app.review import analysis_of, scans
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import flower_run, flowers_csv, visits_csv
from beelens.flowers.recordings import Recording, Source
from beelens.flowers.reel import open_reel
from beelens.flowers.sightings import Part
from beelens.flowers.survey import survey
from beelens.flowers.timeline import Timeline
from beelens.media.clock import date_in
from beelens.media.folders import with_suffix

FRAMES_PER_TICK = 16


def group(paths: list[str]) -> Json:
    """The recordings among dropped files, and the command line's results."""
    results = [path for path in with_suffix(paths, {".json"}) if path.endswith(flower_run.SUFFIX)]
    return {
        "sources": recordings.group(with_suffix(paths, recordings.SUFFIXES)),
        "results": results,
    }


def _described(recording: Recording) -> Json:
    named = date_in(recording.path(recording.files[0]))
    day = Timeline.of(recording, Camera("")).clock(0)[:10] or (named.isoformat() if named else "")
    fields = {key: getattr(recording, key) for key in ("name", "camera", "frames", "size")}
    stored = json.dumps(asdict(recording)).encode()
    return fields | {"day": day, "stamped": bool(recording.stamps), "record": stored}


def _part(part: Part) -> Json:
    stored = json.dumps(flower_run.from_part(part)).encode()
    return {"first": part.first, "stop": part.stop, "bee_size": part.bee_size, "record": stored}


def _raw(picture: scan.Picture | None) -> Json:
    return None if picture is None else {"size": picture.shape[1::-1], "rgb": picture.tobytes()}


def _moved(record: bytes, folder: str) -> Recording:
    """The files may be dropped again from another level of their folders."""
    return flower_run.to_recording(json.loads(record) | {"folder": folder})


async def look_into(host: BrowserSceneHost, report: Report, source: Json) -> Json:
    recording = await survey(host, Source(**source))
    async with open_reel(host, recording) as reel:
        return _described(recording) | {"backdrop": _raw(await scan.backdrop(reel))}


async def watch(
    host: BrowserSceneHost,
    report: Report,
    record: bytes,
    folder: str,
    camera: Json,
    first: int,
    bee_size: float | None,
) -> None:
    async def tick(frame: int) -> None:
        if frame % FRAMES_PER_TICK == 0:
            await report({"frame": frame})

    async with open_reel(host, _moved(record, folder)) as reel:
        async for one in scan.scan(reel, flower_run.to_camera(camera), first, bee_size, tick):
            await report(
                {"frame": one.part.stop, "part": _part(one.part), "sheet": _raw(one.sheet)}
            )


async def frame(host: BrowserSceneHost, report: Report, run: str, folder: str, index: int) -> Json:
    """As a JPEG to show, or why it cannot be shown."""
    recording = replace(scans[run].recording, folder=folder)
    async with open_reel(host, recording) as reel:
        view = scan.screen_view(recording.size)
        shown, unread = await reel.map([index], lambda _, scene: host.jpeg(scene, view))
    return {"jpeg": shown.get(index), "problem": unread.get(index, "")}


def open_result(data: bytes) -> Json:
    run = flower_run.read(data)
    parts = [
        _part(p) | {"sheet": sheet} for p, sheet in zip(run.scan.parts, run.sheets, strict=True)
    ]
    own = {"settings": run.camera, "first": run.first, "backdrop": run.backdrop, "parts": parts}
    return _described(run.scan.recording) | own


def new_camera(name: str) -> Camera:
    return Camera(name)


def checked_camera(camera: Json) -> Camera:
    return flower_run.to_camera(camera)


def read_outlines(data: bytes, name: str) -> Camera:
    return flowers_csv.choose(flowers_csv.read(data), name, alone=True)


def outlines_file(cameras: list[Json]) -> bytes:
    return flowers_csv.write(map(flower_run.to_camera, cameras))


def table(name: str, runs: list[Json]) -> bytes:
    return visits_csv.write(name, [analysis_of(run) for run in runs])


def map_file(run: Json, backdrop: bytes) -> bytes:
    return flower_map.document(analysis_of(run), backdrop)
