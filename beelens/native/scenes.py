"""The host for files on this computer."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.ports import MAX_SCENE_PIXELS, Header, Outputs, Pixels, Release, VideoFile
from beelens.core.views import Region, View
from beelens.native import files, pictures, views
from beelens.native.local import CORES, in_thread
from beelens.native.models import Model, as_input, shipped_releases

if TYPE_CHECKING:
    from beelens.native.video import LocalVideo

Arrays = dict[str, NDArray[np.float32]]
# Grey pictures wait their turn rather than have more pixels than this open together.
PIXELS_AT_ONCE = 400_000_000


def _flat(outputs: Arrays) -> Outputs:
    return {name: values.ravel().astype(float) for name, values in outputs.items()}


class _Room:
    """Counts the pixels that are open, on any thread."""

    def __init__(self) -> None:
        self._taken, self._changed = 0, threading.Condition()

    def take(self, pixels: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._taken <= max(0, PIXELS_AT_ONCE - pixels))
            self._taken += pixels

    def free(self, pixels: int) -> None:
        with self._changed:
            self._taken -= pixels
            self._changed.notify_all()


class LocalPicture:
    def __init__(self, host: "LocalHost", grey: Image.Image) -> None:
        self._host, self.grey, self.size = host, grey, grey.size

    def release(self, model: str) -> Release:
        return self._host.release(model)

    def _run(self, model: str, view: View) -> Outputs:
        return _flat(self._host.model(model)(as_input(views.take(self.grey, view))))

    async def prepare(self, regions: Sequence[Region]) -> None:
        """The whole picture is at hand."""

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        return await asyncio.gather(*(in_thread(self._run, model, view) for view in views))

    async def close(self) -> None:
        self._host.room.free(self.size[0] * self.size[1])


class LocalPixels:
    def __init__(self, rgb: NDArray[np.uint8]) -> None:
        self.rgb, self.size = rgb, (rgb.shape[1], rgb.shape[0])

    def close(self) -> None:
        """The array goes with its last reference."""


class LocalScene:
    def __init__(
        self, host: "LocalHost", size: tuple[int, int], develop: Callable[[], Image.Image]
    ) -> None:
        """`develop` gives the RGB picture. It is called once, on a worker thread, if at all."""
        self._host, self.size = host, size
        self._source: Image.Image | Callable[[], Image.Image] | None = develop
        self._lock = threading.Lock()

    def image(self) -> Image.Image:
        """The whole picture in RGB. It is shared, so draw on a copy."""
        with self._lock:
            if self._source is None:
                raise ValueError("the scene is closed")
            if not isinstance(self._source, Image.Image):
                self._source = self._source()
            return self._source

    def _take(self, view: View) -> NDArray[np.uint8]:
        return views.take(self.image(), view)

    def _run(self, model: str, view: View) -> Outputs:
        return _flat(self._host.infer(model, [self._take(view)]))

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        return await asyncio.gather(*(in_thread(self._run, model, view) for view in views))

    async def keep(self, view: View) -> LocalPixels:
        return LocalPixels(await self.read(view))

    async def read(self, view: View) -> NDArray[np.uint8]:
        return await in_thread(self._take, view)

    def close(self) -> None:
        with self._lock:
            self._source = None


class LocalHost:
    concurrency = 2 * CORES

    def __init__(self, releases: Mapping[str, Path] | None = None) -> None:
        """`releases` has folders to use instead of the shipped ones, by the model's stem."""
        self._releases = {**shipped_releases(), **(releases or {})}
        self._models: dict[str, Model] = {}
        self._lock, self.room = threading.Lock(), _Room()

    def model(self, stem: str) -> Model:
        with self._lock:
            if stem not in self._models:
                if stem not in self._releases:
                    raise InputError(Message("core.no-model", stem=stem))
                self._models[stem] = Model(self._releases[stem], stem)
            return self._models[stem]

    def infer(self, model: str, stack: Sequence[NDArray[np.uint8]]) -> Arrays:
        """The model's outputs for pictures [height, width, 3], on the calling thread."""
        image = np.empty((len(stack), 3, *stack[0].shape[:2]), np.float32)
        for planes, rgb in zip(image, stack, strict=True):
            planes[:] = rgb.transpose(2, 0, 1)
        image /= 255
        return self.model(model)(image)

    def release(self, model: str) -> Release:
        return self.model(model).release

    async def read(self, path: str, limit: int) -> bytes | None:
        return files.read(Path(path), limit)

    def size(self, path: str) -> int:
        return files.size(Path(path))

    async def part(self, path: str, start: int, count: int) -> bytes:
        return files.part(Path(path), start, count)

    def wrap(self, rgb: NDArray[np.uint8] | Image.Image) -> LocalScene:
        """A scene of pixels [height, width, 3] that are in memory."""
        image = rgb if isinstance(rgb, Image.Image) else Image.fromarray(rgb)
        return LocalScene(self, image.size, lambda: image)

    async def open(self, path: str) -> LocalPicture:
        header = pictures.read_header(Path(path))
        await asyncio.to_thread(self.room.take, header.width * header.height)
        try:
            return LocalPicture(self, await in_thread(pictures.decode, header))
        except BaseException:
            self.room.free(header.width * header.height)
            raise

    async def open_scene(self, path: str) -> LocalScene:
        header = pictures.read_header(Path(path), MAX_SCENE_PIXELS, Message("core.save-smaller"))
        return self.wrap(await in_thread(pictures.decode, header, "RGB"))

    async def _video(self, path: str) -> "LocalVideo":
        # Imported here, since PyAV would add a tenth of a second to work on pictures.
        from beelens.native.video import LocalVideo  # noqa: PLC0415

        return await in_thread(LocalVideo, Path(path), lambda *parts: LocalScene(self, *parts))

    async def probe_video(self, path: str) -> Header:
        return (await self._video(path)).header

    async def open_video(self, path: str) -> VideoFile:
        video = await self._video(path)
        await in_thread(video.survey)
        return video

    async def _infer(self, model: str, stack: Sequence[Pixels]) -> Arrays:
        arrays = [pixels.rgb for pixels in stack if isinstance(pixels, LocalPixels)]
        return await in_thread(self.infer, model, arrays)

    async def run(self, model: str, stack: Sequence[Pixels]) -> Outputs:
        return _flat(await self._infer(model, stack))

    async def combine(self, model: str, stack: Sequence[Pixels]) -> LocalPixels:
        (picture,) = (await self._infer(model, stack)).values()
        levels = np.rint(picture[0] * 255).clip(0, 255).astype(np.uint8)
        return LocalPixels(levels.transpose(1, 2, 0))


@lru_cache(2)
def _host(releases: tuple[tuple[str, Path], ...], fingerprint: str) -> LocalHost:
    return LocalHost(dict(releases))


def host_with(release: Path | None, stems: Sequence[str]) -> LocalHost:
    """With those of these models that the release folder has. A process loads each once."""
    graphs = [release / f"{stem}.onnx" for stem in stems] if release else []
    own = [graph for graph in graphs if graph.exists()]
    if release and not own:
        names = " or ".join(graph.name for graph in graphs)
        raise InputError(Message("core.no-release", folder=str(release), files=names))
    stamp = files.fingerprint(sorted(release.iterdir()) if release else [], "")
    return _host(tuple((graph.stem, graph.parent) for graph in own), stamp)
