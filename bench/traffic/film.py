"""Films an invented colony, with cut-out bees on an invented board."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np

from bench.traffic.colony import DOOR, FRONT, HEIGHT, RAMP, RATE, WALL, WIDTH, Colony, Pose
from training.entrance import cutting, data, looks, pasting, surfaces
from training.entrance.cutting import Sprite
from training.raster import Raster

# Seconds: a phone's exposure in open shade.
EXPOSURE = 1 / 250
_SHADOW = np.array([0.3, 0.3, 0.27])


def unseen_sprites(folder: Path) -> list[Sprite]:
    """From the evaluation day, which no model learns from."""
    photos = data.read_camera(folder / "evaluate/entrance/blue-ramp")
    return [sprite for photo in photos for sprite in cutting.from_photo(photo)]


def _set(random: np.random.Generator, length: int) -> Raster:
    size = WIDTH * length, HEIGHT * length
    scene = cv2.resize(surfaces.ground(random), size)
    wall, front, left, right, near, far = (round(v * length) for v in (WALL, FRONT, *RAMP, *DOOR))
    scene[wall:front, left:right] = cv2.resize(surfaces.board(random), (right - left, front - wall))
    scene[:wall] = cv2.resize(surfaces.board(random), (size[0], front))[:wall] * 0.8
    scene[wall - length // 8 : wall, near:far] = 20
    return np.asarray(scene, np.uint8)


def _paste(image: Raster, sprite: Sprite, pose: Pose, length: float) -> None:
    smear = pose.velocity * length * EXPOSURE
    middle = np.array([pose.place.real, pose.place.imag]) * length
    # Bees differ in size, and one in flight is nearer to the camera.
    size = length * (0.92 + 0.04 * (pose.number % 5)) * (1 + min(abs(pose.velocity), 50) / 250)
    place = pasting.Placement(middle, pose.angle, size, 1, (smear.real, smear.imag))
    fall = length * (0.08 + abs(pose.velocity) / 60 * pose.flying)
    pasting.shadow(image, sprite, replace(place, middle=middle + fall), _SHADOW, length / 20)
    pasting.paste(image, sprite, place)


def frames(colony: Colony, sprites: Sequence[Sprite], seed: int, length: int) -> Iterator[Raster]:
    random = np.random.default_rng([seed, 9001])
    scene, wall = _set(random, length), round(WALL * length)
    styled = [looks.restyle(random, sprites[n]) for n in random.integers(len(sprites), size=100)]
    grain = random.integers(0, 7, (7, *scene.shape), np.uint8)
    for step, poses in enumerate(colony.frames):
        image = scene.copy()
        for flying in (False, True):
            image[:wall] = scene[:wall]
            for pose in (pose for pose in poses if pose.flying == flying):
                _paste(image, styled[pose.number % len(styled)], pose, length)
        yield np.asarray(cv2.add(image, grain[step % len(grain)]), np.uint8)


def save(path: Path, pictures: Iterable[Raster], rate: int = RATE) -> Path:
    with av.open(str(path), "w") as out:
        stream = out.add_stream("libx264", rate, {"preset": "ultrafast", "crf": "21", "g": "60"})
        for number, picture in enumerate(pictures):
            if not number:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
            out.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture, np.uint8))))
        out.mux(stream.encode())
    return path
