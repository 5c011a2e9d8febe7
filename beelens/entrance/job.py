"""The entrance jobs: a picture to its bees, and a video to chunks of tracks."""

import math
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing, closing
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from beelens.core.pipeline import in_order
from beelens.core.ports import Frame, Host, Scene, Video
from beelens.core.views import Size
from beelens.entrance import drift, find, renewal, thumbnails, visibility
from beelens.entrance.agreement import suppress
from beelens.entrance.bees import Bees
from beelens.entrance.calibration import Calibration
from beelens.entrance.chunk import Chunk, as_points, as_xy
from beelens.entrance.ramp import Ramp
from beelens.entrance.source import Source
from beelens.entrance.tracker import CHUNK_SECONDS, Sighting, Tracker

MODEL = find.MODEL
# The ramp is looked for at these seconds, as a camera settles, and then each minute until found.
RAMP_SECONDS = (0, 2, 4)
# Fainter finds are mostly the entrance's dark edge, and would hold a track after its bee has gone.
FAINTEST = 0.25


@dataclass(frozen=True)
class Still:
    size: Size
    bees: Bees
    ramp: Ramp | None
    model: str


@dataclass(frozen=True)
class _Found:
    sighting: Sighting
    thumbnail: NDArray[np.uint8] | None
    ramp: Ramp | None


async def study(host: Host, scene: Scene) -> Still:
    """By the teacher, unless the user has a pose model of their own."""
    release = host.release(MODEL)
    bees = await find.find_bees(scene, release.with_teacher)
    return Still(scene.size, bees, await find.find_ramp(scene), release.version)


async def look(host: Host, path: str) -> Still:
    with closing(await host.open_scene(path)) as scene:
        return await study(host, scene)


def drawn_bee(head: Floats, stinger: Floats) -> Bees:
    """The bee that a user has drawn or corrected."""
    return Bees.from_ends(np.array([[head, stinger]], np.float64))


def source_of(host: Host, video: Video, file: str) -> Source:
    release = host.release(MODEL)
    return Source(file, video.size, video.duration, video.created, release.version, release.sha256)


