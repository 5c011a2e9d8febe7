"""`SceneHost` over the web app's host object, which `web/src/host/scenes.ts` defines."""

import json
from collections.abc import AsyncGenerator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from beelens.browser.host import BrowserFiles, answer, outputs_of, size_of
from beelens.core.errors import InputError
from beelens.core.ports import Frame, Header, Outputs, Pixels, Release, Scene
from beelens.core.views import View
from beelens.media import footage


def _json(value: object) -> str:
    return json.dumps(value, default=vars)


class BrowserPixels:
    def __init__(self, handle: Any) -> None:
        self.handle, self.size = handle, size_of(handle)

    def close(self) -> None:
        self.handle.close()


class BrowserScene:
    def __init__(self, handle: Any) -> None:
        self.handle, self.size = handle, size_of(handle)

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        results = await answer(self.handle.run(model, _json(views)))
        return [outputs_of(result) for result in results.to_py()]

    async def keep(self, view: View) -> BrowserPixels:
        return BrowserPixels(await answer(self.handle.keep(_json(view))))

    async def read(self, view: View) -> NDArray[np.uint8]:
        planes = (await answer(self.handle.read(_json(view)))).to_py()
        return np.stack(planes, -1).reshape(view.size[1], view.size[0], 3)

    def close(self) -> None:
        self.handle.close()


class BrowserVideo:
    def __init__(self, handle: Any) -> None:
        self._handle, self.size, self.problem = handle, size_of(handle), ""
        self.duration: float | None = handle.duration or None
        self.created = footage.created(handle.tags.to_py())

    def keep_one_field(self) -> None:
        self._handle.keepOneField()

    @property
    def header(self) -> Header:
        handle = self._handle
        return Header(self.size, handle.duration, int(handle.count), handle.tags.to_py())

    @staticmethod
    def _frame(found: Any) -> Frame:
        return Frame(int(found.index), float(found.time), BrowserScene(found.scene))

    async def frames(self, start: float = 0) -> AsyncGenerator[Frame]:
        reader = self._handle.frames(start - footage.SAME_TIME)
        try:
            while found := await answer(reader.take()):
                yield self._frame(found)
            self.problem = footage.ending(reader.reached, self.duration, reader.damaged)
        finally:
            reader.close()

    async def frame_at(self, time: float) -> Frame:
        found = await answer(self._handle.frameAt(time - footage.SAME_TIME, footage.NEAR_SECONDS))
        if not found:
            raise InputError(footage.NO_FRAME)
        return self._frame(found)

    async def close(self) -> None:
        self._handle.close()


class BrowserSceneHost(BrowserFiles):
    def release(self, model: str) -> Release:
        return self._releases[model]

    def stopped(self) -> bool:
        """Whether the user has asked the job to wind up."""
        return bool(self._handle.stopped)

    def size(self, path: str) -> int:
        return int(self._handle.size(path))

    async def part(self, path: str, start: int, count: int) -> bytes:
        return bytes((await answer(self._handle.read(path, start, count))).to_bytes())

    async def probe_video(self, path: str) -> Header:
        video = await self.open_video(path)
        await video.close()
        return video.header

    async def open_scene(self, path: str) -> BrowserScene:
        return BrowserScene(await answer(self._handle.openScene(path)))

    async def open_video(self, path: str) -> BrowserVideo:
        """In a job that was given the camera, that is every path."""
        handle = await answer(self._handle.openVideo(path))
        if isinstance(handle, str):
            raise InputError(getattr(footage, handle))
        footage.check_size(size_of(handle))
        return BrowserVideo(handle)

    def _stack(self, stack: Sequence[Pixels]) -> list[Any]:
        return [cast("BrowserPixels", pixels).handle for pixels in stack]

    async def run(self, model: str, stack: Sequence[Pixels]) -> Outputs:
        return outputs_of((await answer(self._handle.run(model, *self._stack(stack)))).to_py())

    async def combine(self, model: str, stack: Sequence[Pixels]) -> BrowserPixels:
        return BrowserPixels(await answer(self._handle.combine(model, *self._stack(stack))))

    async def jpeg(self, source: Scene | Pixels, view: View | None = None) -> bytes:
        """Kept pixels, or a view of a scene, as a picture to show. Nothing is measured from it."""
        handle = cast("BrowserScene | BrowserPixels", source).handle
        return bytes((await answer(handle.jpeg(_json(view)))).to_bytes())
