"""Looks for bees in every frame of a recording, one part at a time."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.pipeline import in_order
from beelens.core.ports import Pixels, Scene
from beelens.core.views import Region, Size, View, letterbox
from beelens.flowers import background
from beelens.flowers.background import Background, Block
from beelens.flowers.bee_size import find_bee_size, measured
from beelens.flowers.cameras import Camera
from beelens.flowers.detect import DETECTOR, scale_for, whole_view
from beelens.flowers.reel import Reel, each
from beelens.flowers.sightings import Part, Sightings
from beelens.flowers.timeline import Timeline

Picture = NDArray[np.uint8]
# Is told each frame as its turn comes.
Tick = Callable[[int], Awaitable[object]]
# A part holds this many backgrounds, and six more anchors, whatever the recording's length.
BLOCKS_PER_PART = 12
# Crops show this many lengths of the bee, and lie on a sheet in rows.
CROP, CROP_LENGTHS, SHEET_COLUMNS, MOST_CROPS = 72, 2.6, 16, 1024
LOWEST_CROPPED = 0.2
BACKDROP_SIDE = 1280
# At this mean level of 1, a camera shows its own noise and little else.
DARKEST = 0.03
TOO_DARK = Message("flowers.too_dark")
NO_BACKGROUND = Message("flowers.no_background")


@dataclass(frozen=True)
class Scanned:
    part: Part
    # The crops of its sightings, if it has any.
    sheet: Picture | None


async def unwatched(frame: int) -> None:
    """The tick of a run that shows no progress."""


def _crop_view(scene: Scene, x: float, y: float, length: float) -> View:
    side = max(1, min(round(CROP_LENGTHS * length), *scene.size))
    left, top = (
        round(min(max(at - side / 2, 0), end - side))
        for at, end in zip((x, y), scene.size, strict=True)
    )
    return View(Region(left, top, side, side), (CROP, CROP), (CROP, CROP))


def _sheet(crops: Sequence[Picture]) -> Picture:
    rows = -(-len(crops) // SHEET_COLUMNS)
    cells = np.zeros((rows * SHEET_COLUMNS, CROP, CROP, 3), np.uint8)
    cells[: len(crops)] = crops
    return (
        cells.reshape(rows, SHEET_COLUMNS, CROP, CROP, 3).swapaxes(1, 2).reshape(rows * CROP, -1, 3)
    )


async def crops_of(scene: Scene, sightings: Sightings, bee_size: float | None) -> list[Picture]:
    """Of a frame's sightings, best first, as far as they are worth showing."""
    shown = sightings[sightings.score >= LOWEST_CROPPED]
    places = zip(shown.centre.tolist(), shown.length.tolist(), strict=True)
    return [
        await scene.read(_crop_view(scene, x, y, max(size, bee_size or 0)))
        for (x, y), size in places
    ]


def gather(
    span: range,
    found: Sequence[tuple[Sightings, list[Picture]]],
    unread: dict[int, str],
    bee_size: float | None,
) -> Scanned:
    """One part from its frames' sightings and crops."""
    rows = Sightings.join([sightings for sightings, _ in found]).rows
    crops = [crop for _, own in found for crop in own]
    cropped = np.flatnonzero(rows[:, 1] >= LOWEST_CROPPED)
    chosen = np.sort(np.argsort(-rows[cropped, 1], kind="stable")[:MOST_CROPS])
    rows[cropped[chosen], 6] = np.arange(len(chosen))
    # As they are stored, so that a saved run gives the same visits.
    sightings = Sightings(rows.astype(np.float32).astype(float))
    part = Part(span.start, span.stop, sightings, unread, bee_size or measured(sightings))
    return Scanned(part, _sheet([crops[index] for index in chosen]) if crops else None)


async def _part(reel: Reel, blocks: Sequence[Block], bee_size: float | None, tick: Tick) -> Scanned:
    host, size = reel.host, reel.recording.size
    view, firsts = whole_view(size, scale_for(size, bee_size)), [block.first for block in blocks]
    with ExitStack() as held:

        async def keep(index: int, scene: Scene) -> Pixels:
            return held.enter_context(closing(await scene.keep(view)))

        async def prepare(block: Block) -> Background | None:
            own = [anchors[index] for index in block.anchors if index in anchors]
            if len(set(map(id, own))) < 2:
                # Its anchors are spoilt, but other frames of it may be sound.
                step = max(1, (block.stop - block.first) // background.ANCHORS)
                own += (await reel.map(range(block.first, block.stop)[step // 2 :: step], keep))[
                    0
                ].values()
            made = await Background.of(host, view, own) if len(own) > 1 else None
            if made:
                held.callback(made.pixels.close)
            return made

        async def look(index: int, scene: Scene) -> tuple[Sightings, list[Picture]]:
            await tick(index)
            if not (own := backgrounds[bisect_right(firsts, index) - 1]):
                raise InputError(NO_BACKGROUND)
            with closing(await scene.keep(view)) as frame:
                found = await own.compare(host, view, index, frame)
            if found.light < DARKEST:
                raise InputError(TOO_DARK)
            return found.sightings, await crops_of(scene, found.sightings, bee_size)

        anchors, _ = await reel.map(sorted({a for block in blocks for a in block.anchors}), keep)
        at_once = 1 if reel.video else host.concurrency
        backgrounds = [made async for made in in_order(prepare, each(blocks), at_once)]
        span = range(blocks[0].first, blocks[-1].stop)
        found, unread = await reel.map(span, look)
    return gather(span, list(found.values()), unread, bee_size)


async def scan(
    reel: Reel,
    camera: Camera,
    first: int = 0,
    bee_size: float | None = None,
    tick: Tick = unwatched,
) -> AsyncIterator[Scanned]:
    """From the frame `first`, where a saved part stopped, and with that part's `bee_size`."""
    # A model that is missing must stop the run, and not pass for so many unreadable frames.
    reel.host.release(DETECTOR)
    timeline = Timeline.of(reel.recording, camera)
    whole = background.plan(
        timeline, background.spacing(timeline.interval, bool(reel.recording.stamps))
    )
    blocks = [Block(max(b.first, first), b.stop, b.anchors) for b in whole if b.stop > first]
    if not first and bee_size is None:
        bee_size = await find_bee_size(reel, blocks)
    for start in range(0, len(blocks), BLOCKS_PER_PART):
        scanned = await _part(reel, blocks[start : start + BLOCKS_PER_PART], bee_size, tick)
        bee_size = scanned.part.bee_size
        yield scanned


def screen_view(size: Size) -> View:
    return letterbox(size, Region(0, 0, *size).resized(min(1, BACKDROP_SIDE / max(size))))[0]


async def backdrop(reel: Reel) -> Picture | None:
    """A frame from near the middle, to draw outlines and the map on."""
    view = screen_view(reel.recording.size)
    for tenth in (5, 4, 6, 3, 7, 2, 8, 1, 9, 0):
        frame = reel.recording.frames * tenth // 10
        if found := (await reel.map([frame], lambda _, scene: scene.read(view)))[0]:
            return found[frame]
    return None
