"""What a host sees in a file. The parity suite asks both hosts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from beelens.core.ports import Frame, Host, Outputs, Video
from beelens.core.views import Size, letterbox
from beelens.media.recordings import open_recording


@dataclass(frozen=True)
class Seen:
    index: int
    time: float
    rgb: NDArray[np.uint8]


@dataclass(frozen=True)
class Watched:
    size: Size
    duration: float | None
    created: str | None
    problem: str
    frames: list[Seen]
    sought: list[Seen]


async def _seen(frame: Frame) -> Seen:
    rgb = await frame.scene.read(letterbox(frame.scene.size, frame.scene.size)[0])
    frame.scene.close()
    return Seen(frame.index, frame.time, rgb)


async def _watch(video: Video, start: float, at: Sequence[float]) -> Watched:
    try:
        sought = [await _seen(await video.frame_at(time)) for time in at]
        frames = [await _seen(frame) async for frame in video.frames(start)]
        return Watched(video.size, video.duration, video.created, video.problem, frames, sought)
    finally:
        await video.close()


async def watch(host: Host, path: str, start: float, at: Sequence[float]) -> Watched:
    """A small video's frames from `start` on, and those near the times `at`."""
    return await _watch(await host.open_video(path), start, at)


async def filmed(
    host: Host, paths: list[str], start: float, at: Sequence[float], fps: float | None = None
) -> Watched:
    """The same of a recording."""
    return await _watch(await open_recording(host, paths, fps), start, at)


async def stacked(host: Host, paths: Sequence[str], model: str, combiner: str = "") -> Outputs:
    """A model's outputs for whole pictures. With a `combiner`, for the first and their blend."""
    stack = []
    for path in paths:
        scene = await host.open_scene(path)
        stack.append(await scene.keep(letterbox(scene.size, scene.size)[0]))
        scene.close()
    return await host.run(
        model, [stack[0], await host.combine(combiner, stack)] if combiner else stack
    )
