"""Measuring pictures that were altered first."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from beelens.api import measure_wings
from beelens.core.geometry import Floats, similarity, transform
from beelens.wings.wing import Wing
from training.task import Report


def measure(
    pictures: Iterable[Image.Image], model: Path | None = None, suffix: str = "bmp"
) -> list[list[Wing]]:
    """The wings of each picture, through a file as a user's would go."""
    with tempfile.TemporaryDirectory() as folder:
        names = []
        for place, picture in enumerate(pictures):
            names.append(f"{place}.{suffix}")
            picture.save(Path(folder) / names[-1], quality=90)
        wings = measure_wings(folder, model=model).wings
    return [[wing for wing in wings if wing.file == name] for name in names]


def best(wings: Sequence[Wing]) -> Wing:
    """The wing of a picture that shows one. If it was not found, all its landmarks are missing."""
    return min(wings, key=lambda wing: wing.urgency, default=Wing("", status="rejected"))


def statuses(wings: Iterable[Wing]) -> Report:
    counts = Counter(wing.status for wing in wings)
    return {status: counts[status] for status in ("ok", "review", "rejected")}


def turned(picture: Image.Image, angle: float, mirrored: bool) -> tuple[Image.Image, Floats]:
    """On a canvas that holds all of it, with the map to there from the picture's pixels."""
    width, height = picture.size
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)], float)
    size = np.ptp(transform(similarity(1, angle, corners[0], corners[0]), corners), axis=0).round()
    forward = similarity(1, angle, (corners[3] - 1) / 2, (size - 1) / 2, mirrored)
    back = similarity(1, angle if mirrored else -angle, size / 2, corners[3] / 2, mirrored)
    fill = int(np.median(np.asarray(picture.convert("L"))))
    shown = picture.convert("L").transform(
        (int(size[0]), int(size[1])),
        Image.Transform.AFFINE,
        back.ravel().tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=fill,
    )
    return shown, forward
