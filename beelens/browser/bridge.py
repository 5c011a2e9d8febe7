"""The app's way into Python. A name such as `flowers.app.review.view` is a function's path.

Values cross as JSON, with a list of byte strings beside it. A module loads when it is first named.
"""

import json
from collections.abc import Awaitable, Callable, Iterable
from importlib import import_module
from typing import Any

import numpy as np

from beelens.browser.host import answer
from beelens.browser.records import Json, plain
from beelens.browser.scenes import BrowserSceneHost
from beelens.core.errors import InputError

Packed = tuple[str, list[bytes]]
# Hands a value to the app, waits until it is dealt with, and gives the app's answer.
Report = Callable[[object], Awaitable[Json]]


def _pack(value: object) -> Packed:
    attached: list[bytes] = []

    def attach(item: object) -> Json:
        if isinstance(item, np.generic):
            return plain(item.item())
        if not isinstance(item, bytes):
            raise TypeError(f"a {type(item).__name__} cannot be sent to the app")
        attached.append(item)
        return {"$bytes": len(attached) - 1}

    return json.dumps(plain(value), default=attach), attached


def _unpack(text: str, arrays: Iterable[Any]) -> Json:
    attached = [array.to_bytes() for array in arrays]

    def restore(fields: dict[str, Json]) -> Json:
        return attached[fields["$bytes"]] if "$bytes" in fields else fields

    return json.loads(text, object_hook=restore if attached else None)


def _function(name: str) -> Any:
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"beelens.{module or 'wings.app.calls'}"), function)


def call(name: str, given: Any) -> Packed:
    try:
        return _pack({"value": _function(name)(**_unpack(*given))})
    except InputError as error:
        return _pack({"problem": str(error)})


async def run(name: str, given: Any, handle: Any, send: Callable[[Packed], Any]) -> Packed:
    """Calls `function(host, report, **given)`."""

    async def report(value: object) -> Json:
        return _unpack(*await answer(send(_pack(value))))

    try:
        work = _function(name)(BrowserSceneHost(handle), report, **_unpack(*given))
        return _pack({"value": await work})
    except InputError as error:
        return _pack({"problem": str(error)})