def _number(time: float) -> int:
    return int(time // CHUNK_SECONDS)


class _Watch:
    def __init__(
        self, host: Host, video: Video, first: Calibration, after: Chunk | None, offset: float
    ) -> None:
        self._host, self._video, self._after, self._offset = host, video, after, offset
        self._view = thumbnails.thumbnail(video.size)
        self._tracker = Tracker(video.size, first.length, find.SURE, after)
        self._steadier = drift.Steadier(self._view, tuple(after.drift[-1]) if after else (1, 0))
        self._looking = visibility.Looking()
        self._calibration = first
        # By number, for the chunks that are not settled yet: what their bees were found by, and a
        # bee's length in steady pixels.
        self._calibrations: dict[int, Calibration] = {}
        self._lengths: dict[int, float] = {}
        self._latest = (after.calibration, after.length) if after else (None, first.length)

    async def frames(self, stopped: Callable[[], bool]) -> AsyncIterator[tuple[Frame, float]]:
        """Each frame, and the time of the one before. A resumed file repeats its last frame."""
        start = self._after.end if self._after and self._video.duration else 0
        before = -math.inf
        frames = self._video.frames(start)
        try:
            async for frame in frames:
                if stopped():
                    frame.scene.close()
                    return
                time = frame.time + self._offset
                if _number(time) not in self._calibrations:
                    await self._calibrate(frame.scene, time)
                yield frame, before
                before = time
        finally:
            if isinstance(frames, AsyncGenerator):
                await frames.aclose()

    async def _calibrate(self, scene: Scene, time: float) -> None:
        """Only at a chunk's first frame, so that a resumed run does the same."""
        if not self._after or time > self._after.end:
            given = self._host, self._video, self._calibration, scene, time
            self._calibration = await renewal.renewed(*given)
        self._calibrations[_number(time)] = self._calibration

    async def find(self, frame_and_before: tuple[Frame, float]) -> _Found:
        (frame, before), after, ramp = frame_and_before, self._after, None
        scene, time = frame.scene, frame.time + self._offset
        index = frame.index + (int(after.index[-1]) + 1 if after and self._offset else 0)

        def passed(period: float) -> bool:
            return before < 0 or int(time / period + 1e-6) > int(before / period + 1e-6)

        try:
            bees = await self._calibrations[_number(time)].detect(scene)
            bees = suppress(bees[bees.score >= FAINTEST])
            looks = passed(1 / drift.LOOKS_PER_SECOND)
            thumbnail = await scene.read(self._view) if looks else None
            early = not after and any(before < second <= time for second in RAMP_SECONDS)
            if early or (passed(60) and not self._tracker.ramp):
                ramp = await find.find_ramp(scene)
        finally:
            scene.close()
        return _Found(Sighting(index, time, bees), thumbnail, ramp)

    def _tracked(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        for chunk in chunks:
            number = _number(chunk.start)
            del self._lengths[number]
            self._tracker.length = next(iter(self._lengths.values()), chunk.length)
            calibration = self._calibrations.pop(number)
            yield replace(self._looking.attached(chunk), calibration=calibration)

    def _note_length(self, sighting: Sighting) -> None:
        number = _number(sighting.time)
        (before, length), now = self._latest, self._calibrations[number]
        if not before or before.length != now.length:
            length = now.length * abs(sighting.drift[0])
        self._latest, self._lengths[number] = (now, length), length
        self._tracker.length = next(iter(self._lengths.values()))

    def _follow(self, sightings: Iterable[Sighting]) -> Iterator[Chunk]:
        for sighting in sightings:
            if not self._after or sighting.time > self._after.end:
                if _number(sighting.time) not in self._lengths:
                    self._note_length(sighting)
                yield from self._tracked(self._tracker.add(sighting))

    def add(self, found: _Found, sure: Bees) -> Iterator[Chunk]:
        if found.thumbnail is not None:
            self._looking.add(found.sighting.time, found.thumbnail, self._steadier.clear(sure))
        steadied = self._steadier.add(found.sighting, found.thumbnail, sure)
        known = self._tracker.ramp
        if found.ramp and steadied and (not known or found.ramp.score > known.score):
            turn, shift = steadied[-1].drift
            corners = as_xy(turn * as_points(found.ramp.corners) + shift)
            self._tracker.ramp = Ramp(corners, found.ramp.score)
        return self._follow(steadied)

    def finish(self) -> Iterator[Chunk]:
        yield from self._follow(self._steadier.finish())
        yield from self._tracked(self._tracker.finish())


async def watch(
    host: Host,
    video: Video,
    after: Chunk | None = None,
    offset: float = 0,
    seen: Callable[[float, Bees], None] | None = None,
    stopped: Callable[[], bool] | None = None,
    known: Calibration | None = None,
) -> AsyncGenerator[Chunk]:
    """The video's tracks, as they are settled.

    `after` is the last chunk of a run to resume. For a camera, `offset` is then the time in the
    recording at which this camera's times begin. `seen` is given each frame's time and sure bees.
    `known` is the hive's latest `Chunk.calibration`, which spares a new one if it still suits.
    """
    first = await renewal.first(host, video, after, known)
    work = _Watch(host, video, first, after, offset)
    frames = work.frames(stopped or (lambda: False))
    async with aclosing(in_order(work.find, frames, host.concurrency)) as results:
        async for found in results:
            bees = found.sighting.bees
            sure = bees[bees.score >= find.SURE] if seen or found.thumbnail is not None else bees
            if seen:
                seen(found.sighting.time, sure)
            for chunk in work.add(found, sure):
                yield chunk
    for chunk in work.finish():
        yield chunk
