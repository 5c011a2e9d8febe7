"""Tracking the bees of a video or the camera, as the app starts it."""

import asyncio
import json
import time
from collections import deque
from contextlib import aclosing, closing
from dataclasses import asdict, dataclass, replace
from datetime import datetime

import numpy as np

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.records import Json
from beelens.core.errors import InputError
from beelens.core.messages import Message, stored
from beelens.core.ports import Video
from beelens.entrance import job, minutes, overlay, registration, thumbnails, visibility
from beelens.entrance.app.stills import picture_of
from beelens.entrance.app.stored import Asking, Sight, Stored, chunks, picture_drift
from beelens.entrance.bees import Bees
from beelens.entrance.calibration import Calibration
from beelens.entrance.chunk import Chunk
from beelens.entrance.source import Source
from beelens.media.recordings import open_recording

# The picture that stands for a video is from this time, once its exposure has settled. If that is
# dark or fogged, it is from twice the time, and so on.
PICTURE_SECONDS, PICTURE_SIDE = 2.5, 1280
# How often the page hears of progress: often enough for a live view, and seldom for a bar.
LIVE_SECONDS, FILE_SECONDS = 0.08, 0.5
# A camera's frame rate is judged over this long, which a slow start does not fill.
RATE_SECONDS = 6


@dataclass(frozen=True)
class Opened:
    source: Source
    # Each clip's start and speed.
    clips: list[tuple[float, float]]
    notes: list[Json]
    # For a new recording: a frame's time, and that frame as JPEG.
    picture: tuple[float, bytes] | None


@dataclass(frozen=True)
class Progress:
    time: float
    bees: int
    slow: bool
    strokes: list[overlay.Stroke]


class News(Asking, total=False):
    opened: Opened
    progress: Progress
    # Its bytes and its end, and the calibration that it was made with.
    chunk: tuple[bytes, float, bytes | None]


class _Progress:
    """Tells the page without waiting for it."""

    def __init__(self, video: Video, report: Report[News]) -> None:
        self._video, self._report = video, report
        self._times: deque[float] = deque()
        self._told = 0.0
        self.telling: asyncio.Future[Json] = asyncio.ensure_future(asyncio.sleep(0))

    def _slow(self, now: float) -> bool:
        # A pause is a hidden tab, which says nothing about the device.
        if self._times and now - self._times[-1] > RATE_SECONDS / 2:
            self._times.clear()
        self._times.append(now)
        while len(self._times) > 2 and now - self._times[1] >= RATE_SECONDS:
            self._times.popleft()
        span = now - self._times[0]
        return span >= RATE_SECONDS and minutes.too_slow((len(self._times) - 1) / span)

    def seen(self, seconds: float, bees: Bees) -> None:
        live = not self._video.duration
        slow, due = live and self._slow(seconds), LIVE_SECONDS if live else FILE_SECONDS
        if self.telling.done() and time.monotonic() - self._told >= due:
            strokes = overlay.of_still(bees, None, self._video.size).strokes if live else []
            progress = Progress(seconds, len(bees), slow, strokes)
            self._told = time.monotonic()
            self.telling = asyncio.ensure_future(self._report({"progress": progress}))


async def _picture(host: BrowserHost, video: Video) -> tuple[float, bytes]:
    duration = video.duration or 0
    at = first = min(PICTURE_SECONDS, duration / 2)
    while at < duration:
        with closing((await video.frame_at(at)).scene) as scene:
            if visibility.usable(await scene.read(thumbnails.thumbnail(video.size))):
                break
        at *= 2
    frame = await video.frame_at(at if at < duration else first)
    with closing(frame.scene):
        return frame.time, await picture_of(host, frame.scene, PICTURE_SIDE)


async def _put_back(
    host: BrowserHost, report: Report[News], camera: Video, recording: Stored, last: Chunk
) -> Chunk | None:
    """The last chunk, ending where the camera points now. None if that is somewhere else."""
    drift = await picture_drift(report, recording)
    before = await Sight.of(host, recording["id"], camera.size, drift)
    with closing((await camera.frame_at(0)).scene) as scene:
        now = Sight(await scene.read(registration.view(scene.size)), scene.size, np.eye(3))
    if (affine := now.onto(before)) is None:
        return None
    turn, _, shift = affine[0] + 1j * affine[1]
    return replace(last, drift=np.vstack([last.drift[:-1], (turn, shift)]))


def _offset(camera: Video, source: Source, last: Chunk) -> float:
    """Where in a recording the camera's times begin, when it is started again."""
    now, then = (datetime.fromisoformat(t or "") for t in (camera.created, source.started))
    return max(now.timestamp() - then.timestamp(), last.end + 2)


async def watch(
    host: BrowserHost,
    report: Report[News],
    name: str,
    paths: list[str],
    recording: Stored | None = None,
    known: bytes | None = None,
) -> Json:
    """Tracks the clips at `paths`, or with none the camera. Gives why it ended early, or nothing.

    It goes on with `recording`, unless a camera now shows something else. `known` is the hive's
    latest calibration.
    """
    filmed = await open_recording(host, paths) if paths else None
    video: Video = filmed or await host.open_video(name)
    source, last, offset = job.source_of(host, video, name), None, 0.0
    if recording and (count := recording["chunks"]):
        before, [last] = (
            recording["source"],
            [one async for one in chunks(report, count - 1, count)],
        )
        same = (before.size, before.sha256) == (source.size, source.sha256)
        if filmed and not same:
            raise InputError(Message("entrance.other-model"))
        if not filmed:
            offset = _offset(video, before, last)
            last = await _put_back(host, report, video, recording, last) if same else None
    clips = [(clip.start, clip.speed) for clip in filmed.clips] if filmed else []
    picture = None if recording and (filmed or last) else await _picture(host, video)
    notes = [*map(stored, filmed.notes if filmed else ())]
    await report({"opened": Opened(source, clips, notes, picture)})
    progress = _Progress(video, report)
    try:
        hives = Calibration.of(json.loads(known)) if known else None
        since = offset if last else 0
        work = job.watch(host, video, last, since, progress.seen, host.stopped, hives)
        async with aclosing(work):
            async for chunk in work:
                kept = json.dumps(asdict(chunk.calibration)).encode() if chunk.calibration else None
                await report({"chunk": (chunk.to_bytes(), chunk.end, kept)})
    finally:
        await asyncio.gather(progress.telling, return_exceptions=True)
    return stored(video.problem)
