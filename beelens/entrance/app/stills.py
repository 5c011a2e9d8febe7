"""Pictures of an entrance, as the app asks about them. See `entrance/schema.ts`."""

import math
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.records import Json
from beelens.core.errors import InputError
from beelens.core.names import FileNames
from beelens.core.pipeline import in_order
from beelens.core.ports import Scene
from beelens.core.views import Region, View
from beelens.entrance import find, job
from beelens.entrance.bees import Bees
from beelens.entrance.formats import poses_csv, yolo
from beelens.entrance.ramp import Ramp
from beelens.entrance.report import charts
from beelens.media import folders, footage

# A kept picture is at most this long: bees of 1/60 of it are still large enough to learn from.
KEPT_SIDE = 2560


def sort(loose: list[str], in_folders: list[str]) -> Json:
    """A file that was picked by itself is tried as a video unless it is named as a picture."""
    paths = [
        *sorted(loose, key=folders.natural_order),
        *folders.with_suffix(in_folders, folders.PICTURES | footage.VIDEOS),
    ]
    return {
        "pictures": [path for path in paths if folders.suffix(path) in folders.PICTURES],
        "videos": [path for path in paths if folders.suffix(path) not in folders.PICTURES],
    }


async def picture_of(host: BrowserHost, scene: Scene, side: int = KEPT_SIDE) -> bytes:
    whole = Region(0, 0, *scene.size)
    size = whole.resized(min(1, side / max(scene.size)))
    return await host.jpeg(scene, View(whole, size, size))


async def _study(host: BrowserHost, scene: Scene) -> Json:
    try:
        still, picture = await job.study(host, scene), await picture_of(host, scene)
    finally:
        scene.close()
    # A record holds kinds as yes or no, and nothing for those that the model cannot tell.
    drone, pollen = (
        (odds >= find.KINDS[kind]).astype(float) if kind in find.KINDS else odds * np.nan
        for kind, odds in (("drone", still.bees.drone), ("pollen", still.bees.pollen))
    )
    return {
        "size": still.size,
        "model": still.model,
        "bees": replace(still.bees, drone=drone, pollen=pollen).rows,
        "ramp": still.ramp and still.ramp.corners,
        "picture": picture,
    }


async def look(host: BrowserHost, report: Report[Json], paths: list[str]) -> None:
    async def each() -> AsyncIterator[str]:
        for path in paths:
            yield path

    async def work(path: str) -> Json:
        try:
            return {"path": path, "still": await _study(host, await host.open_scene(path))}
        except InputError as error:
            return {"path": path, "problem": str(error)}

    async with aclosing(in_order(work, each(), host.concurrency // 2)) as results:
        async for result in results:
            await report(result)


async def look_at_frame(host: BrowserHost, report: Report[Json], path: str, time: float) -> Json:
    video = await host.open_video(path)
    async with aclosing(video.frames(time)) as frames:
        frame = await anext(frames, None) or await video.frame_at(time)
    name = f"{PurePosixPath(path).stem} frame {frame.index}.jpg"
    return {"path": name, "still": await _study(host, frame.scene)}


def _bees(rows: Json) -> Bees:
    return Bees.from_rows(np.array(rows, float))


def rose(bees: Json) -> str:
    return charts.rose(_bees(bees).heading)


def drawn(head: Json, stinger: Json) -> Json:
    if math.dist(head, stinger) < 1:
        raise InputError("a bee's head and stinger must be apart")
    return job.drawn_bee(np.array(head, float), np.array(stinger, float)).rows[0]


def bees_csv(stills: list[Json]) -> bytes:
    named = ((PurePosixPath(still["path"]).name, _bees(still["bees"])) for still in stills)
    return poses_csv.HEADER + b"".join(poses_csv.of_still(*pair) for pair in named)


def training_set(stills: list[Json]) -> list[Json]:
    """For each picture, its name in the set, and the files that go with it."""
    names, entries = FileNames(), []
    for still in stills:
        stem, size = names.new(PurePosixPath(still["path"]).stem, ""), still["size"]
        files = {f"labels/{stem}.txt": yolo.write_bees(_bees(still["bees"]), size)}
        if still["ramp"]:
            ramp = Ramp.clockwise(np.array(still["ramp"], float))
            files[f"ramps/{stem}.txt"] = yolo.write_ramp(ramp, size)
        entries.append({"picture": f"images/{stem}.jpg", "files": files})
    return entries
