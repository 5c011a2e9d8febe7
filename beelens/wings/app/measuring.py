"""The wing job, as the app starts it."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import numpy as np

from beelens.browser.host import BrowserHost, BrowserPicture
from beelens.browser.records import dumps
from beelens.core.errors import InputError
from beelens.core.geometry import transform
from beelens.core.views import View
from beelens.wings import crops, job, measure
from beelens.wings.anatomy import OUTLINE
from beelens.wings.app.records import from_wing
from beelens.wings.pose import CROP_SHIFT
from beelens.wings.wing import Wing

# Takes a reading as JSON, and the host's handle of its picture.
Keep = Callable[[str, Any], Awaitable[None]]


def _image(view: View | None) -> object:
    return view and {"view": view, "to_picture": view.to_picture}


def _reading(reading: job.Reading) -> str:
    picture = reading.picture
    wings = [
        {
            "colony": wing.colony,
            "record": from_wing(wing),
            "crop": _image(wing.crop),
            "outline": transform(wing.crop.to_picture, OUTLINE + CROP_SHIFT).round(1)
            if wing.crop and wing.crop.matrix
            else None,
        }
        for wing in reading.wings
    ]
    preview = crops.preview(picture.size, reading.wings) if picture else None
    return dumps(
        {
            "path": reading.path,
            "problem": reading.problem,
            "wings": wings,
            "preview": _image(preview),
        }
    )


async def measure_files(handle: Any, request: str, keep: Keep) -> None:
    async def report(reading: job.Reading) -> None:
        if isinstance(reading.picture, BrowserPicture) and asked["with_pictures"]:
            await keep(_reading(reading), reading.picture.handle)
        else:
            bare = [replace(wing, crop=None) for wing in reading.wings]
            await keep(_reading(job.Reading(reading.path, bare, reading.problem)), None)

    asked = json.loads(request)
    await job.run(
        BrowserHost(handle), asked["paths"], report, asked["loose"], frozenset(asked["done"])
    )


async def _with_picture(
    host: BrowserHost, path: str, keep: Keep, work: Callable[[BrowserPicture], Awaitable[Wing]]
) -> None:
    try:
        picture = await host.open(path)
    except InputError as error:
        await keep(_reading(job.Reading(path, problem=str(error))), None)
        return
    try:
        await keep(_reading(job.Reading(path, [await work(picture)])), picture.handle)
    finally:
        await picture.close()


async def add_wing(handle: Any, request: str, keep: Keep) -> None:
    host, asked = BrowserHost(handle), json.loads(request)
    path, ends = asked["path"], np.array(asked["ends"], float)
    await _with_picture(
        host, path, keep, lambda picture: job.add_wing(path, picture, ends, asked["number"])
    )


async def measure_letterboxed(handle: Any, request: str, keep: Keep) -> None:
    """One pass per file and nothing more: the published pipeline, for parity and benchmarks."""
    host, waiting = BrowserHost(handle), iter(json.loads(request)["paths"])

    async def one(picture: BrowserPicture) -> Wing:
        return Wing(
            "", landmarks=await measure.measure_letterboxed(picture), picture_size=picture.size
        )

    async def work() -> None:
        for path in waiting:
            await _with_picture(host, path, keep, one)

    await job.side_by_side(host, work)
