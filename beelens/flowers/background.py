"""What a scene looks like without bees: the median of frames from the minutes around."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from beelens.core.geometry import distances
from beelens.core.ports import Host, Pixels
from beelens.core.views import View
from beelens.flowers.detect import BACKGROUND, Found, detect
from beelens.flowers.sightings import LIKELY, Flags, Sightings
from beelens.flowers.timeline import Timeline

ANCHORS = 7
# Seven anchors then span over two minutes, which is how long a bee may sit quite still.
ANCHOR_SECONDS = 24
# A background costs about as much as three frames.
FEWEST_FRAMES_APART = 5
# After a gap this long the light, and often the camera, has changed.
BREAK_SECONDS = 600


@dataclass(frozen=True)
class Block:
    """The frames from `first` up to `stop`, and the frames that their background is made of."""

    first: int
    stop: int
    anchors: tuple[int, ...]


def spacing(interval: float, stamped: bool) -> int:
    """Frames between anchors. It does not shrink with a stated interval, which may come later."""
    least = FEWEST_FRAMES_APART if stamped else ANCHOR_SECONDS
    return max(least, round(ANCHOR_SECONDS / interval))


def plan(timeline: Timeline, apart: int) -> list[Block]:
    count, cuts = len(timeline.elapsed), [0]
    breaks = np.diff(timeline.elapsed) > max(BREAK_SECONDS, 10 * timeline.interval)
    for cut in (np.flatnonzero(breaks) + 1).tolist():
        cuts += [cut] if min(cut - cuts[-1], count - cut) >= ANCHORS else []
    blocks = []
    for first, stop in pairwise([*cuts, count]):
        total = max(ANCHORS, (stop - first) // apart + 1)
        anchors = np.linspace(first, stop - 1, total).round().astype(np.int64)
        nearest = np.searchsorted((anchors[1:] + anchors[:-1]) / 2, np.arange(first, stop))
        for start, frames in groupby((nearest - ANCHORS // 2).clip(0, total - ANCHORS).tolist()):
            length = len(list(frames))
            blocks.append(
                Block(first, first + length, tuple(anchors[start : start + ANCHORS].tolist()))
            )
            first += length
    return blocks


async def median(host: Host, anchors: Sequence[Pixels]) -> Pixels:
    """Where some could not be read, the others stand in."""
    return await host.combine(BACKGROUND, [anchors[i % len(anchors)] for i in range(ANCHORS)])


@dataclass(frozen=True)
class Background:
    pixels: Pixels
    # Bees that sat long enough to be in the median, each group with a frame that is without them.
    sitters: Sequence[tuple[Sightings, Pixels]]

    @classmethod
    async def of(cls, host: Host, view: View, anchors: Sequence[Pixels]) -> "Background":
        pixels, ends = await median(host, anchors), (anchors[0], anchors[-1])
        found = await asyncio.gather(*(detect(host, view, 0, pixels, end) for end in ends))
        sure = [one.sightings[one.sightings.score >= LIKELY] for one in found]
        if len(sure[0]) and len(sure[1]):
            sure[1] = sure[1][~_at(sure[1], sure[0])]
        return cls(pixels, [(bees, end) for bees, end in zip(sure, ends, strict=True) if len(bees)])

    async def compare(self, host: Host, view: View, index: int, frame: Pixels) -> Found:
        found = await detect(host, view, index, frame, self.pixels)
        groups = [found.sightings]
        for sitters, without in self.sitters:
            again = (await detect(host, view, index, frame, without)).sightings
            groups.append(again[_at(again, sitters)])
        return Found(Sightings.join(groups).distinct(), found.light) if self.sitters else found


def _at(sightings: Sightings, places: Sightings) -> Flags:
    return np.asarray((distances(sightings.centre[:, None], places.centre) < places.length).any(1))
