"""When a bee could have been seen: not in the dark, through fog, or with something in the way.

Fog and an empty, plain board both lack dark spots. What tells them apart is the rest of the
recording: the board still looks as it did when a bee stood out on it. So each thumbnail is only
measured as it comes, and all are judged together.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from beelens.core.views import Size
from beelens.entrance.chunk import CELLS, LOOK, Chunk, Looks, Mask, Points, as_affine, as_points
from beelens.entrance.thumbnails import blurred
from beelens.entrance.tracks import runs

DARK, FOGGED, BLOCKED = "too dark", "fogged or covered", "entrance not in view"
UNRECOGNISED = "bees not recognised"
REASONS = (DARK, FOGGED, BLOCKED, UNRECOGNISED)
# The grey level that a twentieth of the picture reaches. Below it, a bee is a few levels of noise.
LEAST_LIGHT = 20
# Contrasts are shares of the surrounding grey. A spot this much darker shows a clear lens:
# the training cameras have 0.4 or more with bees in view, and the palest video 0.3.
CLEAR_DEPTH = 0.25
# Such a look vouches for so many seconds around it, in which this share of its detail remains.
VOUCHES, KEPT_DETAIL = 120, 0.5
# With none to vouch: less detail than the first is a plain board, and less than the second nothing.
# A patterned picture is fogged if its darkest spot is under so many times its detail: the one foggy
# video has 4, and the empty white board 7.
PLAIN, BLANK, VEILED = 0.02, 0.001, 5
# The entrance is covered when it has lost all but this share of its usual detail.
COVERED = 0.25
# Seconds. A bee that crosses the lens hides nothing, and a glimpse through fog shows nothing.
BLINK, GLIMPSE = 0.5, 2
# Grey levels added under each contrast, so that noise in the dark is none.
_FLOOR = 10


class Hidden(NamedTuple):
    start: float
    end: float
    reason: str


def measure(time: float, grey: Floats, clear: Floats) -> Looks:
    """One look, from a thumbnail and its mask that is 0 on the bees."""
    around = blurred(grey, 3)
    depth = np.percentile((around - grey) / (around + _FLOOR), 99.8)
    around = blurred(grey, 3, clear)
    detail = abs(blurred(grey, 1, clear) - around) / (around + _FLOOR) * clear
    rows, columns = (np.arange(n) * side // n for n, side in zip(CELLS, grey.shape, strict=True))
    sums, areas = (np.add.reduceat(np.add.reduceat(v, rows), columns, 1) for v in (detail, clear))
    cells = np.where(areas > 0, sums / np.maximum(areas, 1), np.nan)
    usual = np.percentile(detail[clear > 0], 75) if clear.any() else 0
    return np.array([(time, np.percentile(grey, 95), depth, usual, cells)], LOOK)


def _fogged(looks: Looks) -> Mask:
    time, depth, detail = looks["time"], looks["depth"], looks["detail"]
    faint = depth < CLEAR_DEPTH
    fogged = (detail < BLANK) | ((detail > PLAIN) & (depth < VEILED * detail))
    if len(proofs := np.flatnonzero(depth >= CLEAR_DEPTH)):
        nearest = proofs[np.interp(time, time[proofs], np.arange(len(proofs))).round().astype(int)]
        faded = detail < KEPT_DETAIL * detail[nearest] - BLANK
        fogged = np.where(abs(time[nearest] - time) < VOUCHES, faded, fogged)
    return np.asarray(faint & fogged)


def usable(rgb: NDArray[np.uint8]) -> bool:
    """Whether a thumbnail by itself shows neither darkness nor fog."""
    look = measure(0, rgb.mean(2), np.ones(rgb.shape[:2]))
    return bool(look["light"][0] >= LEAST_LIGHT and not _fogged(look)[0])


class Looking:
    """Holds the looks at a video until their chunk is settled."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Looks, Floats]] = []

    def add(self, time: float, rgb: NDArray[np.uint8], clear: Floats) -> None:
        grey = rgb.mean(2)
        self._waiting.append((measure(time, grey, clear), grey))

    def attached(self, chunk: Chunk) -> Chunk:
        own = [one for one in self._waiting if chunk.start <= one[0]["time"][0] <= chunk.end]
        self._waiting = [one for one in self._waiting if one[0]["time"][0] > chunk.end]
        if not own:
            return chunk
        looks = np.concatenate([look for look, _ in own])
        return replace(chunk, looks=looks, picture=own[-1][1].round().astype(np.uint8))


