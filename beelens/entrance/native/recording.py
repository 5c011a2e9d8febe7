"""A recording's tracks, and the traffic that they give."""

import os
import struct
import tempfile
import weakref
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, TypeVar

from beelens.core.errors import InputError
from beelens.core.job import Output, Report
from beelens.core.messages import Message
from beelens.core.ports import Video
from beelens.entrance import job
from beelens.entrance.calibration import Calibration
from beelens.entrance.chunk import Chunk
from beelens.entrance.native import annotate
from beelens.entrance.outputs import OF_CHUNKS, OF_TRAFFIC, Counted
from beelens.entrance.source import Source
from beelens.entrance.tally import Tally, Traffic
from beelens.entrance.zones import Layout
from beelens.media.recordings import open_recording
from beelens.native import files, local
from beelens.native.results import Folder
from beelens.native.scenes import LocalHost

T = TypeVar("T")
JOB, PICTURE = "entrance", "entrance.jpg"
_SIZE = struct.Struct("<I")


class Chunks:
    """In a file, so that memory does not grow with them. By default a temporary one."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._file = file or tempfile.TemporaryFile()  # noqa: SIM115 - it closes with this object
        if not file:
            weakref.finalize(self, self._file.close)

    def add(self, chunk: Chunk) -> None:
        data = chunk.to_bytes()
        self._file.seek(0, os.SEEK_END)
        self._file.write(_SIZE.pack(len(data)) + data)
        self._file.flush()

    def _spans(self) -> Iterator[tuple[int, int]]:
        """Of those that are whole."""
        start, end = _SIZE.size, self._file.seek(0, os.SEEK_END)
        while start <= end:
            self._file.seek(start - _SIZE.size)
            (size,) = _SIZE.unpack(self._file.read(_SIZE.size))
            if start + size <= end:
                yield start, size
            start += size + _SIZE.size

    def _read(self, start: int, size: int) -> Chunk:
        self._file.seek(start)
        return Chunk.from_bytes(self._file.read(size))

    def __iter__(self) -> Iterator[Chunk]:
        return (self._read(*span) for span in self._spans())

    def last(self) -> Chunk | None:
        spans = list(self._spans())
        return self._read(*spans[-1]) if spans else None

    def rewind(self) -> Chunk | None:
        """The chunk to go on from. The last two go: they may have been settled at the end."""
        spans = list(self._spans())[:-2]
        self._file.truncate(sum(spans[-1]) if spans else 0)
        return self.last()


@dataclass(frozen=True)
class Origin:
    """What a recording's tracks were found in."""

    source: Source
    # The video's files, and the rate of a raw stream.
    clips: Sequence[str] = ()
    fps: float | None = None
    # Why the video ended early, or nothing. And what else the user must know of how it was read.
    problem: str = ""
    notes: Sequence[str] = ()
    # The number that MOT text gives the first frame.
    first_frame: int = 1


class Recording:
    def __init__(self, origin: Origin, chunks: Chunks, layout: Layout | None = None) -> None:
        self._origin, self._chunks = origin, chunks
        self.source, self.problem = origin.source, origin.problem
        self.recount(layout or Layout())

    def chunks(self) -> Iterator[Chunk]:
        """Every bee in every frame, a few seconds at a time."""
        return map(self.traffic.fixtures.removed, self._chunks)

    def recount(self, layout: Layout) -> Traffic:
        """Count the same tracks at another entrance, ramp or zones."""
        tally = Tally(self.source, layout)
        for chunk in self._chunks:
            tally.add(chunk)
        self.traffic = tally.count()
        return self.traffic

    def _on_video(self, work: Callable[[Video], Awaitable[T]]) -> T:
        async def opened() -> T:
            video = await open_recording(LocalHost(), self._origin.clips, self._origin.fps)
            try:
                return await work(video)
            finally:
                await video.close()

        return local.run(opened())

    def outputs(self) -> Iterator[Output]:
        origin, picture = self._origin, None
        for name, (header, lines) in OF_CHUNKS.items():
            pieces = (lines(chunk, self.source.file, origin.first_frame) for chunk in self.chunks())
            yield name, chain([header], pieces)
        if origin.clips:
            picture, drawn = self._on_video(lambda video: annotate.picture(video, self.traffic))
            yield PICTURE, drawn
        counted = Counted(self.traffic, self.problem, picture, notes=origin.notes)
        yield from ((name, data) for name, write in OF_TRAFFIC.items() if (data := write(counted)))

    def write(self, out: str | os.PathLike[str]) -> None:
        """The tables, `summary.json`, `zones.json`, `tracks.txt`, the frame and the report."""
        Folder(Path(out), JOB, map(Path, self._origin.clips)).write(self.outputs())

    def annotate(self, path: str | os.PathLike[str], progress: Report = lambda _: None) -> None:
        """Write the video with its tracks, as an MP4. `progress` is given the share done."""

        def report(seconds: float) -> None:
            progress(seconds / (self.traffic.end or 1))

        if not self._origin.clips:
            raise InputError(Message("entrance.no-video"))
        if any(Path(clip).resolve() == Path(path).resolve() for clip in self._origin.clips):
            raise InputError(Message("entrance.over-the-video"))
        with files.whole(Path(path)) as target:
            self._on_video(lambda v: annotate.mp4(v, self.traffic, self.chunks(), target, report))


async def track(
    host: LocalHost,
    clips: Sequence[str],
    fps: float | None,
    chunks: Chunks,
    report: Report,
    layout: Layout | None = None,
    known: Calibration | None = None,
) -> Origin:
    """Adds the video's tracks to those in `chunks`."""
    video = await open_recording(host, clips, fps)
    try:
        (layout or Layout()).check(video.size)
        async with aclosing(job.watch(host, video, chunks.rewind(), known=known)) as coming:
            async for chunk in coming:
                chunks.add(chunk)
                report(min(1, chunk.end / (video.duration or chunk.end or 1)))
        source = job.source_of(host, video, Path(clips[0]).name)
        return Origin(source, clips, fps, video.problem, video.notes)
    finally:
        await video.close()
