"""The host for files on this computer, on a thread per core."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from PIL import Image

from beelens.core.errors import InputError
from beelens.core.ports import Outputs, Release
from beelens.core.views import Region, View
from beelens.native import files, pictures, views
from beelens.native.models import RELEASES, Model, as_input

T = TypeVar("T")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Pictures wait their turn rather than have more pixels than this open together.
PIXELS_AT_ONCE = 400_000_000


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES)


async def in_thread(work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads(), work, *arguments)


class LocalPicture:
    def __init__(self, host: "LocalHost", grey: Image.Image) -> None:
        self._host, self.grey, self.size = host, grey, grey.size

    def release(self, model: str) -> Release:
        return self._host.models[model].release

    def _run(self, model: str, view: View) -> Outputs:
        outputs = self._host.models[model](as_input(views.take(self.grey, view)))
        return {name: values.ravel().astype(float) for name, values in outputs.items()}

    async def prepare(self, regions: Sequence[Region]) -> None:
        """The whole picture is at hand."""

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        return await asyncio.gather(*(in_thread(self._run, model, view) for view in views))

    async def close(self) -> None:
        await self._host.free(self.size[0] * self.size[1])


class LocalHost:
    concurrency = CORES + 1

    def __init__(self, releases: Mapping[str, Path] | None = None) -> None:
        self.models = {
            stem: Model(path, stem) for stem, path in {**RELEASES, **(releases or {})}.items()
        }
        self._open_pixels = 0
        self._room = asyncio.Condition()

    async def read(self, path: str, limit: int) -> bytes | None:
        return files.read(Path(path), limit)

    async def open(self, path: str) -> LocalPicture:
        header = pictures.read_header(Path(path))
        pixels = header.width * header.height
        async with self._room:
            await self._room.wait_for(lambda: self._open_pixels <= max(0, PIXELS_AT_ONCE - pixels))
            self._open_pixels += pixels
        try:
            return LocalPicture(self, await in_thread(pictures.decode, header))
        except InputError:
            await self.free(pixels)
            raise

    async def free(self, pixels: int) -> None:
        async with self._room:
            self._open_pixels -= pixels
            self._room.notify_all()
