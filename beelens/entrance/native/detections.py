"""Another detector's boxes, from a MOT file of any length, in flat memory if it is in order."""

import math
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.core.views import Size
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Chunk
from beelens.entrance.formats import mot
from beelens.entrance.tracker import CHUNK_SECONDS, Sighting, Tracker

_BLOCK_BYTES = 48 * 20_000
# No line of MOT text comes near this.
_LINE_BYTES = 2000


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := file.read(_BLOCK_BYTES):
        *lines, rest = (rest + block).splitlines(keepends=True)
        if len(rest) > _LINE_BYTES:
            raise InputError(Message("entrance.mot-long-line"))
        yield from lines
    yield rest


def _quiet_minutes(first: int, end: int, fps: float) -> range:
    """The whole minutes between two frames, and well clear of both."""
    return range(
        math.ceil((first / fps + CHUNK_SECONDS) / 60), int((end / fps - CHUNK_SECONDS) // 60)
    )


class Detections:
    def __init__(self, path: Path, spool: IO[bytes]) -> None:
        """Reads the file once, and keeps its numbers in `spool`."""
        self._spool, self._ordered, last, samples = spool, True, 0.0, []
        least, most = np.full(4, np.inf), np.full(4, -np.inf)
        try:
            with path.open("rb") as file:
                for rows in (rows for rows in mot.read(_lines(file)) if len(rows)):
                    spool.write(rows.tobytes())
                    self._ordered &= bool((np.diff(rows[:, 0], prepend=last) >= 0).all())
                    last, score = rows[-1, 0], np.nan_to_num(rows[:, 5], nan=-1)
                    ranged = np.column_stack([rows[:, 0], rows[:, 1:3] + rows[:, 3:5], score])
                    least, most = np.minimum(least, ranged.min(0)), np.maximum(most, ranged.max(0))
                    samples.append((np.median(rows[:, 3:5].max(1)), np.quantile(score, 0.25)))
        except OSError as error:
            raise InputError(error.strerror) from error
        if not samples:
            raise InputError(Message("entrance.mot-empty"))
        self.length, low_score = np.median(samples, 0).tolist()
        if self.length < 2:
            raise InputError(Message("entrance.mot-shares"))
        # MOT counts frames from 1, and some detectors from 0.
        self.first_frame = min(int(least[0]), 1)
        self.frames = int(most[0]) - self.first_frame + 1
        self.size = max(1, math.ceil(most[1])), max(1, math.ceil(most[2]))
        # Scores on any other scale than 0 to 1 say nothing that can be used.
        self._scored = least[3] >= 0 and 0 < most[3] <= 1
        # Whoever ran the detector has dropped what they doubt, so most of its boxes are sure.
        self.sure = min(0.4, low_score - 0.1) if self._scored else 0.4

    def _blocks(self) -> Iterator[Floats]:
        self._spool.seek(0)
        while data := self._spool.read(_BLOCK_BYTES if self._ordered else -1):
            yield np.frombuffer(data).reshape(-1, 6)

    def _frames(self) -> Iterator[Floats]:
        """The rows of each frame that has any."""
        rest = np.empty((0, 6))
        for block in self._blocks():
            # Also by place, so that the order of a frame's lines changes nothing.
            rows = np.concatenate([rest, block])
            rows = rows[np.lexsort(rows.T[::-1])]
            *frames, rest = np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1)
            if len(crowd := max([*frames, rest], key=len)) > mot.MAX_BOXES_IN_FRAME:
                limit = mot.MAX_BOXES_IN_FRAME
                raise InputError(
                    Message("entrance.mot-crowd", frame=f"{crowd[0, 0]:.0f}", limit=limit)
                )
            yield from frames
        yield rest

    def sightings(self, fps: float) -> Iterator[Sighting]:
        """A frame without lines is one without bees. Whole minutes of those are left out."""
        following, none = 0, Bees.join([])
        for rows in self._frames():
            index = int(rows[0, 0]) - self.first_frame
            quiet = _quiet_minutes(following, index, fps)
            low, high = (math.ceil(60 * minute * fps) for minute in (quiet.start, quiet.stop))
            empty = (
                chain(range(following, low), range(high, index))
                if quiet
                else range(following, index)
            )
            yield from (Sighting(frame, frame / fps, none) for frame in empty)
            score = rows[:, 5] if self._scored else np.ones(len(rows))
            yield Sighting(index, index / fps, Bees.from_boxes(rows[:, 1:5], score))
            following = index + 1

    def chunks(self, fps: float, size: Size) -> Iterator[Chunk]:
        """The tracks. Minutes without a box take no time, however many they are."""
        tracker, following = Tracker(size, self.length, self.sure), 0
        for sighting in self.sightings(fps):
            if sighting.index > following:
                minutes = np.arange(following / fps // 60 + 1, sighting.time // 60 + 1)
                firsts = (
                    np.ceil(60 * minutes * fps).clip(following, sighting.index).astype(np.int64)
                )
                ends = np.union1d(
                    np.append(following, firsts), np.append(firsts, sighting.index) - 1
                )
                ends = ends[(ends >= following) & (ends < sighting.index)]
                yield from tracker.pass_over(ends, ends / fps)
            yield from tracker.add(sighting)
            following = sighting.index + 1
        yield from tracker.finish()
