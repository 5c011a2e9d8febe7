"""Input files for the benchmarks."""

import itertools
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from training.entrance import drawn
from training.wings import samples

A4_INCHES = (8.27, 11.69)
BATCH = 50


def _grainy(grey: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A scanner's noise, without which a sheet compresses to nothing and decodes too fast."""
    grain = (
        np.random.default_rng(0).normal(3, 1.5, (509, grey.shape[1])).clip(0, 8).astype(np.uint8)
    )
    for top in range(0, len(grey), len(grain)):
        strip = grey[top : top + len(grain)]
        strip += grain[: len(strip)]
    return grey


def wing_files(folder: Path, data: Path | None, count: int = BATCH) -> list[Path]:
    """Single wings as PNG without landmarks: the lab wings in turn, or else drawn ones."""
    folder.mkdir(exist_ok=True)
    if data:
        pictures = [
            np.asarray(Image.open(path)) for path in sorted((data / "train/wings/lab").iterdir())
        ]
    else:
        pictures = [_grainy(samples.sheet(1, 2400, (960, 400), seed)[0]) for seed in range(26)]
    paths = [folder / f"wing-{number}.png" for number in range(count)]
    for number, (path, pixels) in enumerate(zip(paths, itertools.cycle(pictures), strict=False)):
        picture = Image.fromarray(pixels).copy()
        # A copy of a file would not be measured.
        picture.putpixel((0, 0), number // len(pictures))
        picture.save(path)
    return paths


def a4_sheet(folder: Path, dpi: int, suffixes: list[str]) -> list[Path]:
    """A colour scan of 50 drawn wings, in each format."""
    size = (round(A4_INCHES[0] * dpi), round(A4_INCHES[1] * dpi))
    grey = Image.fromarray(_grainy(samples.sheet(BATCH, dpi, size, turn=0.19)[0]))
    scan = Image.merge("RGB", [grey, grey, grey.point(lambda level: 0.92 * level)])
    options = {
        "jpg": {"quality": 90},
        "png": {"compress_level": 3},
        "tif": {"compression": "tiff_lzw"},
    }
    paths = [folder / f"a4-{dpi}.{suffix}" for suffix in suffixes]
    for path, suffix in zip(paths, suffixes, strict=True):
        scan.save(path, **options[suffix])  # type: ignore[arg-type]
    return paths


def entrance_video(path: Path, size: tuple[int, int], frames: int, length: float) -> Path:
    """H.264 at 30 frames a second: drawn bees of that length drift across a board."""
    width, height = size
    board, _ = drawn.board(0, 14, length, (height, width))
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", 30, {"preset": "veryfast"}, width=width, height=height)
        for index in range(frames):
            moved = np.roll(board, round(index * length / 20), 0)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(moved, "rgb24")))
        file.mux(stream.encode())
    return path


def light_traffic(scratch: Path, data: Path | None) -> Path:
    """A minute at 640x480: `white-board.mp4`, or else drawn bees."""
    if data:
        return data / "evaluate/entrance/videos/white-board.mp4"
    return entrance_video(scratch / "light.mp4", (640, 480), 1794, 75)
