"""`beelens.ports` over the web app's host object, which `web/src/host/host.ts` defines."""

import json
from collections.abc import Awaitable, Sequence
from typing import Any

import numpy as np

from beelens.errors import InputError
from beelens.ports import Outputs, Release
from beelens.views import Region, View


async def _answer(call: Awaitable[Any]) -> Any:
    try:
        return await call
    except Exception as error:
        # Pyodide passes a JavaScript error on with its attributes.
        if getattr(error, "name", "") == "InputError":
            raise InputError(getattr(error, "message", "")) from error
        raise


class BrowserPicture:
    def __init__(self, handle: Any, releases: dict[str, Release]) -> None:
        self.handle, self.size = handle, (int(handle.size[0]), int(handle.size[1]))
        self._releases = releases

    def release(self, model: str) -> Release:
        return self._releases[model]

    async def prepare(self, regions: Sequence[Region]) -> None:
        if self.handle.streamed:
            await _answer(self.handle.prepare(json.dumps(regions, default=vars)))

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        results = (await _answer(self.handle.run(model, json.dumps(views, default=vars)))).to_py()
        return [
            {name: np.asarray(values, float) for name, values in outputs.items()}
            for outputs in results
        ]

    async def close(self) -> None:
        await self.handle.close()


class BrowserHost:
    def __init__(self, handle: Any) -> None:
        self._handle, self.concurrency = handle, int(handle.concurrency)
        self._releases = {
            name: Release.of(fields) for name, fields in handle.metadata.to_py().items()
        }

    async def read(self, path: str, limit: int) -> bytes | None:
        if self._handle.size(path) > limit:
            return None
        return bytes((await _answer(self._handle.read(path))).to_bytes())

    async def open(self, path: str) -> BrowserPicture:
        return BrowserPicture(await _answer(self._handle.open(path)), self._releases)
