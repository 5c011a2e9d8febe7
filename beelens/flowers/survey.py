"""A first look into a source: how many frames, of what size, taken when."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.pipeline import in_order
from beelens.core.ports import SceneHost
from beelens.core.views import Size
from beelens.flowers.recordings import Recording, Source
from beelens.flowers.reel import each, frames_from
from beelens.media.clock import EPOCH, time_in
from beelens.media.exif import read_exif

# The frames' size is that of most of this many pictures.
SIZE_VOTES = 5
# File headers to ask for at once. Reading one is nearly all waiting.
HEADS_AT_ONCE = 32


def _stamps(times: Sequence[datetime | None]) -> Floats | None:
    """None unless most pictures have a time. The others get theirs from their neighbours."""
    known = {index: (time - EPOCH).total_seconds() for index, time in enumerate(times) if time}
    # A few distinct times for many pictures tell when they were copied, not when they were taken.
    if 2 * len(known) <= len(times) or len(set(known.values())) < max(2, len(known) / 10):
        return None
    places, values = list(known), list(known.values())
    step = float(np.sort(np.diff(values) / np.diff(places))[(len(places) - 1) // 2])
    places = [-1, *places, len(times)]
    values = [
        values[0] - step * (places[1] + 1),
        *values,
        values[-1] + step * (len(times) - places[-2]),
    ]
    return np.asarray(np.interp(np.arange(len(times)), places, values))


def _spread(stamps: Floats) -> Floats:
    """Pictures that share a whole second are spaced evenly within it."""
    first, stop = np.searchsorted(stamps, stamps), np.searchsorted(stamps, stamps, "right")
    return np.asarray(
        stamps + (np.arange(len(stamps)) - first) / (stop - first) * (stamps % 1 == 0)
    )


async def _size(host: SceneHost, source: Source) -> Size:
    sizes: list[Size] = []
    problem, step = "", -(-len(source.files) // SIZE_VOTES)
    for offset in range(step):
        for file in source.files[offset::step]:
            try:
                scene = await host.open_scene(source.path(file))
            except InputError as error:
                problem = f"{file}: {error}"
                continue
            sizes.append((scene.size[0], scene.size[1]))
            scene.close()
        if len(sizes) > SIZE_VOTES // 2:
            break
    if not sizes:
        raise InputError(f"no picture can be read. {problem}")
    return Counter(sizes).most_common(1)[0][0]


async def _pictures(host: SceneHost, source: Source) -> Recording:
    async def times(file: str) -> tuple[datetime | None, ...]:
        try:
            exif = await read_exif(host, source.path(file))
            taken, written = exif.taken, exif.written
        except InputError:
            taken = written = None
        return taken, time_in(file), written

    size = await _size(host, source)
    rows = [row async for row in in_order(times, each(source.files), HEADS_AT_ONCE)]
    files, stamps = list(source.files), None
    for column in zip(*rows, strict=True):
        if (found := _stamps(column)) is not None:
            order = np.argsort(found, kind="stable")
            files, stamps = [files[i] for i in order], _spread(np.sort(found)).round(3).tolist()
            break
    return Recording(source.name, source.camera, source.folder, files, len(files), size, stamps)


async def _video(host: SceneHost, source: Source) -> Recording:
    video = await host.open_video(source.path(source.files[0]))
    try:
        last = await video.frame_at(video.duration or 0)
        last.scene.close()
        async with frames_from(video, last.time) as frames:
            async for last in frames:
                last.scene.close()
        named = source.name, source.camera, source.folder, source.files
        return Recording(*named, last.index + 1, video.size, None, video.problem)
    finally:
        await video.close()


async def survey(host: SceneHost, source: Source) -> Recording:
    recording = await (_video if source.is_video else _pictures)(host, source)
    if recording.frames < 2:
        raise InputError("it is a single picture, and bees are found by comparing frames")
    return recording
