"""A recording as the app holds it in `shell/store/entrance.ts`, and hands it over."""

from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.records import Json
from beelens.core.geometry import Floats
from beelens.core.views import Size
from beelens.entrance import registration
from beelens.entrance.chunk import Chunk
from beelens.entrance.source import Source
from beelens.entrance.zones import Layout

CHUNKS_AT_ONCE = 25


class Stored(TypedDict):
    id: str
    source: Source
    layout: Layout
    chunks: int
    pictureTime: float
    # Stored messages: why the video ended early, and how it was read.
    problem: Json
    notes: list[Json]


class Asking(TypedDict, total=False):
    # The first and the end of the chunks whose bytes the app is to answer with.
    chunks: tuple[int, int]
    # Of a file that is being written.
    piece: bytes


async def chunks(report: Report[Json], first: int, end: int) -> AsyncIterator[Chunk]:
    for start in range(first, end, CHUNKS_AT_ONCE):
        for data in await report({"chunks": (start, min(start + CHUNKS_AT_ONCE, end))}):
            yield Chunk.from_bytes(data)


async def picture_drift(report: Report[Json], recording: Stored) -> Floats:
    """The affine map from the recording's picture to its steady pixels."""
    drift, time = np.eye(2, 3), recording["pictureTime"]
    async for chunk in chunks(report, 0, recording["chunks"]):
        drift = chunk.drift_at(time)
        if chunk.end >= time:
            break
    return drift


@dataclass(frozen=True)
class Sight:
    """What a camera saw: `registration.view` of a picture of that size."""

    rgb: NDArray[np.uint8]
    size: Size
    # [3, 3] from the picture's pixels to steady pixels.
    to_steady: Floats

    @classmethod
    async def of(cls, host: BrowserHost, path: str, size: Size, drift: Floats) -> "Sight":
        """From a frame of that size and drift, which was kept as a smaller picture."""
        with closing(await host.open_scene(path)) as scene:
            rgb, scale = await scene.read(registration.view(scene.size)), size[0] / scene.size[0]
        shift = (scale - 1) / 2
        enlarged = np.array([[scale, 0, shift], [0, scale, shift], [0, 0, 1]])
        return cls(rgb, scene.size, np.vstack([drift, (0, 0, 1)]) @ enlarged)

    def onto(self, other: "Sight") -> Floats | None:
        """The affine map from these steady pixels to the other's, if both show the same place."""
        found = registration.register(self.rgb, self.size, other.rgb, other.size)
        if found is None:
            return None
        whole = other.to_steady @ np.vstack([found, (0, 0, 1)]) @ np.linalg.inv(self.to_steady)
        return np.asarray(whole[:2])
