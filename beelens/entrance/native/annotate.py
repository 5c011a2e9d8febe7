"""Pictures and videos with the core's drawings on them."""

import io
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import aclosing, closing
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from beelens.core.pipeline import in_order
from beelens.core.ports import Frame, Video
from beelens.entrance.chunk import Chunk
from beelens.entrance.overlay import Drawing, Painter, of_traffic
from beelens.entrance.tally import Traffic
from beelens.native.local import in_thread
from beelens.native.scenes import LocalScene

# Larger pictures are reduced: the drawing is for looking at, and the tables hold the numbers.
LONGEST_SIDE = 1920
_TICKS = 90_000


@lru_cache(16)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _reduction(size: tuple[int, int]) -> int:
    return -(-max(size) // LONGEST_SIDE)


def drawn(picture: Image.Image, drawing: Drawing) -> Image.Image:
    step = _reduction(picture.size)
    canvas = picture.reduce(step)
    pen = ImageDraw.Draw(canvas)
    for stroke in drawing.strokes:
        points = [(x / step, y / step) for x, y in stroke.points]
        pen.line(points, stroke.colour, max(1, round(stroke.width / step)))
    for label in drawing.labels:
        place, font = (label.x / step, label.y / step), _font(round(label.size / step))
        pen.text(place, label.text, label.colour, font, stroke_width=2, stroke_fill="black")
    return canvas


def jpeg(picture: Image.Image, drawing: Drawing) -> bytes:
    data = io.BytesIO()
    drawn(picture, drawing).save(data, "JPEG", quality=85)
    return data.getvalue()


async def picture(video: Video, traffic: Traffic) -> tuple[bytes, bytes]:
    """The recording's picture as JPEG: plain for the report, and with the entrance and tracks."""
    frames = video.frames(traffic.picture_time)
    async with aclosing(frames):
        shown = await anext(frames, None) or await video.frame_at(0)
    with closing(cast("LocalScene", shown.scene)) as scene:
        return jpeg(scene.image(), Drawing([], [])), jpeg(scene.image(), of_traffic(traffic))


async def mp4(
    video: Video,
    traffic: Traffic,
    chunks: Iterator[Chunk],
    path: Path,
    report: Callable[[float], None],
) -> None:
    """H.264, with each frame at its own time. `report` is given the seconds that are done."""
    # Imported here, since PyAV would add a tenth of a second to work on pictures.
    import av  # noqa: PLC0415

    painter, held = Painter(traffic), deque[Chunk](maxlen=2)
    step = _reduction(video.size)
    # H.264 needs even sides.
    width, height = (max(2, side // step // 2 * 2) for side in video.size)

    def paint(frame: Frame, drawing: Drawing) -> av.VideoFrame:
        picture = drawn(cast("LocalScene", frame.scene).image(), drawing)
        frame.scene.close()
        painted = av.VideoFrame.from_ndarray(np.asarray(picture.crop((0, 0, width, height))))
        painted.pts, painted.time_base = round(frame.time * _TICKS), Fraction(1, _TICKS)
        return painted

    async def work(frame: Frame) -> av.VideoFrame:
        while (not held or held[-1].end < frame.time) and (chunk := next(chunks, None)):
            held.append(traffic.fixtures.removed(chunk))
        return await in_thread(paint, frame, painter.at(frame.time, held))

    with av.open(f"file:{path}", "w", format="mp4", options={"movflags": "faststart"}) as out:
        rate = max(1, round(traffic.fps or 30))
        stream = out.add_stream("libx264", rate, {"preset": "veryfast", "crf": "23"})
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.time_base = Fraction(1, _TICKS)
        async with aclosing(in_order(work, video.frames(), 4)) as frames:
            async for painted in frames:
                out.mux(stream.encode(painted))
                report(painted.time or 0)
        out.mux(stream.encode())
