"""The entrance jobs: a picture to its bees, and a video to chunks of tracks."""

import math
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Iterator
from contextlib import ExitStack, aclosing, closing
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from beelens.core.pipeline import in_order
from beelens.core.ports import Frame, Scene, SceneHost, Video
from beelens.core.views import Size
from beelens.entrance import drift, find, thumbnails, visibility
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Chunk, as_points, as_xy
from beelens.entrance.ramp import Ramp
from beelens.entrance.source import Source
from beelens.entrance.tracker import Sighting, Tracker

MODEL = "pose"
# Frames searched for a bee's length before the start: a few, and more if those show none.
SAMPLES = (5, 12)
# Until a bee is seen, so many are taken to fit along the picture, and it is searched this often.
USUAL_LENGTHS, SEARCH_SECONDS = 14, 8
# The ramp is looked for at these seconds, as a camera settles, and then each minute until found.
RAMP_SECONDS = (0, 2, 4)
# So many sightings in a chunk correct a length that is off by more than this factor.
LENGTH_SIGHTINGS, LENGTH_SLACK = 100, 1.3
# Fainter finds are mostly the entrance's dark edge, and would hold a track after its bee has gone.
FAINTEST = 0.25
# Two finds are one bee if this near along and across her, in her lengths, and at this slope.
SAME_ALONG, SAME_ACROSS, SAME_TURN = 0.35, 0.15, 0.6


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
    length: float | None


async def study(host: SceneHost, scene: Scene) -> Still:
    bees, ramp = await find.find_bees(scene), await find.find_ramp(scene)
    return Still(scene.size, bees, ramp, host.release(MODEL).version)


async def look(host: SceneHost, path: str) -> Still:
    with closing(await host.open_scene(path)) as scene:
        return await study(host, scene)


def drawn_bee(head: Floats, stinger: Floats) -> Bees:
    """The bee that a user has drawn or corrected."""
    return Bees.from_ends(np.array([[head, stinger]], np.float64))


def source_of(host: SceneHost, video: Video, file: str) -> Source:
    release = host.release(MODEL)
    return Source(file, video.size, video.duration, video.created, release.version, release.sha256)


async def _first_length(video: Video) -> float:
    for count in SAMPLES if video.duration else (2,):
        with ExitStack() as held:
            scenes = []
            for sample in range(count):
                frame = await video.frame_at((video.duration or 0) * (sample + 0.5) / count)
                held.callback(frame.scene.close)
                scenes.append(frame.scene)
            if length := await find.find_length(scenes):
                return length
    return max(max(video.size) / USUAL_LENGTHS, find.VIDEO_LENGTH)


def _distinct(bees: Bees) -> Bees:
    """Without those that a surer one lies on. A bee found twice would be counted twice."""
    body, centre = as_points(bees.head - bees.stinger) + 1e-9, as_points(bees.centre)
    offset, turn = (centre - centre[:, None]) / body[:, None], body / body[:, None]
    same = (abs(offset.real) < SAME_ALONG) & (abs(offset.imag) < SAME_ACROSS)
    same &= abs(turn.imag) < SAME_TURN * abs(turn.real)
    rank = np.argsort(np.argsort(-bees.score, kind="stable"))
    twice = np.asarray((same & (rank > rank[:, None])).any(0))
    return bees[~twice] if twice.any() else bees


def _next_length(chunk: Chunk) -> float:
    lengths = chunk.bees.length * abs(chunk.drift[chunk.frame, 0])
    lengths = np.sort(lengths[chunk.bees.score >= find.SURE])
    usual = float(lengths[len(lengths) // 2]) if len(lengths) >= LENGTH_SIGHTINGS else chunk.length
    return chunk.length if 1 / LENGTH_SLACK < usual / chunk.length < LENGTH_SLACK else usual


def _zoom(chunk: Chunk) -> float:
    """Steady pixels per pixel of the frame, in coarse steps, since each is a new size of view."""
    return float(LENGTH_SLACK ** round(math.log(abs(chunk.drift[-1, 0]), LENGTH_SLACK)))


class _Watch:
    def __init__(self, video: Video, length: float, after: Chunk | None, offset: float) -> None:
        self._video, self._after, self._offset = video, after, offset
        self._view = thumbnails.thumbnail(video.size)
        self._tracker = Tracker(video.size, length, find.SURE, after)
        self._steadier = drift.Steadier(self._view, tuple(after.drift[-1]) if after else (1, 0))
        self._looking = visibility.Looking()
        self._any_bee = bool(after and after.last_track)
        self._zoom = _zoom(after) if after else 1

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
                yield frame, before
                before = frame.time + self._offset
        finally:
            if isinstance(frames, AsyncGenerator):
                await frames.aclose()

    async def find(self, frame_and_before: tuple[Frame, float]) -> _Found:
        (frame, before), after, ramp, length = frame_and_before, self._after, None, None
        scene, time = frame.scene, frame.time + self._offset
        index = frame.index + (int(after.index[-1]) + 1 if after and self._offset else 0)

        def passed(period: float) -> bool:
            return before < 0 or int(time / period + 1e-6) > int(before / period + 1e-6)

        try:
            bees = await find.bees_at(scene, self._tracker.length / self._zoom)
            bees = _distinct(bees[bees.score >= FAINTEST])
            looks = passed(1 / drift.LOOKS_PER_SECOND)
            thumbnail = await scene.read(self._view) if looks else None
            early = not after and any(before < second <= time for second in RAMP_SECONDS)
            if early or (passed(60) and not self._tracker.ramp):
                ramp = await find.find_ramp(scene)
            if before >= 0 and passed(SEARCH_SECONDS) and not self._any_bee:
                length = await find.find_length([scene])
        finally:
            scene.close()
        return _Found(Sighting(index, time, bees), thumbnail, ramp, length)

    def _tracked(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        for chunk in chunks:
            self._any_bee, self._zoom = chunk.last_track > 0, _zoom(chunk)
            self._tracker.length = _next_length(chunk)
            yield self._looking.attached(chunk)

    def _follow(self, sightings: Iterable[Sighting]) -> Iterator[Chunk]:
        for sighting in sightings:
            if not self._after or sighting.time > self._after.end:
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
        self._tracker.length = found.length or self._tracker.length
        return self._follow(steadied)

    def finish(self) -> Iterator[Chunk]:
        yield from self._follow(self._steadier.finish())
        yield from self._tracked(self._tracker.finish())


async def watch(
    host: SceneHost,
    video: Video,
    after: Chunk | None = None,
    offset: float = 0,
    seen: Callable[[float, Bees], None] | None = None,
    stopped: Callable[[], bool] | None = None,
) -> AsyncGenerator[Chunk]:
    """The video's tracks, as they are settled.

    `after` is the last chunk of a run to resume. For a camera, `offset` is then the time in the
    recording at which this camera's times begin. `seen` is given each frame's time and sure bees.
    """
    length = _next_length(after) if after else await _first_length(video)
    work = _Watch(video, length, after, offset)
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
