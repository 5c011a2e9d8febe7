"""A recording's frames by number, from a folder or a video alike."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.pipeline import in_order
from beelens.core.ports import Host, Scene, Video
from beelens.flowers.recordings import Recording
from beelens.media.clips import join

T = TypeVar("T")
Shot = tuple[int, Callable[[], Awaitable[Scene]]]
# Beyond this many frames, seeking beats decoding all that lie between.
SEEK_BEYOND = 300
UNDECODED = Message("flowers.undecoded")


async def each(items: Sequence[T]) -> AsyncIterator[T]:
    for item in items:
        yield item


async def _given(scene: Scene | None) -> Scene:
    if scene is None:
        raise InputError(UNDECODED)
    return scene


@dataclass(frozen=True)
class Reel:
    host: Host
    recording: Recording
    video: Video | None

    async def _pictures(self, wanted: Sequence[int]) -> AsyncIterator[Shot]:
        for index in wanted:
            yield (
                index,
                partial(self.host.open_scene, self.recording.path(self.recording.file(index))),
            )

    async def _decoded(self, video: Video, wanted: Sequence[int]) -> AsyncIterator[Shot]:
        waiting, early = list(reversed(wanted)), 2
        while waiting:
            time = max(0, waiting[-1] - early) / self.recording.frames * (video.duration or 0)
            settled = time == 0
            async with aclosing(video.frames(time)) as frames:
                async for frame in frames:
                    # With an uneven frame rate, the guess may land too late.
                    settled |= frame.index <= waiting[-1]
                    while settled and waiting and waiting[-1] < frame.index:
                        yield waiting.pop(), partial(_given, None)
                    if settled and waiting and waiting[-1] == frame.index:
                        yield waiting.pop(), partial(_given, frame.scene)
                        if waiting and waiting[-1] - frame.index <= SEEK_BEYOND:
                            continue
                        break
                    frame.scene.close()
                    if not settled or not waiting:
                        break
                else:
                    while settled and waiting:
                        yield waiting.pop(), partial(_given, None)
            early = 2 if settled else 8 * early

    async def map(
        self, wanted: Sequence[int], work: Callable[[int, Scene], Awaitable[T]], at_once: int = 0
    ) -> tuple[dict[int, T], dict[int, str]]:
        """`work` on each frame, in rising order. Gives the results, and why any are missing."""
        results: dict[int, T] = {}
        unread: dict[int, str] = {}

        async def one(shot: Shot) -> None:
            index, opened = shot
            try:
                scene = await opened()
                try:
                    _check_size(scene, self.recording)
                    results[index] = await work(index, scene)
                finally:
                    scene.close()
            except InputError as error:
                unread[index] = error.message

        shots = self._decoded(self.video, wanted) if self.video else self._pictures(wanted)
        async for _ in in_order(one, shots, at_once or self.host.concurrency):
            pass
        return dict(sorted(results.items())), dict(sorted(unread.items()))


def _check_size(scene: Scene, recording: Recording) -> None:
    if tuple(scene.size) != tuple(recording.size):
        own, others = ("{} x {}".format(*size) for size in (scene.size, recording.size))
        raise InputError(Message("flowers.other_size", size=own, others=others))


@asynccontextmanager
async def open_reel(host: Host, recording: Recording) -> AsyncIterator[Reel]:
    video = await join(host, recording.paths) if recording.is_video else None
    try:
        yield Reel(host, recording, video)
    finally:
        if video:
            await video.close()
