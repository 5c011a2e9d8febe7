"""Handles on the scenes, pixels and videos that the browser holds."""

import json
from collections.abc import AsyncGenerator, Awaitable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beelens.core.errors import InputError
from beelens.core.messages import restored
from beelens.core.ports import Frame, Header, Outputs
from beelens.core.views import Size, View
from beelens.media import footage


async def answer(call: Awaitable[Any]) -> Any:
    try:
        return await call
    except Exception as error:
        # Pyodide passes a JavaScript error on with its attributes.
        name, text = getattr(error, "name", ""), getattr(error, "message", "")
        if name in ("InputError", "Refused"):
            raise InputError(restored(json.loads(text)) if name == "Refused" else text) from error
        raise


def size_of(handle: Any) -> Size:
    width, height = handle.size
    return int(width), int(height)


def outputs_of(arrays: dict[str, memoryview]) -> Outputs:
    return {name: np.asarray(values, float) for name, values in arrays.items()}


def as_json(value: object) -> str:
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
        results = await answer(self.handle.run(model, as_json(views)))
        return [outputs_of(result) for result in results.to_py()]

    async def keep(self, view: View) -> BrowserPixels:
        return BrowserPixels(await answer(self.handle.keep(as_json(view))))

    async def read(self, view: View) -> NDArray[np.uint8]:
        planes = (await answer(self.handle.read(as_json(view)))).to_py()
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
        return Header(
            self.size, handle.duration, int(handle.count), handle.tags.to_py(), handle.raw
        )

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
