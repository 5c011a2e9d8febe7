"""Pictures, videos and files of boxes from hive entrances."""

import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from beelens.api.common import PathLike, as_path, as_paths
from beelens.core.errors import InputError
from beelens.core.job import Report
from beelens.core.messages import Message
from beelens.entrance import job
from beelens.entrance.native.contract import STEMS, Entrance, Season
from beelens.entrance.native.detections import Detections
from beelens.entrance.native.recording import Chunks, Origin, Recording, track
from beelens.entrance.source import Source
from beelens.entrance.zones import Layout
from beelens.media.clips import check_fps
from beelens.native.local import run
from beelens.native.runner import Progress, Runner
from beelens.native.scenes import host_with

MAX_SECONDS = 31 * 24 * 3600


def find_bees(path: PathLike, *, model: PathLike | None = None) -> job.Still:
    """The bees and the ramp in a picture. `model` is a release folder of your own."""
    return run(job.look(host_with(as_path(model), STEMS), str(path)))


def count_traffic(
    path: PathLike | Iterable[PathLike],
    *,
    layout: Layout | None = None,
    model: PathLike | None = None,
    name: str | None = None,
    fps: float | None = None,
    progress: Report | None = None,
) -> Recording:
    """Track and count the bees in a video, or in clips that follow each other.

    `layout` gives the entrance, the ramp or further zones. `name` stands for the file in the
    results. `fps` is the rate of a raw stream. `progress` is given the share that is done.
    """
    host, chunks = host_with(as_path(model), STEMS), Chunks()
    clips = [clip.absolute().as_posix() for clip in as_paths(path)]
    origin = run(track(host, clips, fps, chunks, progress or (lambda _: None), layout))
    source = replace(origin.source, file=name or origin.source.file)
    return Recording(replace(origin, source=source), chunks, layout)


def count_detections(
    path: PathLike,
    fps: float,
    *,
    layout: Layout | None = None,
    size: tuple[int, int] | None = None,
    progress: Report | None = None,
) -> Recording:
    """Track and count another detector's boxes, from a MOT file. Its ids are not used.

    `size` is the picture's, and by default as far as the boxes reach.
    """
    check_fps(fps)
    if size and min(size) < 1:
        raise InputError(Message("entrance.no-size"))
    with tempfile.TemporaryFile() as spool:
        boxes, chunks = Detections(Path(path), spool), Chunks()
        source = Source(Path(path).name, size or boxes.size, boxes.frames / fps)
        if boxes.frames / fps > MAX_SECONDS:
            raise InputError(Message("entrance.over-a-month"))
        for chunk in boxes.chunks(fps, source.size):
            chunks.add(chunk)
            if progress:
                progress(chunk.end * fps / boxes.frames)
    return Recording(Origin(source, first_frame=boxes.first_frame), chunks, layout)


def survey_entrance(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    layout: Layout | None = None,
    model: PathLike | None = None,
    annotated: bool = False,
    fps: float | None = None,
    cluster: str | None = None,
    again: bool = False,
    progress: Progress | None = None,
) -> Season:
    """Do what `beelens entrance` does. Folders are searched, and finished files are skipped.

    `annotated` also writes each video with its tracks drawn. `cluster` is the address of a Dask
    scheduler. `progress` is called with the number of files done, and of all files.
    """
    entrance = Entrance(layout or Layout(), as_path(model), annotated, fps)
    return Runner(Path(out), cluster, again, progress).run(entrance, as_paths(paths))
