"""Runs a network that is being trained through the product's own steps."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import Any, TypeVar

from beelens.core.ports import Scene
from beelens.native.scenes import LocalHost
from training.raster import Raster
from training.task import Predict

T = TypeVar("T")
Step = Callable[[Scene], Coroutine[Any, Any, T]]


class _Host(LocalHost):
    def __init__(self, predict: Predict) -> None:
        super().__init__()
        self._predict = predict

    def model(self, stem: str) -> Any:
        return self._predict


def apply(step: Step[T], predict: Predict, images: Iterable[Raster]) -> list[T]:
    """The step's result for each RGB picture, with `predict` as its model."""
    return apply_each(repeat(step), predict, images)


def apply_each(steps: Iterable[Step[T]], predict: Predict, images: Iterable[Raster]) -> list[T]:
    host = _Host(predict)
    # On threads of their own, since the caller's may have an event loop.
    with ThreadPoolExecutor(host.concurrency) as threads:
        return list(
            threads.map(lambda image, step: asyncio.run(step(host.wrap(image))), images, steps)
        )
