"""One picture, video or file of boxes from a hive entrance."""

import math
import tempfile
from collections.abc import Callable
from contextlib import aclosing
from functools import lru_cache
from pathlib import Path

from beelens.api.common import PathLike, run
from beelens.api.recording import Recording
from beelens.core.errors import InputError
from beelens.entrance import job, tracker
from beelens.entrance.native.detections import Detections
from beelens.entrance.source import Source
from beelens.entrance.zones import Layout
from beelens.native import files
from beelens.native.scenes import LocalSceneHost

STEMS = (job.MODEL, "ramp")
MAX_FPS, MAX_SECONDS = 1000, 31 * 24 * 3600
Progress = Callable[[float], None] | None


@lru_cache(2)
def _host(releases: tuple[tuple[str, Path], ...], fingerprint: str) -> LocalSceneHost:
    return LocalSceneHost(dict(releases))


def host_with(model: PathLike | None) -> LocalSceneHost:
    """With the pose or ramp model in that release folder. Models are loaded once."""
    graphs = [Path(model, f"{stem}.onnx") for stem in STEMS] if model else []
    own = [graph for graph in graphs if graph.exists()]
    if model and not own:
        raise InputError(f"{model} is not a release with pose.onnx or ramp.onnx")
    stamp = files.fingerprint(
        (graph.with_suffix(end) for graph in own for end in (".onnx", ".json")), ""
    )
    return _host(tuple((graph.stem, graph.parent) for graph in own), stamp)


def find_bees(path: PathLike, *, model: PathLike | None = None) -> job.Still:
    """The bees and the ramp in a picture. `model` is a release folder of your own."""
    return run(job.look(host_with(model), str(path)))


def count_traffic(
    path: PathLike,
    *,
    layout: Layout | None = None,
    model: PathLike | None = None,
    name: str | None = None,
    progress: Progress = None,
) -> Recording:
    """Track and count the bees in a video.

    `layout` gives the entrance, the ramp or further zones. `name` stands for the file in the
    results. `progress` is given the share that is done.
    """
    host = host_with(model)

    async def work() -> Recording:
        video = await host.open_video(str(path))
        try:
            source = job.source_of(host, video, name or Path(path).name)
            recording = Recording(source, layout, Path(path))
            async with aclosing(job.watch(host, video)) as chunks:
                async for chunk in chunks:
                    recording.add(chunk)
                    if progress:
                        progress(min(1, chunk.end / (video.duration or math.inf)))
            recording.problem = video.problem
            return recording
        finally:
            await video.close()

    return run(work())


def count_detections(
    path: PathLike,
    fps: float,
    *,
    layout: Layout | None = None,
    size: tuple[int, int] | None = None,
    progress: Progress = None,
) -> Recording:
    """Track and count another detector's boxes, from a MOT file. Its ids are not used.

    `size` is the picture's, and by default as far as the boxes reach.
    """
    if not 0 < fps <= MAX_FPS:
        raise InputError(f"the frame rate must be above 0, and at most {MAX_FPS}")
    if size and min(size) < 1:
        raise InputError("the picture's width and height must be above 0")
    with tempfile.TemporaryFile() as spool:
        boxes = Detections(Path(path), spool)
        source = Source(Path(path).name, size or boxes.size, boxes.frames / fps)
        if boxes.frames / fps > MAX_SECONDS:
            raise InputError("at that frame rate it would last more than a month")
        recording = Recording(source, layout, first_frame=boxes.first_frame)
        for chunk in tracker.follow(boxes.sightings(fps), source.size, boxes.length, boxes.sure):
            recording.add(chunk)
            if progress:
                progress(chunk.end * fps / boxes.frames)
    return recording
