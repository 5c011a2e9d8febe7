"""The wing job, as the app starts it."""

from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace

import numpy as np

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.core.errors import InputError
from beelens.core.geometry import Floats, distances, transform
from beelens.core.messages import stored
from beelens.core.views import Size, View
from beelens.media import folders as inputs
from beelens.media import identity
from beelens.wings import crops, job
from beelens.wings.anatomy import OUTLINE
from beelens.wings.pose import CROP_SHIFT
from beelens.wings.wing import Wing

# Two wings of a picture are one if their landmarks lie this share of its length apart. Wings that
# touch are at least a third apart.
SAME_WING = 0.1


@dataclass(frozen=True)
class Kept:
    """A picture to show, with the map from its pixels to those of the user's picture."""

    size: Size
    to_picture: Floats
    jpeg: bytes


@dataclass(frozen=True)
class Found:
    wing: Wing
    crop: Kept | None
    outline: Floats | None


@dataclass(frozen=True)
class Reading:
    path: str
    problem: str
    wings: list[Found]
    preview: Kept | None


@dataclass(frozen=True)
class Discovered:
    # Paths, each with its content's id, or nothing if it cannot be read.
    files: list[tuple[str, str]]
    copies: int


async def discover(
    host: BrowserHost, report: Report[None], paths: list[str], folders: list[list[str]]
) -> Discovered:
    """`folders` has the paths that came inside each dropped folder."""
    loose = sorted(set(paths).difference(*folders), key=inputs.natural_order)
    chosen = [*loose, *(path for inside in folders for path in inputs.from_folder(inside))]
    ids = dict.fromkeys(await identity.distinct(host, chosen), "")
    for path in ids:
        with suppress(InputError):
            ids[path] = await identity.content_id(host, path)
    return Discovered(list(ids.items()), len(chosen) - len(ids))


async def _developed(host: BrowserHost, reading: job.Reading) -> Reading:
    """With its views as JPEGs, while their picture is open."""
    picture, found = reading.picture, []
    preview = picture and crops.preview(picture.size, reading.wings)
    views = [view for view in (preview, *(wing.crop for wing in reading.wings)) if view]
    jpegs = await host.jpegs(picture, views) if picture and views else []
    kept: dict[View | None, Kept] = {
        view: Kept(view.size, view.to_picture, jpeg)
        for view, jpeg in zip(views, jpegs, strict=False)
    }
    for wing in reading.wings:
        turned = wing.crop and wing.crop.matrix and wing.crop
        outline = transform(turned.to_picture, OUTLINE + CROP_SHIFT).round(1) if turned else None
        rounded = replace(
            wing,
            landmarks=wing.landmarks.round(4),
            doubts=wing.doubts.round(2),
            reason=stored(wing.reason),
        )
        found.append(Found(rounded, kept.get(wing.crop), outline))
    return Reading(reading.path, reading.problem, found, kept.get(preview or None))


async def measure(
    host: BrowserHost, report: Report[Reading], paths: list[str], loose: str, done: list[str]
) -> None:
    async def keep(reading: job.Reading) -> None:
        await report(await _developed(host, reading))

    await job.run(host, paths, keep, loose, frozenset(done))


async def add_wing(
    host: BrowserHost, report: Report[None], path: str, ends: Floats, known: list[Wing]
) -> Found | int:
    """The wing between `ends`, or its place in `known`, the picture's wings, if it is one."""
    async with AsyncExitStack() as opened:
        picture = await host.open(path)
        opened.push_async_callback(picture.close)
        number = 1 + max((wing.number for wing in known), default=0)
        wing = await job.add_wing(path, picture, ends, number)
        near = SAME_WING * np.linalg.norm(ends[0] - ends[1])
        for place, other in enumerate(known):
            if np.nanmedian(distances(wing.landmarks, other.landmarks)) < near:
                return place
        return (await _developed(host, job.Reading(path, [wing], picture=picture))).wings[0]
