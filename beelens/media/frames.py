"""Frames as they were filmed: without those that a converter repeated, and without combs."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from beelens.core.pipeline import in_order
from beelens.core.ports import Frame, Scene, Video
from beelens.core.views import Region, View, overview

Levels = NDArray[np.int16]
# Frames are compared at this many pixels along the longer side, where a bee is a few long.
SIDE = 160
# By the largest change of a pixel there. Encoding a frame again changed it by up to 9 levels in
# real videos, and a walking bee changes it by 20 and more.
STILL, MOVED = 10, 20
# This many changing frames in a row show that none repeats. 25 saved as 30 has five.
CLEAN_RUN = 12
# This many like runs of repeats show a converter. A clock in the picture ticks slower than this.
RUNS, LONGEST_REPEAT_SECONDS = 3, 0.55
# Movement is looked for in at most so many places, and in each for so long.
PLACES, PLACE_SECONDS = 12, 2.5
# A comb is this many rows that differ by these levels, up and down in turn. Noise and meshes
# also do that within one field, so there must be several times as many between the fields.
TEETH, TOOTH_LEVELS, FEWEST_COMBS, COMB_RATIO = 6, 10, 20, 8
COMB_CHECKS = 4
_AT_ONCE = 4


@dataclass(frozen=True)
class Repeats:
    # Of all frames, and in a row.
    share: float
    longest: int


@dataclass(frozen=True)
class Faults:
    repeats: Repeats | None = None
    combed: bool = False


async def _green(scene: Scene, view: View) -> Levels:
    return (await scene.read(view))[..., 1].astype(np.int16)


def _combs(rows: Levels) -> int:
    steps = np.diff(rows, axis=0)
    steps[1::2] *= -1
    if len(steps) < TEETH:
        return 0
    teeth = np.lib.stride_tricks.sliding_window_view(steps, TEETH, axis=0)
    return int(((teeth.min(-1) > TOOTH_LEVELS) | (teeth.max(-1) < -TOOTH_LEVELS)).sum())


async def _combed(scene: Scene) -> bool:
    narrow = min(SIDE, scene.size[0]), scene.size[1]
    rows = await _green(scene, View(Region(0, 0, *scene.size), narrow, narrow))
    return _combs(rows) > max(FEWEST_COMBS, COMB_RATIO * (_combs(rows[::2]) + _combs(rows[1::2])))


def repeats_in(changes: Sequence[int]) -> Repeats | None:
    """From how much each frame differs from the one before, if the last of them end on a rhythm."""
    marks = "".join("s" if one <= STILL else "m" if one >= MOVED else "?" for one in changes)
    # Each cycle is a run of new frames, and the repeats that follow it.
    cycles = marks.rpartition("?")[2].lstrip("s").replace("sm", "s m").split()
    cycles = cycles[-RUNS - 1 : -1]
    if len(cycles) < RUNS:
        return None
    fresh, repeated = np.array([(cycle.count("m"), cycle.count("s")) for cycle in cycles]).T
    if np.ptp(fresh) > 1 or np.ptp(repeated) > 1:
        return None
    return Repeats(float(repeated.sum() / (fresh + repeated).sum()), int(repeated.max()))


async def _faults_from(video: Video, start: float) -> tuple[Faults, bool]:
    """And whether enough moved to be sure of them."""
    view, last, moved_at = overview(video.size, SIDE), None, start
    changes: list[int] = []
    combed, checks = False, COMB_CHECKS
    async with aclosing(video.frames(start)) as frames:
        async for frame in frames:
            try:
                small = await _green(frame.scene, view)
                changes += [] if last is None else [int(abs(small - last).max())]
                last = small
                if changes and changes[-1] >= MOVED:
                    moved_at = frame.time
                    if checks and not combed and len(changes) % 3 == 1:
                        combed, checks = await _combed(frame.scene), checks - 1
            finally:
                frame.scene.close()
            repeats = repeats_in(changes)
            if repeats or (len(changes) >= CLEAN_RUN and min(changes[-CLEAN_RUN:]) > STILL):
                return Faults(repeats, combed), True
            if frame.time > min(moved_at + LONGEST_REPEAT_SECONDS, start + PLACE_SECONDS):
                break
    return Faults(None, combed), False


async def find_faults(video: Video) -> Faults:
    """A still scene shows neither, so places are tried until something moves in one."""
    duration, combed = video.duration or 0, False
    for place in range(min(PLACES, 1 + int(duration))):
        # Steps of the golden ratio spread any number of places evenly.
        faults, sure = await _faults_from(video, 0.618 * place % 1 * duration)
        combed |= faults.combed
        if sure:
            return Faults(faults.repeats, combed)
    return Faults(None, combed)


async def without_repeats(video: Video, start: float, repeats: Repeats) -> AsyncGenerator[Frame]:
    """Where nothing moves, as many frames are kept as were filmed."""
    view, held = overview(video.size, SIDE), {}

    async def measured(frame: Frame) -> tuple[Frame, Levels]:
        held[frame.index] = frame.scene
        return frame, await _green(frame.scene, view)

    last, allowance, run = None, 0.0, 0
    try:
        async with aclosing(in_order(measured, video.frames(start), _AT_ONCE)) as frames:
            async for frame, small in frames:
                still = last is not None and abs(small - last).max() <= STILL
                last, allowance = small, min(allowance + repeats.share, 1)
                del held[frame.index]
                if still and run < repeats.longest and allowance > 1e-6:
                    allowance, run = allowance - 1, run + 1
                    frame.scene.close()
                else:
                    run = 0
                    yield frame
    finally:
        for scene in held.values():
            scene.close()
