"""Video files to frames, as displayed, with PyAV."""

import asyncio
import contextlib
import threading
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import AsyncIterator, Callable, Generator
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.ports import Frame, Scene
from beelens.core.views import Size
from beelens.media import footage
from beelens.native import files
from beelens.native.local import in_thread

# Naming them keeps out playlists and the like, which would open other files or addresses.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpegts", "protocol_whitelist": "file"}
# Frames decoded in one go, while the last lot is worked on.
_LOT = 4
# By the signs of the display matrix's a, b, c and d.
_TURNS = {
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
    (0, 1, 1, 0): Image.Transpose.TRANSPOSE,
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, -1, -1, 0): Image.Transpose.TRANSVERSE,
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
}


class _PerThread(threading.local):
    def __init__(self) -> None:
        # Setting one up takes longer than converting a frame.
        self.reformatter = VideoReformatter()


_own = _PerThread()


def _open(path: Path) -> InputContainer:
    if not files.head(path, 1):
        raise InputError("the file is empty")
    try:
        container = av.open(f"file:{path}", container_options=_OPTIONS)
    except av.FFmpegError as error:
        raise InputError(footage.NOT_A_VIDEO) from error
    if not container.streams.video:
        container.close()
        raise InputError(footage.NO_PICTURES)
    return container


def _signs(frame: av.VideoFrame) -> tuple[int, int, int, int]:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 1, 0, 0, 1
    corner = np.frombuffer(bytes(matrix), np.int32)[[0, 1, 3, 4]]
    a, b, c, d = np.rint(corner / max(1, np.abs(corner).max())).astype(int).tolist()
    return a, b, c, d


class LocalVideo:
    def __init__(
        self, path: Path, scene: Callable[[Size, Callable[[], Image.Image]], Scene]
    ) -> None:
        self._path, self._scene, self.problem = path, scene, ""
        with _open(path) as container:
            self._survey(container)
        with contextlib.closing(self._decoded(0)) as decoded:
            _, first = next(decoded, (0, None))
        if first is None:
            raise InputError(footage.NO_FRAME)
        signs = _signs(first)
        self._stored, self._turn = (first.width, first.height), _TURNS.get(signs)
        self.size = self._stored if signs[0] or self._turn is None else self._stored[::-1]

    def _survey(self, container: InputContainer) -> None:
        """Reads every timestamp without decoding, so that a frame knows its index after a seek."""
        stream = container.streams.video[0]
        if not stream.cctx or not stream.time_base:
            raise InputError(footage.NO_FRAME)
        footage.check_size((stream.cctx.width, stream.cctx.height))
        self._tick = float(stream.time_base)
        stamps, self._keys, end, self._torn = array("q"), array("q"), 0, False
        with contextlib.suppress(av.FFmpegError):
            for packet in container.demux(stream):
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is None or not packet.size or packet.is_discard:
                    continue
                self._torn = packet.is_corrupt
                if not self._torn:
                    stamps.append(stamp)
                    end = max(end, stamp + (packet.duration or 0))
                    if packet.is_keyframe:
                        self._keys.append(stamp)
        if not stamps:
            raise InputError(footage.NO_FRAME)
        self._stamps = np.sort(stamps)
        self._length = self._time(end)
        # FFmpeg shortens the duration of an AVI that is cut off, but not its count of frames.
        ticks = stream.frames if container.format.name == "avi" else stream.duration
        stated = ticks * self._tick if ticks else (container.duration or 0) / av.time_base
        self.duration: float | None = stated or self._length
        self.created = footage.created(container.metadata)

    def _time(self, stamp: int) -> float:
        return float((stamp - self._stamps[0]) * self._tick)

    def _decoded(self, first: int) -> Generator[tuple[int, av.VideoFrame]]:
        """Frames from that index on, with their indices. Damaged ones are left out."""
        with _open(self._path) as container, contextlib.suppress(av.FFmpegError):
            stream = container.streams.video[0]
            stream.cctx.thread_type = "AUTO"
            # A transport stream is sought by decoding time, and lands too late for that key frame.
            key = bisect_right(self._keys, self._stamps[first]) - 1
            if (key := key - (container.format.name == "mpegts")) > 0:
                container.seek(self._keys[key], stream=stream)
            last = first - 1
            for packet in container.demux(stream):
                if packet.is_corrupt:
                    continue
                with contextlib.suppress(av.FFmpegError):
                    for frame in packet.decode():
                        stamp = frame.dts if frame.pts is None else frame.pts
                        index = last + 1 if stamp is None else bisect_left(self._stamps, stamp)
                        if last < index < len(self._stamps):
                            last = index
                            yield index, frame

    def _frame(self, index: int, decoded: av.VideoFrame) -> Frame:
        def develop() -> Image.Image:
            rgb = _own.reformatter.reformat(decoded, *self._stored, "rgb0", threads=1).planes[0]
            image = Image.frombytes(
                "RGB", self._stored, memoryview(rgb), "raw", "RGBX", rgb.line_size
            )
            return image if self._turn is None else image.transpose(self._turn)

        return Frame(index, self._time(self._stamps[index]), self._scene(self.size, develop))

    def _index(self, time: float) -> int:
        return bisect_left(self._stamps, time - footage.SAME_TIME, key=self._time)

    async def frames(self, start: float = 0) -> AsyncIterator[Frame]:
        last = self._index(start) - 1
        if last + 1 < len(self._stamps):
            decoded = self._decoded(last + 1)

            def ahead() -> asyncio.Future[list[tuple[int, av.VideoFrame]]]:
                return asyncio.ensure_future(asyncio.to_thread(list, islice(decoded, _LOT)))

            coming = ahead()
            try:
                while lot := await asyncio.shield(coming):
                    coming = ahead()
                    for last, frame in lot:
                        yield self._frame(last, frame)
            finally:
                await asyncio.wait([coming])
                decoded.close()
        whole = last + 1 == len(self._stamps)
        reached = self._length if whole else self._time(self._stamps[last + 1])
        self.problem = footage.ending(reached, self.duration, self._torn or not whole)

    def _first_from(self, index: int) -> Frame:
        with contextlib.closing(self._decoded(index)) as decoded:
            for found in decoded:
                return self._frame(*found)
        if not index:
            raise InputError(footage.NO_FRAME)
        return self._first_from(0)

    async def frame_at(self, time: float) -> Frame:
        stamp = self._stamps[min(self._index(time), len(self._stamps) - 1)]
        key = self._keys[max(0, bisect_right(self._keys, stamp) - 1)] if self._keys else stamp
        index, quickest = bisect_left(self._stamps, stamp), bisect_left(self._stamps, key)
        near = abs(self._time(stamp) - self._time(key)) <= footage.NEAR_SECONDS
        return await in_thread(self._first_from, quickest if near else index)

    async def close(self) -> None:
        """The file is open only while it is being read."""
