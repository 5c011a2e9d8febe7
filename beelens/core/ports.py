"""What the core asks of its host. `beelens.native` and the web app each provide it."""

import math
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from beelens.core.views import Region, Size, View

Outputs = dict[str, Floats]
# A3 at 2400 dpi is 1,114 million. Hosts refuse more from the file's header.
MAX_PIXELS = 1_200_000_000
# Scenes are held whole, in colour. Phones' cameras give up to 200 million.
MAX_SCENE_PIXELS = 210_000_000


@dataclass(frozen=True)
class Release:
    """What the core needs from a model's metadata."""

    version: str
    # The confidence of a sure point. A model that does not say is taken to give the peak of a
    # heatmap with a deviation of one cell, as Apiala's does.
    full_confidence: float = 1 / math.tau
    sha256: str = ""
    # Whether the teacher calibrates this pose model, and takes its place on stills.
    with_teacher: bool = False

    @classmethod
    def of(cls, metadata: dict[str, Any]) -> "Release":
        confidence = metadata.get("full_confidence", cls.full_confidence)
        digest, with_teacher = metadata.get("sha256", ""), metadata.get("with_teacher", False)
        return cls(metadata["version"], confidence, digest, with_teacher)


class Picture(Protocol):
    """Grey pixels, as displayed. They stay in the host."""

    size: Size

    def release(self, model: str) -> Release: ...

    async def prepare(self, regions: Sequence[Region]) -> None:
        """Views of these will follow. A host that streams the file cuts them all in one pass."""

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        """The model's outputs for each view, flattened."""

    async def close(self) -> None: ...


class Pixels(Protocol):
    """A view in 8-bit RGB that the host holds until it is closed."""

    size: Size

    def close(self) -> None: ...


class Scene(Protocol):
    """RGB pixels, as displayed: a picture, or a frame of a video. They stay in the host."""

    size: Size

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        """The model's flattened outputs for each view, given as `image` [1, 3, height, width]."""

    async def keep(self, view: View) -> Pixels:
        """The view, which outlives the scene."""

    async def read(self, view: View) -> NDArray[np.uint8]:
        """[height, width, 3] of a view of a few thousand pixels."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Frame:
    # Counts from 0 at the video's start, also after a seek.
    index: int
    # Seconds since the first frame, by the timestamps.
    time: float
    scene: Scene


class Video(Protocol):
    """A file, or a live camera. Frames are the caller's to close."""

    size: Size
    # In seconds, as the file states it. None for a camera.
    duration: float | None
    # When the recording began, by the clock of the place, in ISO 8601.
    created: str | None
    # Once `frames` has ended: why it ended early, or nothing.
    problem: str

    def frames(self, start: float = 0) -> AsyncGenerator[Frame]:
        """In order, from the first at or after `start`. A camera drops those not asked for."""

    async def frame_at(self, time: float) -> Frame:
        """A frame near that time, whichever is quickest to reach. A camera gives its next."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Header:
    """What a video file states. Its duration is in seconds of playback."""

    size: Size
    duration: float
    frames: int
    # Under FFmpeg's names.
    tags: Mapping[str, str]
    # Whether it has no container, and so no times but those that the host made up.
    raw: bool = False


class VideoFile(Video, Protocol):
    def keep_one_field(self) -> None:
        """From now on, frames are made of their even rows alone."""


class Host(Protocol):
    """Files are named by paths with forward slashes. A bad file raises `InputError`."""

    # How many pictures or frames to have in hand, to keep every core busy.
    concurrency: int

    def release(self, model: str) -> Release: ...

    async def read(self, path: str, limit: int) -> bytes | None:
        """The file's bytes, or None if there are more than `limit`."""

    def size(self, path: str) -> int: ...

    async def part(self, path: str, start: int, count: int) -> bytes:
        """Up to `count` of the file's bytes."""

    async def open(self, path: str) -> Picture: ...

    async def open_scene(self, path: str) -> Scene: ...

    async def probe_video(self, path: str) -> Header: ...

    async def open_video(self, path: str) -> VideoFile: ...

    async def run(self, model: str, stack: Sequence[Pixels]) -> Outputs:
        """The model's flattened outputs, given `image` [len(stack), 3, height, width]."""

    async def combine(self, model: str, stack: Sequence[Pixels]) -> Pixels:
        """As `run`, for a model whose one output is a picture [1, 3, height, width] in 0 to 1."""
