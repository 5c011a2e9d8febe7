"""Video files to frames, as displayed, with PyAV."""

from __future__ import annotations

import asyncio
import contextlib
import math
import threading
from array import array
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import AsyncGenerator, Callable, Generator, Iterable
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.ports import Frame, Header, Scene
from beelens.core.views import Size
from beelens.media import footage
from beelens.native import files
from beelens.native.local import in_thread

# Naming them keeps out playlists and the like, which would open other files or addresses.
_FORMATS = "mov,matroska,avi,flv,asf,mpegts,mpeg,h264"
_OPTIONS = {"format_whitelist": _FORMATS, "protocol_whitelist": "file", "fflags": "+genpts"}
# These state no length, and may be joined with `cat`, so that their timestamps begin anew.
_STREAMS = ("mpegts", "mpeg", "h264")
# FFmpeg takes timestamps that go far back to have overflowed, and adds a day to them.
_LONGEST_PAUSE_SECONDS = 3600
# Apple silicon under macOS 13 has no wheel after PyAV 15. That one is strict about the encoding
# of tags, and converts on one thread without being told.
_PYAV_15 = av.__version__.startswith("15.")
_OPENING: dict[str, Any] = {"metadata_errors": "replace"} if _PYAV_15 else {}
_CONVERTING: dict[str, Any] = {} if _PYAV_15 else {"threads": 1}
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
    if not files.part(path, 0, 1):
        raise InputError(Message("media.empty"))
    try:
        container: InputContainer = av.open(f"file:{path}", container_options=_OPTIONS, **_OPENING)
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


def _tick(container: InputContainer) -> float:
    """Seconds in a step of the timestamps that `_packets` gives."""
    raw = container.format.name == "h264"
    return 1 / footage.RAW_FPS if raw else float(container.streams.video[0].time_base or 0)


def _packets(container: InputContainer) -> Generator[av.Packet[av.VideoStream]]:
    """As far as they can be read, with timestamps that go on where the file's own begin anew."""
    name, pause = container.format.name, _LONGEST_PAUSE_SECONDS / _tick(container)
    held: deque[av.Packet[av.VideoStream]] = deque()
    last, end, shift = None, 0, 0
    with contextlib.suppress(av.FFmpegError):
        for number, packet in enumerate(container.demux(container.streams.video[0])):
            if name == "h264" and packet.size:
                packet.pts, packet.dts, packet.duration = number, number, 1
            elif name in _STREAMS and packet.pts is not None and packet.dts is not None:
                if last is not None and not 0 <= packet.dts - last < pause:
                    shift = end - packet.pts
                    # FFmpeg takes the seam for damage to the frames before it.
                    for before in held:
                        before.is_corrupt = False
                last = packet.dts
                packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                end = max(end, packet.pts + (packet.duration or 1))
            held.append(packet)
            if len(held) > 2:
                yield held.popleft()
    yield from held


def _stamp(item: av.Packet[av.VideoStream] | av.VideoFrame) -> int | None:
    return item.dts if item.pts is None else item.pts


def _decode(packets: Iterable[av.Packet[av.VideoStream]]) -> Generator[av.VideoFrame]:
    """Damaged frames are left out."""
    for packet in packets:
        with contextlib.suppress(av.FFmpegError):
            yield from () if packet.is_corrupt else packet.decode()


def _top_field(frame: av.VideoFrame) -> av.VideoFrame:
    field = av.VideoFrame(frame.width, frame.height // 2, frame.format.name)
    field.colorspace, field.color_range = frame.colorspace, frame.color_range
    for source, target in zip(frame.planes, field.planes, strict=True):
        rows, into = (
            np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)
            for plane in (source, target)
        )
        width = min(source.line_size, target.line_size)
        into[:, :width] = rows[::2][: len(into), :width]
    return field


