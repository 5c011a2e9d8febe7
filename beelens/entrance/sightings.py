"""The boxes of several seconds, side by side. Places are steady, and in bee lengths."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Ints, Mask, Points

# A mark on the board is within so many lengths of its place at this many of these moments.
MARK_RANGE, MARK_TIMES, MARK_SECONDS = 0.12, 2, (-1.2, -0.8, -0.4, 0.4, 0.8, 1.2)
# Its mean score is less than the first above a sure bee's, and none is the second above it.
MARK_MEAN, MARK_MOST = 0.05, 0.25


def squared(vectors: Points) -> Floats:
    return vectors.real**2 + vectors.imag**2


@dataclass(frozen=True)
class Sightings:
    """An entry per box, in order of time."""

    frame: Ints
    time: Floats
    place: Points
    # The box's width + i height.
    size: Points
    facing: Points
    score: Floats
    # The place from the middle of its own frame, and the frame's width + i height.
    in_view: Points
    view: complex
    # Where travelling bees lately appeared or vanished: mostly the entrance and the picture's edge.
    doors: Points

    @property
    def interval(self) -> float:
        """The mean seconds from frame to frame."""
        return max(
            float(self.time[-1] - self.time[0]) / max(1, self.frame[-1] - self.frame[0]), 1e-3
        )

    def near(self, which: Mask, seconds: float) -> tuple[Ints, Floats]:
        """For each of `which`, the nearest sighting that much later, and how far off it is."""
        later = self.time.searchsorted(self.time[which] + seconds).clip(0, len(which) - 1)
        frames = (self.frame[later, None] + (-1, 0)).clip(0)
        far = squared(self.by_frame[frames] - self.place[which, None, None])
        far = far.reshape(len(frames), 2 * self.by_frame.shape[1])
        rows, best = np.arange(len(far)), far.argmin(1)
        side, slot = np.divmod(best, self.by_frame.shape[1])
        nearest = self.starts[frames[rows, side]] + slot
        return nearest.clip(0, len(which) - 1), np.sqrt(far[rows, best])

    @cached_property
    def starts(self) -> Ints:
        """Each frame's first sighting, and the end of the last frame's."""
        return np.asarray(self.frame.searchsorted(np.arange(self.frame[-1] + 2)), np.int64)

    @cached_property
    def by_frame(self) -> Points:
        """[frames, most bees]. Unused places lie far from every bee, and from the next frame's."""
        counts = np.diff(self.starts)
        grid = np.empty((len(counts), int(counts.max())), np.complex128)
        grid[:] = 1e6 * np.arange(1, len(counts) + 1)[:, None]
        grid[self.frame, np.arange(len(self.frame)) - self.starts[self.frame]] = self.place
        return grid


def marks(seen: Sightings, sure: float) -> Mask:
    """Doubtful boxes that stay put, such as screws and stains. They would capture passing bees."""
    found = seen.score < sure + MARK_MOST
    if found.any():
        count, total = np.ones(int(found.sum())), seen.score[found]
        for seconds in MARK_SECONDS:
            other, far = seen.near(found, seconds)
            same = (far < MARK_RANGE) & (abs(seen.time[other] - seen.time[found]) > 0.2)
            count, total = count + same, total + same * seen.score[other]
        found[found] = (count > MARK_TIMES) & (total / count < sure + MARK_MEAN)
    return found
