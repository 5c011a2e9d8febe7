"""A recording through the paper's models, into the same parts as our detector gives."""

from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.ports import MAX_SCENE_PIXELS, Scene
from beelens.flowers import scan as ours
from beelens.flowers.beesam.dino import Dino
from beelens.flowers.beesam.sam import Sam, corners_of
from beelens.flowers.cameras import Camera
from beelens.flowers.methods import DINO_PROMPTS, Method
from beelens.flowers.reel import Reel
from beelens.flowers.scan import Picture, Scanned, Tick, unwatched
from beelens.flowers.sightings import SURE, Sightings
from beelens.native import pictures
from beelens.native.scenes import LocalScene

FRAMES_PER_PART = 240


def _image(scene: Scene) -> Image.Image:
    return cast("LocalScene", scene).image()


async def _picture(reel: Reel, frame: int) -> Image.Image | None:
    async def read(index: int, scene: Scene) -> Image.Image:
        return _image(scene)

    return (await reel.map([frame], read))[0].get(frame)


async def _each_frame(
    reel: Reel, find: Callable[[int, Image.Image], Sightings], tick: Tick
) -> AsyncIterator[Scanned]:
    async def look(index: int, scene: Scene) -> tuple[Sightings, list[Picture]]:
        await tick(index)
        sightings = find(index, _image(scene))
        return sightings, await ours.crops_of(scene, sightings, None)

    for first in range(0, reel.recording.frames, FRAMES_PER_PART):
        span = range(first, min(first + FRAMES_PER_PART, reel.recording.frames))
        # SAM 2 must have its frames in order.
        found, unread = await reel.map(span, look, at_once=1)
        yield ours.gather(span, list(found.values()), unread, None)


async def _bee(reel: Reel, sam: Sam, method: Method, prompts: Sightings) -> Image.Image:
    if method.bee:
        try:
            header = pictures.read_header(Path(method.bee), MAX_SCENE_PIXELS, "Crop it to the bee")
            picture = pictures.decode(header, "RGB")
        except InputError as error:
            raise InputError(
                Message("core.in-file", path=method.bee, cause=error.message)
            ) from error
        return sam.cut(picture, np.array([0, 0, *picture.size], float))
    best = prompts[np.argsort(-prompts.score)[:1]]
    if not len(best) or not (frame := await _picture(reel, int(best.frame[0]))):
        raise InputError(Message("flowers.no-bee-to-paste"))
    return sam.cut(frame, corners_of(best)[0])


async def scan(reel: Reel, camera: Camera, method: Method, tick: Tick = unwatched) -> list[Scanned]:
    if method.name in DINO_PROMPTS:
        dino = Dino(method.dino, *DINO_PROMPTS[method.name])
        parts = [part async for part in _each_frame(reel, dino.find, tick)]
        if not method.tracks:
            return parts
        prompts = Sightings.join([scanned.part.sightings for scanned in parts])
    elif method.name == "sam" and method.bee:
        prompts = Sightings()
    else:
        prompts = Sightings.join([one.part.sightings async for one in ours.scan(reel, camera)])
        # As with the paper's threshold of 0.6: one false prompt is followed for ever.
        prompts = prompts[prompts.score >= SURE]
    sam = Sam(method.sam)
    bee, scene, frame = await _bee(reel, sam, method, prompts), None, 0
    while not scene and frame < reel.recording.frames:
        scene, frame = await _picture(reel, frame), frame + 1
    if not scene:
        raise InputError(Message("flowers.no-frame-read"))
    sam.start(scene, bee)
    given = Sightings() if method.name == "sam" else prompts

    def follow(index: int, picture: Image.Image) -> Sightings:
        return sam.follow(index, picture, given[given.frame == index])

    return [part async for part in _each_frame(reel, follow, tick)]
