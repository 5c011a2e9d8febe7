"""How long the bees are in a recording, found by trying a few of its frames at every scale."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack, closing

import numpy as np

from beelens.core.ports import Pixels, Scene
from beelens.flowers.background import Block, median
from beelens.flowers.detect import detect, scale_for, scales, whole_view
from beelens.flowers.reel import Reel
from beelens.flowers.sightings import SURE, Sightings

# One try costs about as much as 40 frames, so this keeps the search under a tenth of the run.
FRAMES_PER_TRY = 450
FEWEST_TRIES, MOST_TRIES = 3, 16
ENOUGH_BEES, FEWEST_BEES = 5, 2
# In the view's pixels. Outside this range, the detector's idea of a size is not to be trusted.
TRUSTED = 15, 48


def measured(sightings: Sightings) -> float | None:
    lengths = sightings.length[sightings.score >= SURE]
    return round(float(np.median(lengths)), 1) if len(lengths) >= FEWEST_BEES else None


async def _try(reel: Reel, frames: Sequence[int], ladder: Sequence[float]) -> list[Sightings]:
    """The sure bees in these frames, by scale."""
    views = [whole_view(reel.recording.size, scale) for scale in ladder]
    with ExitStack() as held:

        async def keep(index: int, scene: Scene) -> list[Pixels]:
            return [held.enter_context(closing(await scene.keep(view))) for view in views]

        kept, _ = await reel.map(sorted(set(frames)), keep)
        found = [Sightings()] * len(ladder)
        for step, stack in enumerate(zip(*kept.values(), strict=True)):
            background = held.enter_context(closing(await median(reel.host, stack)))
            each = (detect(reel.host, views[step], 0, frame, background) for frame in stack)
            bees = Sightings.join([one.sightings for one in await asyncio.gather(*each)])
            seen = bees.length * ladder[step]
            large_enough = (seen >= TRUSTED[0]) | (step == len(ladder) - 1)
            found[step] = bees[(bees.score >= SURE) & large_enough & (seen <= TRUSTED[1])]
    return found


async def find_bee_size(reel: Reel, blocks: Sequence[Block]) -> float | None:
    """None if too few bees show."""
    size, count = reel.recording.size, reel.recording.frames
    ladder, usual = scales(size), scale_for(size, None)
    found = [Sightings()] * len(ladder)
    for attempt in range(min(max(count // FRAMES_PER_TRY, FEWEST_TRIES), MOST_TRIES)):
        # Steps of the golden ratio spread any number of tries evenly.
        block = blocks[int((0.5 + 0.618 * attempt) % 1 * len(blocks))]
        shift = attempt * (block.anchors[1] - block.anchors[0]) // FEWEST_TRIES
        frames = [(anchor + shift) % count for anchor in block.anchors]
        more = await _try(reel, frames, ladder)
        found = [Sightings.join(pair) for pair in zip(found, more, strict=True)]
        if max(map(len, found)) >= ENOUGH_BEES:
            break
    # A larger view shows more things that could be mistaken, so it has to find clearly more.
    weights = [
        len(bees) * min(1, usual / scale) ** 0.7 for bees, scale in zip(found, ladder, strict=True)
    ]
    return measured(found[int(np.argmax(weights))])
