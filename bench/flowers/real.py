"""Accuracy on the aconite sequence, as it is and mirrored, turned and scaled."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from beelens.api import Method, find_visits
from beelens.core import table
from beelens.core.geometry import Floats, transform
from beelens.flowers.scoring import by_bee, by_frame

# In these the bee is almost wholly under a flower.
LEFT_OUT = range(14, 18)
WIDTH, HEIGHT = 1920, 1080
# By name: what is done to a picture, the scale, and where that takes its points.
VARIANTS = {
    "as it is": (None, 1, [[1, 0, 0], [0, 1, 0]]),
    "mirrored": (Image.Transpose.FLIP_LEFT_RIGHT, 1, [[-1, 0, WIDTH], [0, 1, 0]]),
    "turned 90": (Image.Transpose.ROTATE_90, 1, [[0, 1, 0], [-1, 0, WIDTH]]),
    "turned 180": (Image.Transpose.ROTATE_180, 1, [[-1, 0, WIDTH], [0, -1, HEIGHT]]),
    "scaled 0.6": (None, 0.6, [[0.6, 0, 0], [0, 0.6, 0]]),
}


def _labels(data: Path, names: list[str]) -> list[Floats]:
    text = (data / "evaluate/flowers/aconite.csv").read_bytes()
    rows = [row for row in table.read(text, lambda header: "file" in header) or [] if row.text("x")]
    each = ([[r.number(c) for c in "xywh"] for r in rows if r.text("file") == n] for n in names)
    return [np.array(boxes).reshape(-1, 4) for boxes in each]


def measure(data: Path, scratch: Path, variant: str, method: Method) -> dict[str, object]:
    (turn, scale, matrix), folder = VARIANTS[variant], data / "evaluate/flowers/aconite"
    paths, affine = sorted(folder.iterdir()), np.array(matrix, float)
    if turn is not None or scale != 1:
        (folder := scratch / variant).mkdir(exist_ok=True)
        for path in paths:
            picture = Image.open(path).resize((round(WIDTH * scale), round(HEIGHT * scale)))
            (picture if turn is None else picture.transpose(turn)).save(
                folder / path.name, quality=92
            )
    study = find_visits(folder, scratch / f"{variant}, {method.name}", method=method)
    (analysis,) = study.recordings
    truth = {
        frame: np.hstack(
            [transform(affine, b[:, :2] + b[:, 2:] / 2), b[:, 2:] @ abs(affine[:, :2]).T]
        )
        for frame, b in enumerate(_labels(data, [path.name for path in paths]))
        if frame not in LEFT_OUT
    }
    bees = analysis.scan.sightings[analysis.bees]
    with_bee = [frame for frame, boxes in truth.items() if len(boxes)]
    frames = by_frame(set(bees.frame.tolist()) & set(truth), with_bee, with_bee)
    score = by_bee(bees, truth)
    return {
        "variant": variant,
        "method": method.name,
        "recall": round(score.recall, 3),
        "precision": round(score.precision, 3),
        "frame_recall": round(frames.recall, 3),
        "frame_precision": round(frames.precision, 3),
        "bee_size": analysis.scan.bee_size,
    }


def run(data: Path, scratch: Path) -> Iterator[dict[str, object]]:
    return (measure(data, scratch, variant, Method()) for variant in VARIANTS)
