"""Proposes the entrance: the strip in which travelling bees appear and vanish."""

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Mask, Points, as_points, as_xy
from beelens.entrance.tracks import Digests

# All in bee lengths. Only a track that travels so far tells where the entrance is.
TRAVEL = 1.2
# Half the strip's width, and the longest stretch of it that may go unused.
HALF_WIDTH, UNUSED = 0.5, 2.5
# Bees pass the entrance on foot or slowly, in bee lengths a second. They leave the view in flight.
SLOW = 10
# The weight of an end in flight, of one at the picture's edge, and of one at the ramp's hive side.
IN_FLIGHT, AT_EDGE, AT_RAMP = 0.1, 0.25, 3.0
# An entrance mostly runs along a side of the ramp, or without one along a side of the picture.
SQUARE_ON = 1.15
# Less than so many slow ends prove nothing.
LEAST_WEIGHT = 1.5
# The latest tracks are enough, and keep the time flat.
MOST_TRACKS = 3000
_WAYS = np.exp(1j * np.pi * np.arange(36) / 36)


def _strip(way: complex, along: Floats, across: Floats) -> Points:
    corners = along[[0, 1, 1, 0]] + 1j * across[[0, 0, 1, 1]]
    return np.asarray(corners * way)


def _span(values: Floats, weight: Floats) -> Floats:
    """The range of the values, without stragglers."""
    order = np.argsort(values, kind="stable")
    share = weight[order].cumsum() / weight.sum()
    return np.asarray(values[order][share.searchsorted([0.01, 0.99])])


def _best_line(
    ends: Points, others: Points, weight: Floats, likely: list[complex]
) -> tuple[complex, float]:
    """The direction and offset of the strip that holds most ends whose other end it does not."""
    best = (-1.0, 1 + 0j, 0.0)
    for way in _WAYS.tolist() + likely:
        across = (ends / way).imag
        leaving = (abs((others / way).imag - across) / TRAVEL).clip(0, 1) * weight
        bins = ((across - across.min()) * 4 / HALF_WIDTH).clip(0, 10_000).astype(np.intp)
        held = np.convolve(np.bincount(bins, leaving), np.hanning(13))
        held *= SQUARE_ON if way in likely else 1
        if held.max() > best[0]:
            best = held.max(), way, across.min() + (held.argmax() - 5.5) * HALF_WIDTH / 4
    return best[1], best[2]


def _busy(along: Floats, weight: Floats) -> Mask:
    """The stretches of the strip that bees really use."""
    order = np.argsort(along, kind="stable")
    stretch = np.empty(len(along), np.intp)
    stretch[order] = np.append(0, np.diff(along[order]) > UNUSED).cumsum()
    held = np.bincount(stretch, weight)
    return np.asarray(held[stretch] >= min(held.max(), max(0.15 * held.max(), 0.8)))


def propose(tracks: Digests, seen: Mask, ramp: Floats | None, length: float) -> Floats | None:
    """[4, 2] steady pixels, or None if neither the tracks nor a ramp tell."""
    tracks, seen = tracks[-MOST_TRACKS:], seen[-MOST_TRACKS:]
    place = tracks["place"].astype(complex) / length
    farthest = tracks["farthest"].astype(complex)[:, None] / length
    pick = abs(farthest - place[..., None]).argmax(-1)
    others = np.take_along_axis(farthest[:, 0], pick, 1)
    weight = IN_FLIGHT + 1 / (1 + (abs(tracks["velocity"]).astype(float) / SLOW) ** 4)
    weight *= np.where(tracks["at_edge"], AT_EDGE, 1)
    used = seen & (abs(others - place) > TRAVEL)
    ends, others, weight = place[used], others[used], weight[used]

    at_ramp, likely = None, [1, 1j]
    if ramp is not None:
        a, b = (as_points(ramp[:2]) / length).tolist()
        way = (b - a) / (abs(b - a) or 1) or 1
        likely = [way, way * 1j]
        sides = np.array([a, b]) / way
        at_ramp = _strip(way, sides.real, sides.imag + np.array([-HALF_WIDTH, HALF_WIDTH]))
        weight *= np.where(abs((ends / way).imag - sides.imag[0]) < 2 * HALF_WIDTH, AT_RAMP, 1)
    fallback = None if at_ramp is None else as_xy(at_ramp * length)
    if not len(ends):
        return fallback

    way, offset = _best_line(ends, others, weight, likely)
    turned = ends / way
    near = abs(turned.imag - offset) < 2 * HALF_WIDTH
    turned, weight = turned[near], weight[near]
    if weight.sum() < LEAST_WEIGHT:
        return fallback
    busy = _busy(turned.real, weight)
    along = _span(turned.real[busy], weight[busy]) + np.array([-HALF_WIDTH, HALF_WIDTH])
    return as_xy(_strip(way, along, offset + np.array([-HALF_WIDTH, HALF_WIDTH])) * length)
