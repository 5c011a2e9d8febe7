"""Video files on one time line, and the one video that they make."""

import re
from bisect import bisect_right
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.ports import Frame, Header, VideoFile
from beelens.media import clock, footage, frames, h264
from beelens.media.identity import Files

MAX_FPS = 1000
# A phone states the rate that it filmed at in every video, and keeps to it only roughly.
_SLOWED = 1.8
# A time-lapse is no slower than this, and slow motion begins at that rate.
_LOWEST_RATE, _SLOW_MOTION_RATE = 0.01, 100
_CAPTURE_RATE = "com.android.capture.fps"
# Names and containers state whole seconds, so clips this near each other have no gap.
_SEAMLESS_SECONDS = 1.5
# A camera may lose a few seconds between files, or write a few into both.
_LONGEST_CUT_SECONDS = 5
# GoPro's files of one take are GOPR0042, GP010042, GP020042..., or GX010042, GX020042...
_CHAPTER = re.compile(r"(?:GOPR|G[PHX](\d\d))(\d{4})\.MP4", re.IGNORECASE)


class Videos(Files, Protocol):
    async def probe_video(self, path: str) -> Header: ...

    async def open_video(self, path: str) -> VideoFile: ...


@dataclass(frozen=True)
class Clip:
    path: str
    header: Header
    # Real seconds in a second of playback.
    speed: float
    started: datetime | None
    interlaced: bool
    # What the user must be told of how it was timed, or nothing.
    note: str
    # In its recording: real seconds and frames before it.
    start: float = 0
    first: int = 0

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def duration(self) -> float:
        return self.header.duration * self.speed

    @property
    def end(self) -> float:
        return self.start + self.duration

    @property
    def chapter(self) -> tuple[str, int] | None:
        """A GoPro's take, and this file's number in it."""
        found = _CHAPTER.fullmatch(self.name)
        return (found[2], int(found[1] or 0)) if found else None


def check_fps(fps: float | None) -> None:
    if fps is not None and not 0 < fps <= MAX_FPS:
        raise InputError(Message("media.bad_fps", limit=MAX_FPS))


def _speed(header: Header, own: float | None, fps: float | None) -> tuple[float, str]:
    if header.raw:
        own = own if own and 1 <= own <= MAX_FPS else None
        code = "media.rate_given" if fps else "media.rate_own" if own else "media.rate_assumed"
        rate = fps or own or footage.RAW_FPS
        return footage.RAW_FPS / rate, Message(code, rate=f"{rate:.4g}")
    with suppress(KeyError, ValueError, ZeroDivisionError):
        filmed = float(header.tags[_CAPTURE_RATE])
        # Slow motion plays at a whole rate, and its last frame may be cut short.
        speed = round(header.frames / header.duration) / filmed
        # In dim light a phone films slower than it says, but never at a slow motion's rate.
        slowed = 0 < speed < 1 / _SLOWED and filmed >= _SLOW_MOTION_RATE
        if (slowed or speed > _SLOWED) and _LOWEST_RATE <= filmed <= 10 * MAX_FPS:
            return speed, Message("media.filmed_at", rate=f"{filmed:.4g}")
    return 1, ""


async def probe(host: Videos, path: str, fps: float | None = None) -> Clip:
    """`fps` is the rate of a raw stream, which holds no times."""
    header, head = await host.probe_video(path), await host.part(path, 0, h264.HEAD_BYTES)
    footage.check_size(header.size)
    stream = h264.describe(head, header.raw)
    speed, note = _speed(header, stream.rate, fps)
    started = clock.started(header.tags, path, header.duration * speed)
    return Clip(path, header, speed, started, stream.interlaced, note)


def timed(clips: Sequence[Clip]) -> list[Clip]:
    """A cutter gives every piece the start of the whole. Then only their names tell them apart."""
    names: dict[datetime | None, set[datetime | None]] = {}
    for clip in clips:
        names.setdefault(clock.stated(clip.header.tags), set()).add(clock.time_of(clip.path))
    return [
        replace(clip, started=clock.time_of(clip.path))
        if len(names[clock.stated(clip.header.tags)] - {None}) > 1
        else clip
        for clip in clips
    ]


def placed_after(earlier: Sequence[Clip], clip: Clip) -> Clip | None:
    """The clip at its place after these, or None if it does not go on where they stop."""
    last = earlier[-1]
    end, first = last.end, last.first + last.header.frames
    if clip.header.size != last.header.size:
        return None
    if last.chapter and clip.chapter == (last.chapter[0], last.chapter[1] + 1):
        return replace(clip, start=end, first=first)
    if not (earlier[0].started and last.started and clip.started) or clip.started == last.started:
        return None
    start = clock.seconds(clip.started) - clock.seconds(earlier[0].started)
    if abs(start - end) > _LONGEST_CUT_SECONDS or start < end - last.duration / 2:
        return None
    return replace(clip, start=end if abs(start - end) < _SEAMLESS_SECONDS else start, first=first)


