"""Jobs by which the parity suite and the benchmarks look into the browser's host."""

from dataclasses import asdict

import numpy as np

from beelens.browser.bridge import Report
from beelens.browser.records import Json
from beelens.core.pipeline import in_order
from beelens.core.ports import Frame, Host, Outputs
from beelens.core.views import Size, View, letterbox
from beelens.entrance import renewal, tracker
from beelens.entrance.bees import Bees

from . import looking


async def take(host: Host, report: Report[Json], path: str, views: list[View]) -> list[bytes]:
    scene = await host.open_scene(path)
    return [(await scene.read(view)).tobytes() for view in views]


async def infer(
    host: Host, report: Report[Json], path: str, model: str, views: list[View]
) -> list[Outputs]:
    return await (await host.open_scene(path)).run(model, views)


async def stacked(
    host: Host, report: Report[Json], paths: list[str], model: str, combiner: str
) -> Outputs:
    return await looking.stacked(host, paths, model, combiner)


async def watch(
    host: Host,
    report: Report[Json],
    paths: list[str],
    filmed: bool,
    start: float,
    at: list[float],
) -> Json:
    """One file as the host gives it, or a recording as it was `filmed`."""
    seen = await (
        looking.filmed(host, paths, start, at)
        if filmed
        else looking.watch(host, paths[0], start, at)
    )
    return vars(seen) | {
        name: [(frame.index, frame.time, frame.rgb.tobytes()) for frame in frames]
        for name, frames in (("frames", seen.frames), ("sought", seen.sought))
    }


async def follow(
    host: Host, report: Report[Json], frames: Json, size: Size, length: float, sure: float
) -> list[bytes]:
    """The chunks that come of poses, given as each frame's index, time and rows."""
    seen = (tracker.Sighting(n, time, Bees.from_rows(np.array(r, float))) for n, time, r in frames)
    return [chunk.to_bytes() for chunk in tracker.follow(seen, size, length, sure)]


async def calibration(host: Host, report: Report[Json], path: str) -> Json:
    return asdict(await renewal.first(host, await host.open_video(path), None, None))


async def one_pass(
    host: Host, report: Report[Json], path: str, model: str, size: Size, limit: int
) -> int:
    """A model on the letterbox of each frame, up to `limit` of them. Gives their number."""
    video = await host.open_video(path)
    view, _ = letterbox(video.size, size)

    async def work(frame: Frame) -> None:
        await frame.scene.run(model, [view])
        frame.scene.close()

    count = 0
    async for _ in in_order(work, video.frames(), host.concurrency):
        if (count := count + 1) == limit:
            break
    return count
