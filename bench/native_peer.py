"""A network in native onnxruntime, once on the letterbox of each picture or frame, on every core.

python -m bench.native_peer GRAPH FILE...
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

from beelens.native.local import CORES


def _pictures(paths: list[Path]) -> Iterator[Image.Image]:
    for path in paths:
        if path.suffix == ".mp4":
            import av  # noqa: PLC0415 - a run on pictures would not wait for it

            with av.open(path) as video:
                for frame in video.decode(video=0):
                    yield Image.fromarray(frame.to_ndarray(format="rgb24"))
        else:
            yield Image.open(path)


def main(graph: Path, *paths: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)
    _, bands, height, width = session.get_inputs()[0].shape

    def work(picture: Image.Image) -> None:
        plain = picture.convert("RGB" if bands == 3 else "L")
        pixels = np.atleast_3d(
            np.asarray(ImageOps.pad(plain, (width, height), Image.Resampling.BILINEAR))
        )
        session.run(None, {"image": np.divide(pixels.transpose(2, 0, 1)[None], 255, dtype="f")})

    pictures = _pictures(list(paths))
    with ThreadPoolExecutor(CORES) as threads:
        while some := list(islice(pictures, 16 * CORES)):
            list(threads.map(work, some))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
