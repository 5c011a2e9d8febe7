"""Counts on invented videos, through the shipped model and with no option set."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from unittest import mock

import numpy as np
from PIL import Image

from beelens.core.ports import Frame, Video
from beelens.entrance import job, minutes, tally
from beelens.entrance.tally import Tally, Traffic
from beelens.entrance.zones import Event
from beelens.native.local import run
from beelens.native.scenes import LocalHost, LocalScene
from bench.traffic import film
from bench.traffic.colony import RATE, Colony
from bench.traffic.tracks import matched

LENGTH = 48
# Seconds, foragers a second each way, and guards.
LEVELS = {"light": (120, 0.6, 1), "busy": (70, 2, 8), "crowded": (50, 4, 28)}


@dataclass
class _Poorer:
    """The video as a camera would give it that keeps every `step`th frame, or has fewer pixels."""

    video: Video
    host: LocalHost
    step: int
    scale: float
    created: str | None = None
    problem: str = ""

    def __post_init__(self) -> None:
        self.duration = self.video.duration
        self.size = round(self.video.size[0] * self.scale), round(self.video.size[1] * self.scale)

    def _small(self, frame: Frame) -> Frame:
        picture = cast("LocalScene", frame.scene).image().resize(self.size, Image.Resampling.BOX)
        return Frame(frame.index // self.step, frame.time, self.host.wrap(picture))

    async def frames(self, start: float = 0) -> AsyncGenerator[Frame]:
        async for frame in self.video.frames(start):
            if frame.index % self.step == 0:
                yield self._small(frame)

    async def frame_at(self, time: float) -> Frame:
        return self._small(await self.video.frame_at(time))

    async def close(self) -> None:
        await self.video.close()


async def _count(path: Path, step: int = 1, scale: float = 1) -> Traffic:
    host = LocalHost()
    video = _Poorer(await host.open_video(str(path)), host, step, scale)
    counter = Tally(job.source_of(host, video, path.name))
    async for chunk in job.watch(host, video):
        counter.add(chunk)
    return counter.count()


def _filmed(data: Path, folder: Path, level: str, seed: int) -> tuple[Colony, Path]:
    colony, path = Colony(seed, *LEVELS[level]), folder / f"{level}-{seed}.mp4"
    if not path.exists():
        board = 10 * seed + list(LEVELS).index(level)
        film.save(path, film.frames(colony, film.unseen_sprites(data), board, LENGTH))
    return colony, path


def _row(true: Sequence[Event], traffic: Traffic) -> str:
    cells = []
    for way, found in (("in", traffic.entered), ("out", traffic.left)):
        count = sum(event.direction == way for event in true)
        cells.append(f"{found} of {count} ({(found or 0) / count - 1:+.1%})")
    f1 = 2 * matched(true, traffic.events) / (len(true) + len(traffic.events))
    return f"{' | '.join(cells)} | {f1:.3f} |"


def synthetic(data: Path, folder: Path, seed: int) -> None:
    print("| Traffic | Bees in view | Frames a second | In | Out | F1 |\n" + "|---" * 6 + "|")
    for level in LEVELS:
        colony, path = _filmed(data, folder, level, seed)
        in_view = [len(frame) for frame in colony.frames]
        for step in (1, 2, 4):
            head = f"| {level} | {np.mean(in_view):.0f}, at most {max(in_view)} | {RATE // step} |"
            print(head, _row(colony.events, run(_count(path, step))), flush=True)


def limits(data: Path, folder: Path, seed: int) -> None:
    """With the product's own limits lifted, to see what lies below them."""
    colony, path = _filmed(data, folder, "busy", seed)
    print("| Frames a second | Bee length | In | Out | F1 |\n" + "|---" * 5 + "|")
    cases = [(step, LENGTH) for step in (4, 5, 6, 8, 12)] + [(2, n) for n in (30, 24, 20, 16, 12)]
    with mock.patch.object(minutes, "MIN_FPS", 0), mock.patch.object(tally, "MIN_LENGTH", 0):
        for step, length in cases:
            traffic = run(_count(path, step, length / LENGTH))
            print(f"| {RATE / step:g} | {length} px |", _row(colony.events, traffic), flush=True)
