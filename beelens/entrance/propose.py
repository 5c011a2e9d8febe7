"""Proposes the entrance: the strip or the hole in which travelling bees appear and vanish.

Tracks also break in the open. But there they lead off both ways and cancel, where those from a slot
all lead to one side.
"""

from typing import NamedTuple

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance import passages
from beelens.entrance.chunk import Mask, Points, as_points, as_xy
from beelens.entrance.openings import Openings
from beelens.entrance.tracks import Digests
from beelens.entrance.zones import beyond

# All in bee lengths. Only a track that travels so far tells where the entrance is.
TRAVEL = 1.2
# Half the strip's width, and the longest stretch of it that may go unused.
HALF_WIDTH, UNUSED = 0.5, 2.5
# Bees pass the entrance on foot or slowly, in bee lengths a second. They leave the view in flight.
SLOW = 10
# A round hole is outlined at this radius. It must hold so many times more than the best strip.
HOLE, ROUNDER = 0.8, 1.25
# The weight of an end in flight, of one at the picture's edge, and of one that may be a break.
IN_FLIGHT, AT_EDGE, BROKEN = 0.05, 0.5, 0.3
# The weight of an end at the ramp's hive side, or at a dark opening.
IN_PICTURE = 1.5
# An entrance mostly runs along a side of the ramp, or without one along a side of the picture.
SQUARE_ON = 1.15
# A proposal is well supported by so many passages, if they are this share of all ends by weight.
# Two places that are equally likely have half each. Right proposals had 0.66 or more on the white
# board and the invented colonies, and wrong ones under 0.45 on the other real videos.
LEAST_PASSAGES, LEAST_SHARE = 4, 0.62
# What the end of a track that goes nowhere weighs against it. Many mean that bees are not followed.
STRAY = 0.1
# The latest tracks are enough, and keep the time flat.
MOST_TRACKS = 3000
_WAYS = np.exp(1j * np.pi * np.arange(36) / 36)


class Proposal(NamedTuple):
    # [n, 2] steady pixels, or None if neither the tracks nor the picture tell.
    outline: Floats | None
    supported: bool = False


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
) -> tuple[float, complex, float]:
    """The strip from which most tracks lead to one side: their weight, its direction and offset."""
    best = (-1.0, 1 + 0j, 0.0)
    for way in _WAYS.tolist() + likely:
        across = (ends / way).imag
        leaving = (((others / way).imag - across) / TRAVEL).clip(-1, 1) * weight
        bins = ((across - across.min()) * 4 / HALF_WIDTH).clip(0, 10_000).astype(np.intp)
        held = abs(np.convolve(np.bincount(bins, leaving), np.hanning(13)))
        held *= SQUARE_ON if way in likely else 1
        if held.max() > best[0]:
            best = held.max(), way, across.min() + (held.argmax() - 5.5) * HALF_WIDTH / 4
    return best


def _best_hole(ends: Points, weight: Floats) -> tuple[float, complex]:
    """The weight of the ends around the place that has most, and their centre."""
    tried = ends[:: 1 + len(ends) // 300]
    for _ in range(3):
        near = np.exp(-((abs(ends - tried[:, None]) / HOLE) ** 4)) * weight
        tried = near @ ends / near.sum(1)
    return float(near.sum(1).max()), complex(tried[near.sum(1).argmax()])


def _hole(centre: complex) -> Points:
    return np.asarray(centre + HOLE * np.exp(2j * np.pi * (np.arange(8) + 0.5) / 8))


def _busy(along: Floats, weight: Floats) -> Mask:
    """The stretches of the strip that bees really use."""
    order = np.argsort(along, kind="stable")
    stretch = np.empty(len(along), np.intp)
    stretch[order] = np.append(0, np.diff(along[order]) > UNUSED).cumsum()
    held = np.bincount(stretch, weight)
    return np.asarray(held[stretch] >= min(held.max(), max(0.15 * held.max(), 0.8)))


def _from_ends(
    ends: Points, others: Points, weight: Floats, inner: Mask, likely: list[complex]
) -> Points:
    (held, way, offset), (round_held, centre) = (
        _best_line(ends, others, weight, likely),
        _best_hole(ends, weight),
    )
    near = abs((ends / way).imag - offset) < 2 * HALF_WIDTH
    if round_held > ROUNDER * held or not near.any():
        return _hole(centre)
    # Bees that walk out of the picture in line with the slot do not lengthen it.
    if weight[near & inner].sum() > weight[near & ~inner].sum():
        near &= inner
    along, weight = (ends / way).real[near], weight[near]
    busy, margins = _busy(along, weight), np.array([-HALF_WIDTH, HALF_WIDTH])
    return _strip(way, _span(along[busy], weight[busy]) + margins, offset + margins)


def propose(
    tracks: Digests, seen: Mask, ramp: Floats | None, openings: Openings, length: float
) -> Proposal:
    """The picture only tips the balance, or stands in as a guess. Support comes from the bees."""
    tracks, seen = tracks[-MOST_TRACKS:], seen[-MOST_TRACKS:]
    place = tracks["place"].astype(complex) / length
    farthest = tracks["farthest"].astype(complex) / length
    others = np.take_along_axis(farthest, abs(farthest[:, None] - place[..., None]).argmax(-1), 1)
    travels = seen & (abs(others - place) > TRAVEL)
    weight = IN_FLIGHT + 1 / (1 + (abs(tracks["velocity"]).astype(float) / SLOW) ** 4)
    weight *= np.where(tracks["at_edge"], AT_EDGE, 1) * np.where(travels, 1, STRAY * seen)
    weight *= np.where(passages.broken(tracks, seen), BROKEN, 1)

    dark, depth = openings.darkness(length)
    shown, likely = [], [1, 1j]
    if len(dark):
        dark = dark / length
        visits = np.array([(abs(place[seen] - spot) < 1).sum() for spot in dark.tolist()])
        shown.append(_hole(_best_hole(dark, depth**2 * (1 + visits))[1]))
        at_dark = [abs(dark - end).min() < HALF_WIDTH for end in place[travels].tolist()]
        weight[travels] *= np.where(at_dark, IN_PICTURE, 1)
    if ramp is not None:
        a, b = (as_points(ramp[:2]) / length).tolist()
        way = (b - a) / (abs(b - a) or 1) or 1
        likely, sides = [way, way * 1j], np.array([a, b]) / way
        shown.insert(0, _strip(way, sides.real, sides.imag + np.array([-HALF_WIDTH, HALF_WIDTH])))
        weight *= np.where(abs((place / way).imag - sides.imag[0]) < 2 * HALF_WIDTH, IN_PICTURE, 1)
    outline = max(shown, key=lambda o: (beyond(as_xy(o), place[seen]) < 1).sum(), default=None)
    if weight[travels].sum() > (0 if outline is None else 1):
        ends, inner = place[travels], ~tracks["at_edge"][travels]
        outline = _from_ends(ends, others[travels], weight[travels], inner, likely)
    if outline is None:
        return Proposal(None)
    entrance = as_xy(outline * length)
    passed = passages.through(tracks, seen, entrance)
    there = travels & (beyond(entrance, place * length) < passages.REACH * length)
    share = weight[passed].sum() / (weight[passed | ~there].sum() + 1e-9)
    return Proposal(entrance, bool(passed.sum() >= LEAST_PASSAGES and share >= LEAST_SHARE))
