"""Plane geometry on arrays of points [n, 2] and affine maps [2, 3]."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def transform(affine: Floats, points: Floats) -> Floats:
    return points @ affine[:, :2].T + affine[:, 2]


def invert(affine: Floats) -> Floats:
    (a, b, x), (c, d, y) = affine.tolist()
    adjugate = np.array([[d, -b, b * y - d * x], [-c, a, c * x - a * y]], dtype=np.float64)
    return adjugate / determinant(affine)


def compose(outer: Floats, inner: Floats) -> Floats:
    """The map that applies `inner` first."""
    result = outer[:, :2] @ inner
    result[:, 2] += outer[:, 2]
    return result


def determinant(affine: Floats) -> float:
    return float(affine[0, 0] * affine[1, 1] - affine[0, 1] * affine[1, 0])


def magnification(affine: Floats) -> float:
    return float(abs(determinant(affine)) ** 0.5)


def similarity(
    scale: float, angle: float, source: Floats, target: Floats, mirrored: bool = False
) -> Floats:
    """Mirror y if asked, scale, turn by `angle` radians, and carry point `source` to `target`."""
    cos, sin, sign = scale * np.cos(angle), scale * np.sin(angle), -1 if mirrored else 1
    linear = np.array([[cos, -sin * sign], [sin, cos * sign]])
    return np.column_stack([linear, target - linear @ source])


def fit_similarity(source: Floats, target: Floats, mirrored: bool = False) -> Floats:
    """The least-squares shift, turn and scale from `source` to `target`, without missing points."""
    known = ~np.isnan(source[:, 0] + target[:, 0])
    source, target = source[known], target[known]
    source_centre, target_centre = source.mean(0), target.mean(0)
    z = (source - source_centre) @ np.array([1, -1j if mirrored else 1j])
    factor = np.vdot(z, (target - target_centre) @ np.array([1, 1j])) / np.vdot(z, z)
    return similarity(abs(factor), float(np.angle(factor)), source_centre, target_centre, mirrored)


def distances(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.sqrt(((a - b) ** 2).sum(-1)))


def inside(polygon: Floats, points: Floats) -> NDArray[np.bool_]:
    """Which points lie in a polygon, by the even-odd rule."""
    start, end = polygon[:, None], np.roll(polygon, -1, axis=0)[:, None]
    edge, offset = end - start, points - start
    spans = (start[..., 1] > points[:, 1]) != (end[..., 1] > points[:, 1])
    left = (edge[..., 0] * offset[..., 1] - edge[..., 1] * offset[..., 0]) * edge[..., 1] > 0
    return np.asarray((spans & left).sum(0) % 2 == 1)
