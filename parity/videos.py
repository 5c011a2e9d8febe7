"""One film, saved in the many ways that phones and cameras save it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

Rgb = NDArray[np.uint8]
COUNT = 40
_TICKS = 600


def film(count: int = COUNT, size: tuple[int, int] = (160, 96)) -> list[Rgb]:
    """Smooth colours that tell the corners apart, and a bright spot that tells the frame."""
    y, x = np.mgrid[: size[1], : size[0]]
    ground = np.stack([30 + 180 * x / size[0], 30 + 180 * y / size[1], 90 + 0 * x], -1)
    spots = (np.exp(-((x - 20 - 3 * n) ** 2 + (y - 30) ** 2) / 60) for n in range(count))
    return [(ground + (250 - ground) * spot[..., None]).astype(np.uint8) for spot in spots]


@dataclass(frozen=True)
class Saving:
    codec: str = "libx264"
    pixels: str = "yuv420p"
    # Quarter turns anticlockwise, and then a mirroring, that the player is told to make.
    turns: int = 0
    mirrored: bool = False
    colours: Colorspace | None = None
    full_range: bool = False
    # Seconds. Without them, 20 frames a second.
    times: Sequence[float] | None = None
    tags: dict[str, str] = field(default_factory=dict)
    # The encoder's.
    options: dict[str, str] = field(default_factory=dict)

    def save(self, path: Path, frames: Iterable[Rgb], rate: int = 20) -> Path:
        """`frames` are as displayed."""
        index_first = {"movflags": "faststart+use_metadata_tags"}
        options = index_first if path.suffix in (".mp4", ".mov") else {}
        with av.open(str(path), "w", options=options) as container:
            container.metadata.update(self.tags)
            modern = self.codec.startswith("lib")
            quality = {"qmax": "20", "crf": "14"} if modern else {"qmax": "3"}
            quiet = {"x265-params": "log-level=none"} if self.codec == "libx265" else {}
            settings = {"g": "15"} | quality | quiet | self.options
            stream = container.add_stream(self.codec, rate, settings)
            assert isinstance(stream, av.VideoStream)
            stream.cctx.pix_fmt = self.pixels
            tick = Fraction(1, _TICKS if self.times else rate)
            stream.cctx.time_base = tick
            if self.turns or self.mirrored:
                stream.set_display_rotation(90 * self.turns, hflip=self.mirrored)
            levels = ColorRange.JPEG if self.full_range else ColorRange.MPEG
            if self.colours:
                stream.cctx.colorspace = {Colorspace.ITU709: 1}.get(self.colours, 6)
                stream.cctx.color_range = levels
                stream.cctx.color_primaries = stream.cctx.color_trc = 1
            for index, shown in enumerate(frames):
                stored = np.rot90(shown[:, ::-1] if self.mirrored else shown, -self.turns)
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(stored), "rgb24").reformat(
                    format=self.pixels, dst_colorspace=self.colours, dst_color_range=levels
                )
                if not index:
                    stream.cctx.width, stream.cctx.height = frame.width, frame.height
                frame.pts = round(self.times[index] * _TICKS) if self.times else index
                frame.time_base = tick
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
        return path

    def time(self, index: int) -> float:
        return self.times[index] - self.times[0] if self.times else index / 20


_UNEVEN = np.cumsum(np.resize([0.02, 0.05, 0.1, 0.05, 0.3], COUNT)).round(2).tolist()
# By file name.
GOOD = {
    "plain.mp4": Saving(),
    **{f"turned-{n}.mp4": Saving(turns=n) for n in (1, 2, 3)},
    **{f"mirrored-{n}.mov": Saving(turns=n, mirrored=True) for n in range(4)},
    "709.mp4": Saving(colours=Colorspace.ITU709),
    "601-full-range.mp4": Saving(colours=Colorspace.ITU601, full_range=True),
    "full-chroma.mp4": Saving(pixels="yuv444p"),
    "10-bit.mp4": Saving(pixels="yuv420p10le"),
    "uneven.mp4": Saving(times=_UNEVEN),
    "vp9.webm": Saving("libvpx-vp9"),
    "plain.mkv": Saving(),
    "camcorder.ts": Saving(),
    "camcorder.m2ts": Saving(),
    "plain.flv": Saving(),
    "plain.3gp": Saving(),
    "mjpeg.avi": Saving("mjpeg", "yuvj420p", full_range=True),
    "mjpeg.mov": Saving("mjpeg", "yuvj422p", full_range=True),
}
HEVC = Saving("libx265")


def cut_off(path: Path, share: float = 0.7) -> Path:
    cut = path.with_stem(f"{path.stem}-cut")
    data = path.read_bytes()
    cut.write_bytes(data[: int(len(data) * share)])
    return cut
