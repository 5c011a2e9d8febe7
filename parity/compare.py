"""Comparisons whose failures name the place."""

import io

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

WEB_TOLERANCE = 0.01
TORCH_TOLERANCE = 0.001


class ParityError(AssertionError):
    pass


def same_pixels(place: str, python: NDArray[np.uint8], browser: NDArray[np.uint8]) -> None:
    differing = np.argwhere(python != browser)
    if len(differing):
        y, x = differing[0][:2]
        raise ParityError(
            f"{place}: {len(differing)} pixels differ. The first is at x={x}, y={y}, where Python "
            f"has {python[y, x]} and the browser {browser[y, x]}"
        )


def close(place: str, row: str, expected: ArrayLike, got: ArrayLike, tolerance: float) -> float:
    """Compare two tables [rows, columns] by the distance between rows. Returns the largest."""
    ours, theirs = np.asarray(expected, float), np.asarray(got, float)
    if ours.shape != theirs.shape:
        raise ParityError(f"{place}: one side has {len(ours)} {row}s and the other {len(theirs)}")
    gaps = np.where(np.isnan(ours) & np.isnan(theirs), 0, np.nan_to_num(ours - theirs, nan=np.inf))
    distances = np.linalg.norm(gaps, axis=1)
    if distances.max(initial=0) > tolerance:
        worst = int(distances.argmax())
        raise ParityError(
            f"{place}: {row} {worst + 1} differs by {distances[worst]:.4g}, over the {tolerance} "
            f"allowed: {ours[worst]} against {theirs[worst]}"
        )
    return float(distances.max(initial=0))


def encoded(image: Image.Image, kind: str = "PNG", **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **({"compress_level": 0} if kind == "PNG" else {}) | options)
    return file.getvalue()
