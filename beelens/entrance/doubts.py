"""How far a count may be off, by the tracks that were lost near the entrance and the frame rate."""

import math
from collections import Counter, defaultdict

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance import passages
from beelens.entrance.chunk import Mask
from beelens.entrance.tracks import Digests
from beelens.entrance.zones import beyond

# Bee lengths. A bee that is lost farther from the entrance would be found again before it.
NEAR = 2
# What each other track that begins or ends so near adds to the most, and takes from the least: a
# crowd in which tracks keep breaking both hides passages and makes them up.
HIDES, MAKES_UP = 0.15, 0.05
# The chance that a doubtful passage was counted wrongly, or wrongly left out, at the worst.
DOUBTFUL = 0.5
# The share of a count that may be false however clean its tracks.
FALSE = 0.05
# A bee that takes off at the opening is gone in a few frames. The share missed for that is taken as
# (this / frames a second) ** 1.5: 30% at 15, which covers the white board's exits, and 11% at 30.
FEW_FRAMES = 6.7
# A minute has no count if so many tracks begin or end near the entrance without a passage, and so
# many for each passage.
MANY_LOST, LOST_PER_PASSAGE = 20, 8


class Doubts:
    def __init__(self, tracks: Digests, seen: Mask, passed: Mask, entrance: Floats) -> None:
        far = (
            beyond(entrance, tracks["place"].astype(complex))
            / np.maximum(tracks["length"], 1)[:, None]
        )
        near, broken = seen & (far < NEAR) & ~passed, passages.broken(tracks, seen)
        # She was on her way from the entrance, or to it, and no other track takes over.
        maybe = near & ~broken & (far[:, ::-1] > far + passages.AWAY)
        fewer = np.where(passed, DOUBTFUL * (broken | near[:, ::-1]), MAKES_UP * near)
        more = np.where(maybe, DOUBTFUL, HIDES * near)
        self._lost = Counter((tracks["time"][near] // 60).tolist())
        self._sums: dict[tuple[int, str], complex] = defaultdict(complex)
        for row, end in zip(*np.nonzero(fewer + more), strict=True):
            key = int(tracks["time"][row, end] // 60), passages.WAYS[end]
            self._sums[key] += complex(fewer[row, end], more[row, end])

    def lost(self, minute: int, count: int) -> bool:
        """Whether the bees at the entrance were followed too poorly for any count."""
        return self._lost[minute] >= max(MANY_LOST, LOST_PER_PASSAGE * count)

    def around(self, count: int, minute: int, direction: str, fps: float) -> tuple[int, int]:
        """The least and the most bees that a minute's count may stand for."""
        doubt = self._sums.get((minute, direction), 0j)
        low = count - doubt.real - FALSE * count
        high = (count + doubt.imag) * (1 + max(FALSE, (FEW_FRAMES / fps) ** 1.5))
        return max(0, math.floor(low + 1e-9)), math.ceil(high - 1e-9)
