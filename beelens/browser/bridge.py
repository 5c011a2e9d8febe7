"""The app's way into Python. A name such as `flowers.app.review.view` is a function's path.

Values cross as JSON, with a list of byte strings beside it, and arguments arrive as they are
annotated. `web/calls.py` writes the app's types from the same annotations.
"""

import json
from collections.abc import Awaitable, Callable, Iterable
from importlib import import_module
from inspect import iscoroutinefunction
from typing import Any, TypeVar

from beelens.browser.host import BrowserHost
from beelens.browser.records import Json, arguments, plain
from beelens.browser.scenes import answer
from beelens.core.errors import InputError
from beelens.core.ports import MAX_PIXELS, MAX_SCENE_PIXELS

Packed = tuple[str, list[bytes]]
Sent = TypeVar("Sent")
# Hands a value to the app, waits until it is dealt with, and gives the app's answer.
Report = Callable[[Sent], Awaitable[Json]]
LIMITS = json.dumps({"grey": MAX_PIXELS, "colour": MAX_SCENE_PIXELS})


def _pack(value: object) -> Packed:
    attached: list[bytes] = []

    def attach(item: object) -> Json:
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


async def run(name: str, given: Any, handle: Any = None, send: Any = None) -> Packed:
    """Calls `function(**given)`, or a job: `async function(host, report, **given)`."""

    async def report(value: object) -> Json:
        return _unpack(*await answer(send(_pack(value))))

    module, _, member = name.rpartition(".")
    function = getattr(import_module(f"beelens.{module}"), member)
    try:
        named = arguments(function, _unpack(*given))
        if iscoroutinefunction(function):
            return _pack({"value": await function(BrowserHost(handle), report, **named)})
        return _pack({"value": function(**named)})
    except InputError as error:
        return _pack({"problem": str(error)})
