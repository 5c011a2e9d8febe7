"""Tracking the bees of a video or the camera, as the app starts it."""

import asyncio
import time
from collections import deque
from contextlib import aclosing
from datetime import datetime
from pathlib import PurePosixPath

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.records import Json
from beelens.core.errors import InputError
from beelens.core.ports import Video
from beelens.entrance import job, minutes, overlay
from beelens.entrance.app.stills import picture_of
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Chunk

# The picture that stands for a video is from this time, once its exposure has settled.
PICTURE_SECONDS, PICTURE_SIDE = 2.5, 1280
# How often the page hears of progress: often enough for a live view, and seldom for a bar.
LIVE_SECONDS, FILE_SECONDS = 0.08, 0.5
# A camera's frame rate is judged over this long, which a slow start does not fill.
RATE_SECONDS = 6


class _Progress:
    """Tells the page without waiting for it."""

    def __init__(self, video: Video, report: Report[Json]) -> None:
        self._video, self._report = video, report
        self._times: deque[float] = deque()
        self._told = 0.0
        self.frames = 0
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
        self.frames += 1
        live = not self._video.duration
        slow, due = live and self._slow(seconds), LIVE_SECONDS if live else FILE_SECONDS
        if self.telling.done() and time.monotonic() - self._told >= due:
            strokes = overlay.of_still(bees, None, self._video.size).strokes if live else []
            progress = {"time": seconds, "bees": len(bees), "slow": slow, "strokes": strokes}
            self._told = time.monotonic()
            self.telling = asyncio.ensure_future(self._report({"progress": progress}))


def _offset(video: Video, source: Json, last: Chunk) -> float:
    """Where in a recording the camera's times begin, when it is started again."""
    if video.size != tuple(source["size"]):
        raise InputError("the camera's picture has another size now. Start a new recording")
    now, then = (datetime.fromisoformat(t) for t in (video.created or "", source["started"]))
    return max(now.timestamp() - then.timestamp(), last.end + 2)


async def watch(
    host: BrowserHost,
    report: Report[Json],
    path: str,
    source: Json = None,
    after: bytes | None = None,
) -> Json:
    """Reports `opened` unless it resumes a `source`, then each `chunk`, with `progress` between."""
    video, last = await host.open_video(path), Chunk.from_bytes(after) if after else None
    if not source:
        frame = await video.frame_at(min(PICTURE_SECONDS, (video.duration or 0) / 2))
        picture = await picture_of(host, frame.scene, PICTURE_SIDE)
        frame.scene.close()
        named = job.source_of(host, video, PurePosixPath(path).name)
        await report({"opened": {"source": named, "picture": picture, "time": frame.time}})
    elif last and source["sha256"] != host.release(job.MODEL).sha256:
        raise InputError("it was begun with another model. Delete it to count it afresh")
    offset = _offset(video, source, last) if last and not video.duration else 0
    progress = _Progress(video, report)
    try:
        async with aclosing(
            job.watch(host, video, last, offset, progress.seen, host.stopped)
        ) as run:
            async for chunk in run:
                await report({"chunk": {"bytes": chunk.to_bytes(), "end": chunk.end}})
    finally:
        await asyncio.gather(progress.telling, return_exceptions=True)
    return {"problem": video.problem, "whole": not host.stopped(), "frames": progress.frames}
