"""Follows a camera that drifts, by aligning thumbnails a few times a second."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from beelens.core.views import View
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Points, as_points
from beelens.entrance.thumbnails import blurred, grid, placement, sampled
from beelens.entrance.tracker import Sighting

# A hand sways at two or three cycles a second.
LOOKS_PER_SECOND = 6
# Thumbnail pixels. Less is noise, so on a tripod nothing moves at all.
LEAST_MOVE = 0.3
# A new key frame is taken once the view has moved by this share of its size.
NEW_KEY = 0.15
# What may be left after aligning, where unrelated pictures leave 1. More is a change of light.
MOST_UNLIKE = 0.45
# Grey levels, over this share of the picture. On a plainer board only shadows and missed bees would
# be followed, so the camera is taken to stand still.
LEAST_DETAIL, DETAILED_SHARE = 1.5, 0.15
# The map z -> a z + b.
Map = tuple[complex, complex]


class _Level:
    """One band of a key frame's detail, for Lucas and Kanade's alignment."""

    def __init__(self, shape: tuple[int, ...], step: int) -> None:
        self._step, self._inner = step, np.s_[1:-1:step, 1:-1:step]
        self._centre = complex(shape[1] - 1, shape[0] - 1) / 2
        self._grid: Points = grid(shape)[self._inner].ravel()

    def detail(self, grey: Floats, clear: Floats) -> tuple[Floats, float]:
        """In which the bees have no part, and the share of the picture that has any."""
        fine, coarse = (blurred(grey, sigma * self._step, clear) for sigma in (0.7, 3))
        detail = (fine - coarse) * clear
        return detail / (detail.std() + 0.5), float((abs(detail) > LEAST_DETAIL).mean())

    def set_key(self, grey: Floats, clear: Floats) -> None:
        detail, _ = self.detail(grey, clear)
        down, across = np.gradient(detail)
        slope = np.asarray(across + 1j * down)[self._inner].ravel()
        spin = slope * self._grid.conj()
        self._slopes = np.stack([spin.real, spin.imag, slope.real, slope.imag])
        self._key, self._clear = detail[self._inner].ravel(), clear[self._inner].ravel()

    def align(self, grey: Floats, clear: Floats, a: complex, b: complex) -> tuple[Map, float]:
        """The map from the key to this thumbnail, about their centres, and how unlike they stay."""
        detail, share = self.detail(grey, clear)
        if share < DETAILED_SHARE:
            return (a, b), 1
        detail[clear == 0] = np.nan
        for _ in range(8):
            seen = sampled(detail, a * self._grid + b)
            usable, seen = self._clear * ~np.isnan(seen), np.nan_to_num(seen)
            error = seen - self._key
            weighted = self._slopes * (usable / (1 + 4 * error**2))
            # The damping holds still what the picture does not fix, as along a plain board's edge.
            damping = np.diag([2000, 2000, 2, 2])
            p = np.linalg.solve(weighted @ self._slopes.T + damping, weighted @ error).tolist()
            a /= 1 + complex(p[0], p[1])
            b -= a * complex(p[2], p[3])
            if abs(complex(p[0], p[1]) * self._centre) + abs(complex(p[2], p[3])) < 0.05:
                break
        scatter = usable @ np.minimum(seen**2 + self._key**2, 2) + 1
        return (a, b), float((usable @ np.minimum(error**2, 2) + 1) / scatter)


class Steadier:
    """Gives each frame its drift. Frames between two thumbnails wait for the second."""

    def __init__(self, view: View, drift: Map = (1, 0)) -> None:
        """`drift` is that of the first frame to come."""
        width, height = view.size
        self._scale, self._middle = placement(view)
        self._levels = [_Level((height, width), step) for step in (3, 1)]
        self._x, self._y = np.arange(width) - (width - 1) / 2, np.arange(height) - (height - 1) / 2
        self._radius = abs(complex(width, height)) / 2
        self._key_drift = self._drift = drift
        self._from_key: Map = (1, 0)
        self._key = self._key_clear = np.zeros((height, width))
        self._least_change = 0.0
        self._time: float | None = None
        self._waiting: list[Sighting] = []

    def clear(self, bees: Bees) -> Floats:
        """1 where there is no bee. A crowd that walks one way must not pull the picture along."""
        centre = (as_points(bees.centre) - self._middle)[:, None] / self._scale
        reach = bees.box[:, 2:] / self._scale / 2 + 1.5
        across = abs(self._x - centre.real) < reach[:, :1]
        down = abs(self._y - centre.imag) < reach[:, 1:]
        return np.asarray(down.T.astype(float) @ across.astype(float) == 0, np.float64)

    def _look(self, grey: Floats, clear: Floats) -> None:
        (a, b), unlike = self._from_key, 1.0
        # On a tripod, this is all that is done.
        change = (grey - self._key)[clear * self._key_clear > 0]
        if (a, b) == (1, 0) and change.size and change.std() < self._least_change:
            return
        for level in self._levels if self._time is not None else ():
            (a, b), unlike = level.align(grey, clear, a, b)
        moved = abs(a - 1) * self._radius + abs(b)
        if unlike <= MOST_UNLIKE:
            self._from_key = a, b = (a, b) if moved > LEAST_MOVE else (1, 0)
            turn, shift = self._key_drift
            back = self._middle - (self._middle + b * self._scale) / a
            self._drift = turn / a, turn * back + shift
        if unlike > MOST_UNLIKE / 2 or moved > NEW_KEY * 2 * self._radius:
            self._key_drift, self._from_key = self._drift, (1, 0)
            slope = min(np.diff(grey, axis=axis).std() for axis in (0, 1))
            self._key, self._key_clear, self._least_change = grey, clear, LEAST_MOVE * float(slope)
            for level in self._levels:
                level.set_key(grey, clear)

    def add(self, sighting: Sighting, rgb: NDArray[np.uint8] | None, sure: Bees) -> list[Sighting]:
        """The frames whose drift is now known. `rgb` is this one's thumbnail, if it has one."""
        self._waiting.append(sighting)
        if rgb is None:
            return []
        (a, b), since = self._drift, self._time or 0
        self._look(rgb.mean(2), self.clear(sure))
        self._time, (c, d) = sighting.time, self._drift
        waiting, self._waiting = self._waiting, []
        shares = ((s.time - since) / max(sighting.time - since, 1e-9) for s in waiting)
        return [
            replace(s, drift=(a + (c - a) * share, b + (d - b) * share))
            for s, share in zip(waiting, shares, strict=True)
        ]

    def finish(self) -> list[Sighting]:
        return [replace(sighting, drift=self._drift) for sighting in self._waiting]
