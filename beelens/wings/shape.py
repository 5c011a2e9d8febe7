"""Procrustes analysis. A shape is [19, 2] in standard orientation, y up, centred, of size 1."""

from collections.abc import Sequence

import numpy as np

from beelens.core.geometry import Floats
from beelens.wings.anatomy import TEMPLATE
from beelens.wings.pose import is_mirrored

_TO_COMPLEX = np.array([1, 1j])


def normalised(points: Floats) -> Floats:
    centred = points - points.mean(-2, keepdims=True)
    return np.asarray(centred / np.linalg.norm(centred, axis=(-2, -1), keepdims=True))


def fit(shapes: Floats, reference: Floats) -> Floats:
    """Shift, turn and scale one shape or many onto `reference` by least squares."""
    z = (shapes - shapes.mean(-2, keepdims=True)) @ _TO_COMPLEX
    factor = (z.conj() @ (reference @ _TO_COMPLEX)) / (abs(z) ** 2).sum(-1)
    z = z * np.expand_dims(factor, -1)
    return np.asarray(np.stack([z.real, z.imag], -1) + reference.mean(0))


def shapes_of(wings: Sequence[Floats]) -> Floats:
    """[n, 19, 2] from complete landmarks with y down, left and right wings alike."""
    return normalised(np.array([w * (1, 1 if is_mirrored(w) else -1) for w in wings]))


def mean_shape(shapes: Floats) -> Floats:
    """The generalised Procrustes mean of [n, 19, 2]."""
    mean = normalised(TEMPLATE * (1, -1))
    # Wings are so alike that each round gains several digits.
    for _ in range(4):
        mean = normalised(normalised(fit(shapes, mean)).mean(0))
    return mean
