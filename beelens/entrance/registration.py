"""Finds an earlier view of a hive in a later one, whose camera was put back a little otherwise."""

import itertools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from beelens.core.views import Size, View
from beelens.entrance.chunk import as_affine
from beelens.entrance.drift import Map
from beelens.entrance.thumbnails import blurred, grid, placement, sampled, thumbnail

PIXELS = 12_000
# What is searched: zooms, turns in radians, and shifts as a share of the picture's sides.
ZOOMS, TURNS, SHIFT = 1.07 ** np.arange(-3, 4), np.radians(np.arange(-12, 13, 4)), 0.25
# The search takes every so many pixels, and its best few places are refined.
STEP, CANDIDATES = 3, 6
# The correlation of the two views' detail. Pictures of different hives stayed under 0.3.
LEAST_MATCH = 0.4
# A second place that matches within this leaves it open, as along a ribbed board.
MARGIN = 0.04


def view(picture: Size) -> View:
    return thumbnail(picture, PIXELS)


def _detail(rgb: NDArray[np.uint8], sigma: float) -> Floats:
    """Of even strength everywhere, so that neither the light nor the dark bees decide."""
    grey = rgb.mean(2)
    band = blurred(grey, sigma) - blurred(grey, 3 * sigma)
    return np.tanh(band / (blurred(abs(band), 6 * sigma) + 0.5))


def _search(before: Floats, after: Floats) -> list[Map]:
    """The likeliest maps from `before` to `after`, about their centres, and apart."""
    key, places = before[::STEP, ::STEP], grid(before.shape)[::STEP, ::STEP]
    reach = [round(SHIFT * side) for side in key.shape]
    shifts = STEP * grid((2 * reach[0] + 1, 2 * reach[1] + 1))
    wide = STEP * grid((key.shape[0] + 2 * reach[0], key.shape[1] + 2 * reach[1])) + places.mean()
    turns = [complex(zoom * np.exp(1j * turn)) for zoom, turn in itertools.product(ZOOMS, TURNS)]
    windows = (
        sliding_window_view(np.nan_to_num(sampled(after, a * wide)), key.shape) for a in turns
    )
    scores = np.array([np.einsum("yxij,ij->yx", window, key) for window in windows])
    best, found = scores.max(0), []
    for _ in range(CANDIDATES):
        at = np.unravel_index(best.argmax(), best.shape)
        a = turns[scores[:, at[0], at[1]].argmax()]
        found.append((a, a * complex(shifts[at])))
        best[abs(shifts - shifts[at]) < 2 * STEP] = -np.inf
    return found


def _refined(before: Floats, after: Floats, start: Map) -> tuple[float, Map]:
    """The correlation, and the map that is best near `start`."""
    key, places = before[::2, ::2], grid(before.shape)[::2, ::2]
    radius = float(abs(places).max())

    def match(a: complex, b: complex) -> tuple[float, Map]:
        seen = sampled(after, a * places + b)
        own, seen = key[~np.isnan(seen)], seen[~np.isnan(seen)]
        return float(seen @ own / ((seen @ seen) * (own @ own) + 1e-9) ** 0.5), (a, b)

    best, step = match(*start), 2.0
    while step > 0.1:
        (a, b), moves = best[1], [step * way for way in (1, 1j, -1, -1j)]
        tried = [match(a + move / radius, b) for move in moves] + [match(a, b + m) for m in moves]
        better = max(tried, key=lambda found: found[0])
        best, step = (better, step) if better[0] > best[0] + 1e-4 else (best, step / 2)
    return best


def register(
    before: NDArray[np.uint8], before_size: Size, after: NDArray[np.uint8], after_size: Size
) -> Floats | None:
    """The affine map from the earlier picture's pixels to the later one's, or None if the two do
    not match beyond doubt. Each is given as its `view` in RGB, and its whole size."""
    starts = _search(_detail(before, STEP / 2), _detail(after, STEP / 2))
    fine = _detail(before, 1), _detail(after, 1)
    found = [_refined(*fine, start) for start in starts]
    match, (a, b) = max(found, key=lambda one: one[0])
    rival = max((other for other, (_, shift) in found if abs(shift - b) > STEP), default=0)
    if match < LEAST_MATCH or rival > match - MARGIN:
        return None
    (scale, middle), (later_scale, later_middle) = map(
        placement, map(view, (before_size, after_size))
    )
    turn = a * later_scale / scale
    return as_affine(turn, later_middle + b * later_scale - turn * middle)