class JoinedVideo:
    """Clips as one video, in real seconds. Only those that are being read are open."""

    def __init__(self, host: Videos, clips: Sequence[Clip]) -> None:
        self._host, self.clips, self.size = host, clips, clips[0].header.size
        self.duration: float | None = clips[-1].end
        self.created = clock.as_text(clips[0].started)
        self.notes = list(dict.fromkeys(clip.note for clip in clips if clip.note))
        self.problem, self.combed = "", False
        # Where clips overlap, the earlier one has the frames.
        self._takes_over = [0, *(clip.end for clip in clips[:-1])]
        self._open: dict[int, VideoFile] = {}
        self._reading: list[int] = []

    async def _video(self, number: int) -> VideoFile:
        clip = self.clips[number]
        if number not in self._open:
            for idle in self._open.keys() - set(self._reading):
                await self._open.pop(idle).close()
            self._open[number] = await self._host.open_video(clip.path)
        if clip.interlaced or self.combed:
            self._open[number].keep_one_field()
        return self._open[number]

    def _locate(self, time: float) -> int:
        return max(0, bisect_right(self._takes_over, time + footage.SAME_TIME) - 1)

    @staticmethod
    def _placed(clip: Clip, frame: Frame) -> Frame:
        return Frame(clip.first + frame.index, clip.start + frame.time * clip.speed, frame.scene)

    async def frames(self, start: float = 0) -> AsyncGenerator[Frame]:
        problem = ""
        for number in range(self._locate(start), len(self.clips)):
            clip = self.clips[number]
            skipped = max(0, max(start, self._takes_over[number]) - clip.start) / clip.speed
            try:
                video = await self._video(number)
            except InputError as error:
                ending = error.message
            else:
                self._reading.append(number)
                try:
                    async with aclosing(video.frames(skipped)) as decoded:
                        async for frame in decoded:
                            yield self._placed(clip, frame)
                finally:
                    self._reading.remove(number)
                ending = video.problem
            if ending and not problem:
                named = Message("media.in_clip", file=clip.name, problem=ending)
                problem = named if len(self.clips) > 1 else ending
        self.problem = problem

    async def frame_at(self, time: float) -> Frame:
        for number in range(self._locate(time), 0, -1):
            with suppress(InputError):
                return await self._frame_in(number, time)
        return await self._frame_in(0, time)

    async def _frame_in(self, number: int, time: float) -> Frame:
        clip, video = self.clips[number], await self._video(number)
        return self._placed(clip, await video.frame_at(max(0, time - clip.start) / clip.speed))

    async def close(self) -> None:
        while self._open:
            await self._open.popitem()[1].close()


async def join(host: Videos, paths: Sequence[str], fps: float | None = None) -> JoinedVideo:
    """Every frame of these files, in this order. Clips that tell no times have no gap."""
    check_fps(fps)
    first, *others = timed([await probe(host, path, fps) for path in paths])
    clips = [first]
    for clip in others:
        last = clips[-1]
        if clip.header.size != last.header.size:
            raise InputError(Message("media.other_size", file=clip.name))
        end, count = last.end, last.first + last.header.frames
        clips.append(placed_after(clips, clip) or replace(clip, start=end, first=count))
    video = JoinedVideo(host, clips)
    # What cannot be decoded is refused now, and not taken for a video that ends at once.
    (await video.frame_at(0)).scene.close()
    return video


class FilmedVideo:
    """A joined video with only what the camera saw: no frame twice, and no two woven into one."""

    def __init__(self, video: JoinedVideo, faults: frames.Faults) -> None:
        self._video, self._repeats, video.combed = video, faults.repeats, faults.combed
        self.size, self.duration, self.created = video.size, video.duration, video.created
        self.clips, self.notes, self.problem = video.clips, video.notes, ""
        self.frame_at, self.close = video.frame_at, video.close
        if faults.repeats:
            self.notes.append(Message("media.repeats", percent=round(100 * faults.repeats.share)))

    async def frames(self, start: float = 0) -> AsyncGenerator[Frame]:
        video, repeats = self._video, self._repeats
        source = frames.without_repeats(video, start, repeats) if repeats else video.frames(start)
        async with aclosing(source):
            async for frame in source:
                yield frame
        self.problem = video.problem