class LocalVideo:
    def __init__(
        self, path: Path, scene: Callable[[Size, Callable[[], Image.Image]], Scene]
    ) -> None:
        """Reads no more than the header and a frame, if the file has an index."""
        self._path, self._scene, self.problem = path, scene, ""
        self._one_field, self._stamps = False, np.empty(0, np.int64)
        with _open(path) as container:
            stream, self._format = container.streams.video[0], container.format.name
            if not stream.codec_context or not stream.time_base:
                raise InputError(footage.NO_FRAME)
            footage.check_size((stream.codec_context.width, stream.codec_context.height))
            self._tick, tags, count = _tick(container), dict(container.metadata), stream.frames
            # FFmpeg shortens the duration of an AVI that is cut off, but not its count of frames.
            ticks = count if self._format == "avi" else stream.duration
            stated = ticks * self._tick if ticks else (container.duration or 0) / av.time_base
            # The header of a fragmented MP4 counts only its first frames.
            indexed = stated and count >= 0.9 * stated * (stream.average_rate or math.inf)
            first = next(_decode(_packets(container)), None)
        if first is None:
            raise InputError(footage.NO_FRAME)
        signs = _signs(first)
        self._stored, self._turn = (first.width, first.height), _TURNS.get(signs)
        self.size = self._stored if signs[0] or self._turn is None else self._stored[::-1]
        if not indexed:
            self.survey()
            count = len(self._stamps)
            stated = self._length if self._format in _STREAMS else max(stated, self._length)
        self.header = Header(self.size, stated, count, tags, self._format == "h264")
        self.duration: float | None = stated
        self.created = footage.created(tags)

    def survey(self) -> None:
        """Reads every timestamp without decoding, so that a frame knows its index after a seek."""
        if len(self._stamps):
            return
        stamps, self._keys, end, self._torn = array("q"), array("q"), 0, False
        with _open(self._path) as container:
            for packet in _packets(container):
                if (stamp := _stamp(packet)) is None or not packet.size or packet.is_discard:
                    continue
                self._torn = packet.is_corrupt
                if not self._torn:
                    stamps.append(stamp)
                    end = max(end, stamp + (packet.duration or 1))
                    if packet.is_keyframe:
                        self._keys.append(stamp)
        if not stamps:
            raise InputError(footage.NO_FRAME)
        self._stamps = np.sort(stamps)
        self._length = self._time(end)

    def keep_one_field(self) -> None:
        self._one_field = True

    def _time(self, stamp: int) -> float:
        return float((stamp - self._stamps[0]) * self._tick)

    def _decoded(self, first: int) -> Generator[tuple[int, av.VideoFrame]]:
        """Frames from that index on, with their indices. Damaged ones are left out."""
        with _open(self._path) as container, contextlib.suppress(av.FFmpegError):
            stream = container.streams.video[0]
            stream.codec_context.thread_type = "AUTO"
            key = bisect_right(self._keys, self._stamps[first]) - 1
            packets: Iterable[av.Packet[av.VideoStream]] = _packets(container)
            start = self._keys[key] if key > 0 else 0
            if key > 0 and self._format in _STREAMS:
                # They have no index to seek by.
                packets = dropwhile(lambda packet: _stamp(packet) != start, packets)
            elif key > 0:
                container.seek(start, stream=stream)
            last = first - 1
            for number, frame in enumerate(_decode(packets), start):
                # A raw stream's packets are in the order of decoding, and its frames in that shown.
                stamp = number if self._format == "h264" else _stamp(frame)
                index = last + 1 if stamp is None else bisect_left(self._stamps, stamp)
                if last < index < len(self._stamps):
                    last = index
                    yield index, frame

    def _frame(self, index: int, decoded: av.VideoFrame) -> Frame:
        one_field = self._one_field and decoded.height > 1

        def develop() -> Image.Image:
            source = _top_field(decoded) if one_field else decoded
            size = self._stored[0], self._stored[1] // (1 + one_field)
            rgb = _own.reformatter.reformat(source, *size, "rgb0", **_CONVERTING).planes[0]
            image = Image.frombytes("RGB", size, memoryview(rgb), "raw", "RGBX", rgb.line_size)
            if one_field:
                image = image.resize(self._stored, Image.Resampling.BILINEAR)
            return image if self._turn is None else image.transpose(self._turn)

        return Frame(index, self._time(self._stamps[index]), self._scene(self.size, develop))

    def _index(self, time: float) -> int:
        return bisect_left(self._stamps, time - footage.SAME_TIME, key=self._time)

    async def frames(self, start: float = 0) -> AsyncGenerator[Frame]:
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