class Visibility:
    def __init__(self, size: Size) -> None:
        self._size = size
        self._parts: list[tuple[Looks, Points, Mask]] = []

    def add(self, chunk: Chunk) -> None:
        """Without looks, as from another detector, all of a chunk's time is taken as visible."""
        if len(chunk.looks):
            frames = chunk.time.searchsorted(chunk.looks["time"]).clip(0, len(chunk.time) - 1)
            trusted = np.full(len(frames), not chunk.calibration or chunk.calibration.trusted)
            self._parts.append((chunk.looks, chunk.drift[frames], trusted))

    def moment(self, time: float) -> tuple[float, Floats]:
        """The time of the look nearest to this one, and the map from its pixels to steady ones."""
        if not self._parts:
            return time, np.eye(2, 3)
        looks, drift, _ = self._joined()
        at = abs(looks["time"] - time).argmin()
        return float(looks["time"][at]), as_affine(*drift[at].tolist())

    def _joined(self) -> tuple[Looks, Points, Mask]:
        looks, drift, trusted = (np.concatenate(part) for part in zip(*self._parts, strict=True))
        self._parts = [(looks, drift, trusted)]
        return looks, drift, trusted

    def _blocked(self, looks: Looks, drift: Points, lit: Mask, entrance: Floats) -> Mask:
        """Whether the camera has turned away from the entrance, or something plain hides it."""
        corners = (as_points(entrance) - drift[:, 1:]) / drift[:, :1]
        under = []
        for values, side, count in zip(
            (corners.imag, corners.real), self._size[::-1], CELLS, strict=True
        ):
            low, high = (end(1)[:, None] * count / side for end in (values.min, values.max))
            under.append((np.arange(count) + 1 > low) & (np.arange(count) < high))
        cells = under[0][:, :, None] & under[1][:, None]
        known = cells & ~np.isnan(looks["cells"])
        detail = np.where(known, looks["cells"], 0).max((1, 2))
        told = known.any((1, 2)) & lit
        usual = np.median(detail[told]) if told.any() else 0
        return np.asarray(
            ~cells.any((1, 2)) | (told & (usual > 2 * PLAIN) & (detail < COVERED * usual))
        )

    def hidden(self, entrance: Floats | None) -> list[Hidden]:
        """In order. Each reaches from the clear look before it to the clear look after it."""
        if not self._parts:
            return []
        looks, drift, trusted = self._joined()
        time, dark, fogged = looks["time"], looks["light"] < LEAST_LIGHT, _fogged(looks)
        blocked = entrance is not None and self._blocked(looks, drift, ~dark & ~fogged, entrance)
        reasons = np.select([dark, fogged, dark | blocked, ~trusted], [1, 2, 3, 4])
        unseen = reasons > 0
        for state, least in ((True, BLINK), (False, GLIMPSE)):
            for first, last in zip(*runs(unseen), strict=True):
                inner = first > 0 and last + 1 < len(time)
                if unseen[first] == state and inner and time[last + 1] - time[first] < least:
                    unseen[first : last + 1] = not state
        edges = np.concatenate([[-np.inf], time, [np.inf]]).tolist()
        return [
            Hidden(edges[first], edges[last + 2], REASONS[np.bincount(why)[1:].argmax()])
            for first, last in zip(*runs(unseen), strict=True)
            if unseen[first] and len(why := reasons[first : last + 1])
        ]


def split(
    watched: list[tuple[float, float]], hidden: list[Hidden]
) -> tuple[list[tuple[float, float]], list[Hidden]]:
    """The parts of these spans of time that are clear, and those that are hidden."""
    borders = np.array([-np.inf, *(time for span in hidden for time in span[:2]), np.inf])
    parts = [
        (max(start, float(borders[at])), min(end, float(borders[at + 1])), at)
        for start, end in watched
        for at in range(borders.searchsorted(start, "right") - 1, borders.searchsorted(end))
    ]
    clear = [(start, end) for start, end, at in parts if at % 2 == 0]
    return clear, [Hidden(start, end, hidden[at // 2].reason) for start, end, at in parts if at % 2]
