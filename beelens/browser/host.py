"""`beelens.core.ports` over the web app's host object, which `web/src/host/host.ts` defines."""

import json
from collections.abc import Awaitable, Sequence
from typing import Any

import numpy as np

from beelens.core.errors import InputError
from beelens.core.ports import Outputs, Release
from beelens.core.views import Region, Size, View


async def answer(call: Awaitable[Any]) -> Any:
    try:
        return await call
    except Exception as error:
        # Pyodide passes a JavaScript error on with its attributes.
        if getattr(error, "name", "") == "InputError":
            raise InputError(getattr(error, "message", "")) from error
        raise


def size_of(handle: Any) -> Size:
    width, height = handle.size
    return int(width), int(height)


def outputs_of(arrays: dict[str, memoryview]) -> Outputs:
    return {name: np.asarray(values, float) for name, values in arrays.items()}


class BrowserPicture:
    def __init__(self, handle: Any, releases: dict[str, Release]) -> None:
        self.handle, self.size = handle, size_of(handle)
        self._releases = releases

    def release(self, model: str) -> Release:
        return self._releases[model]

    async def prepare(self, regions: Sequence[Region]) -> None:
        if self.handle.streamed:
            await answer(self.handle.prepare(json.dumps(regions, default=vars)))

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        results = (await answer(self.handle.run(model, json.dumps(views, default=vars)))).to_py()
        return [outputs_of(result) for result in results]

    async def close(self) -> None:
        await self.handle.close()


class BrowserFiles:
    def __init__(self, handle: Any) -> None:
        self._handle, self.concurrency = handle, int(handle.concurrency)
        self._releases = {
            name: Release.of(fields) for name, fields in handle.metadata.to_py().items()
        }

    async def read(self, path: str, limit: int) -> bytes | None:
        if self._handle.size(path) > limit:
            return None
        return bytes((await answer(self._handle.read(path))).to_bytes())


class BrowserHost(BrowserFiles):
    async def open(self, path: str) -> BrowserPicture:
        return BrowserPicture(await answer(self._handle.open(path)), self._releases)
