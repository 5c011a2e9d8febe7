"""`ports.Host` over the web app's host object, which `web/src/runtime/host.ts` defines."""

from collections.abc import Sequence
from functools import cache
from typing import Any, cast

from beelens.browser.scenes import (
    BrowserPixels,
    BrowserScene,
    BrowserVideo,
    answer,
    as_json,
    outputs_of,
    size_of,
)
from beelens.core.errors import InputError
from beelens.core.ports import Header, Outputs, Picture, Pixels, Release, Scene
from beelens.core.views import Region, View
from beelens.media import footage


class BrowserPicture:
    def __init__(self, handle: Any, host: "BrowserHost") -> None:
        self.handle, self.size, self._host = handle, size_of(handle), host

    def release(self, model: str) -> Release:
        return self._host.release(model)

    async def prepare(self, regions: Sequence[Region]) -> None:
        if self.handle.streamed:
            await answer(self.handle.prepare(as_json(regions)))

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        return [*map(outputs_of, (await answer(self.handle.run(model, as_json(views)))).to_py())]

    async def close(self) -> None:
        await self.handle.close()


class BrowserHost:
    def __init__(self, handle: Any) -> None:
        self._handle, self.concurrency = handle, int(handle.concurrency)
        self._release = cache(lambda model: Release.of(handle.release(model).to_py()))

    def release(self, model: str) -> Release:
        return self._release(model)

    def stopped(self) -> bool:
        """Whether the user has asked the job to wind up."""
        return bool(self._handle.stopped)

    def size(self, path: str) -> int:
        return int(self._handle.size(path))

    async def part(self, path: str, start: int, count: int) -> bytes:
        return bytes((await answer(self._handle.read(path, start, count))).to_bytes())

    async def read(self, path: str, limit: int) -> bytes | None:
        return None if self.size(path) > limit else await self.part(path, 0, limit)

    async def open(self, path: str) -> BrowserPicture:
        return BrowserPicture(await answer(self._handle.open(path)), self)

    async def open_scene(self, path: str) -> BrowserScene:
        return BrowserScene(await answer(self._handle.openScene(path)))

    async def open_video(self, path: str) -> BrowserVideo:
        """In a job that was given the camera, that is every path."""
        handle = await answer(self._handle.openVideo(path))
        if isinstance(handle, str):
            raise InputError(getattr(footage, handle))
        footage.check_size(size_of(handle))
        return BrowserVideo(handle)

    async def probe_video(self, path: str) -> Header:
        video = await self.open_video(path)
        await video.close()
        return video.header

    def _stack(self, stack: Sequence[Pixels]) -> list[Any]:
        return [cast("BrowserPixels", pixels).handle for pixels in stack]

    async def run(self, model: str, stack: Sequence[Pixels]) -> Outputs:
        return outputs_of((await answer(self._handle.run(model, *self._stack(stack)))).to_py())

    async def combine(self, model: str, stack: Sequence[Pixels]) -> BrowserPixels:
        return BrowserPixels(await answer(self._handle.combine(model, *self._stack(stack))))

    async def jpeg(self, source: Scene | Pixels, view: View | None = None) -> bytes:
        """Kept pixels, or a view of a scene, as a picture to show. Nothing is measured from it."""
        handle = cast("BrowserScene | BrowserPixels", source).handle
        return bytes((await answer(handle.jpeg(as_json(view)))).to_bytes())

    async def jpegs(self, picture: Picture, views: Sequence[View]) -> list[bytes]:
        handle = cast("BrowserPicture", picture).handle
        return [bytes(one.to_bytes()) for one in await answer(handle.run(None, as_json(views)))]
