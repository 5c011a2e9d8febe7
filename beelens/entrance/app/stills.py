"""Pictures of an entrance, as the app asks about them. See `shell/store/entrance.ts`."""

import math
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import TypedDict

import numpy as np

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.core.names import FileNames
from beelens.core.pipeline import in_order
from beelens.core.ports import Scene
from beelens.core.views import Region, Size, View
from beelens.entrance import job
from beelens.entrance.bees import POLLEN_IN_STILL, Bees
from beelens.entrance.formats import poses_csv, yolo
from beelens.entrance.ramp import Ramp
from beelens.entrance.report import charts
from beelens.media.recordings import open_recording

# A kept picture is at most this long: bees of 1/60 of it are still large enough to learn from.
KEPT_SIDE = 2560


class Marked(TypedDict):
    """A stored picture's part in a download. A bee is a row of `Bees.rows`."""

    path: str
    size: Size
    bees: Floats
    ramp: Floats | None


@dataclass(frozen=True)
class Studied:
    size: Size
    model: str
    bees: Floats
    ramp: Floats | None
    picture: bytes


@dataclass(frozen=True)
class Looked:
    path: str
    still: Studied | None
    problem: str = ""


async def picture_of(host: BrowserHost, scene: Scene, side: int = KEPT_SIDE) -> bytes:
    whole = Region(0, 0, *scene.size)
    size = whole.resized(min(1, side / max(scene.size)))
    return await host.jpeg(scene, View(whole, size, size))


async def _study(host: BrowserHost, scene: Scene) -> Studied:
    try:
        still, picture = await job.study(host, scene), await picture_of(host, scene)
    finally:
        scene.close()
    # A record holds kinds as yes or no. Only the user can say that a bee is a drone.
    pollen = (still.bees.pollen >= POLLEN_IN_STILL).astype(float)
    bees = replace(still.bees, pollen=pollen).rows
    return Studied(
        still.size, still.model, bees, still.ramp.corners if still.ramp else None, picture
    )


async def look(host: BrowserHost, report: Report[Looked], paths: list[str]) -> None:
    async def each() -> AsyncIterator[str]:
        for path in paths:
            yield path

    async def work(path: str) -> Looked:
        try:
            return Looked(path, await _study(host, await host.open_scene(path)))
        except InputError as error:
            return Looked(path, None, error.message)

    async with aclosing(in_order(work, each(), host.concurrency // 2)) as results:
        async for result in results:
            await report(result)


async def look_at_frame(
    host: BrowserHost, report: Report[None], paths: list[str], time: float
) -> Looked:
    """`paths` are a recording's clips."""
    video = await open_recording(host, paths)
    async with aclosing(video.frames(time)) as frames:
        frame = await anext(frames, None) or await video.frame_at(time)
        name = f"{PurePosixPath(paths[0]).stem} frame {frame.index}.jpg"
        return Looked(name, await _study(host, frame.scene))


def rose(bees: Floats) -> str:
    return charts.rose(Bees.from_rows(bees).heading)


def drawn(head: Floats, stinger: Floats) -> Floats:
    if math.dist(head, stinger) < 1:
        raise InputError(Message("entrance.no-length"))
    return np.asarray(job.drawn_bee(head, stinger).rows[0])


def bees_csv(stills: list[Marked]) -> bytes:
    named = ((PurePosixPath(one["path"]).name, Bees.from_rows(one["bees"])) for one in stills)
    return poses_csv.HEADER + b"".join(poses_csv.of_still(*pair) for pair in named)


def training_set(stills: list[Marked]) -> tuple[list[str], dict[str, bytes]]:
    """Each picture's name in the set, and the set's other files."""
    names, pictures, files = FileNames(), [], {"data.yaml": yolo.DATA_YAML}
    for still in stills:
        stem, size = names.new(PurePosixPath(still["path"]).stem, ""), still["size"]
        pictures.append(f"images/{stem}.jpg")
        files[f"labels/{stem}.txt"] = yolo.write_bees(Bees.from_rows(still["bees"]), size)
        if still["ramp"] is not None:
            files[f"ramps/{stem}.txt"] = yolo.write_ramp(Ramp.clockwise(still["ramp"]), size)
    return pictures, files
