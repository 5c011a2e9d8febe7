"""Cuts bees of known pose out of pictures: by colour on plain boards, and else with SAM 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from beelens.core.geometry import Floats, distances, similarity, transform
from training import raster, segmenting
from training.entrance.data import Photo, images_in, read_image
from training.raster import Raster

# A sprite is SIDE square, with its head to the right.
SIDE, LENGTH = 104, 64
MIDDLE = np.full(2, (SIDE - 1) / 2)
ENDS = MIDDLE + np.array([[LENGTH / 2, 0], [-LENGTH / 2, 0]])
# Each pixel's place, in body lengths from the middle.
ACROSS, ALONG = (np.mgrid[:SIDE, :SIDE].astype(np.float32) - np.float32(MIDDLE[0])) / LENGTH
_BODY = np.hypot(ALONG / 0.42, ACROSS / 0.11)
_REACH = np.hypot(ALONG / 0.8, ACROSS / 0.56)
MOST_PER_CAMERA = 160


@dataclass(frozen=True)
class Sprite:
    # [SIDE, SIDE, 4] bytes. The alpha is not multiplied in.
    image: Raster
    camera: str
    drone: float = np.nan
    pollen: float = np.nan


def _ramp(values: Raster, low: float, high: float) -> Raster:
    return np.asarray(np.clip((values - low) / (high - low), 0, 1), np.float32)


def _key(colour: Raster, board: Raster) -> Raster:
    """Opacity: a shadow keeps the board's hue, and a bee has another or is very dark."""
    share = colour @ board / (board @ board)
    off_hue = np.linalg.norm(colour - share[..., None] * board, axis=-1)
    off_hue /= np.linalg.norm(colour, axis=-1) + 12
    if np.ptp(board) > 0.3 * board.max():
        return np.maximum(_ramp(off_hue, 0.13, 0.36), _ramp(share, 0.58, 0.33))
    return np.maximum(_ramp(off_hue, 0.08, 0.16), _ramp(share, 0.85, 0.5))


def _cut(patch: Raster, inside: Raster) -> Raster | None:
    """None unless the bee stands clear on a plain board. `inside` marks the picture's pixels."""
    colour, ring = patch.astype(np.float32), (_REACH > 0.75) & inside
    if ring.sum() < 300 or not inside[_BODY < 1.25].all():
        return None
    board = np.median(colour[ring], 0) + 1
    alpha = _key(colour, board) * inside
    solid = cv2.morphologyEx((alpha > 0.6).astype(np.uint8), cv2.MORPH_OPEN, raster.disc(7))
    crowded = solid[(_REACH < 1) & (np.hypot(ALONG / 0.68, ACROSS / 0.36) > 1)].mean() > 0.025
    if crowded or alpha[ring].mean() > 0.22 or alpha[_BODY < 1].mean() < 0.8:
        return None
    alpha = np.maximum(alpha * _ramp(_REACH, 1, 0.85), _ramp(_BODY, 1, 0.8))
    parts = cv2.connectedComponents((alpha > 0.12).astype(np.uint8))[1]
    alpha *= parts == parts[SIDE // 2, SIDE // 2]
    own = (colour - (1 - alpha[..., None]) * 0.8 * board) / np.maximum(alpha[..., None], 0.3)
    red, green, blue = np.moveaxis(own.clip(0, 255), -1, 0)
    # A blue board tints wings and hairs, and no part of a bee is bluer than grey.
    green = np.minimum(green, red + 3)
    return raster.to_bytes(np.dstack([red, green, np.minimum(blue, green + 3), alpha * 255]) / 255)


def _patch(image: Raster, head: Floats, stinger: Floats) -> tuple[Raster, Raster]:
    """The bee as a sprite has her, and which of those pixels are in the picture."""
    x, y = head - stinger
    scale = LENGTH / float(np.hypot(x, y))
    affine = similarity(scale, -np.arctan2(y, x), (head + stinger) / 2, MIDDLE)
    if scale < 0.7:
        large = raster.warp(image, affine * 2 + [[0, 0, 0.5]], (2 * SIDE, 2 * SIDE))
        patch = cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    else:
        patch = raster.warp(image, affine, (SIDE, SIDE))
    outline = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * image.shape[1::-1]) - 0.5
    inside = raster.polygon_mask((SIDE, SIDE), transform(affine, outline))
    return patch, cv2.erode(inside, raster.disc(5)) > 0.99


def _upright(image: Raster, head: Floats, stinger: Floats) -> Raster | None:
    return _cut(*_patch(image, head, stinger))


def _lone(photo: Photo) -> Iterator[Sprite]:
    """Without alpha: the whole bees that lie clear of others, and are large enough to be sharp."""
    bees = photo.bees
    length = distances(bees.head, bees.stinger)
    alone = (distances(bees.centre[:, None], bees.centre) < 0.65 * length[:, None]).sum(1) == 1
    for i in np.flatnonzero(alone & (bees.score > 0) & (length > 0.6 * LENGTH)):
        patch, inside = _patch(photo.image, bees.head[i], bees.stinger[i])
        if inside[_BODY < 1.4].all():
            yield Sprite(patch, photo.camera, bees.drone[i], bees.pollen[i])


def segmented(photos: Sequence[Photo]) -> list[Sprite]:
    """Bees of every camera, whatever they stand on."""
    rng, chosen = np.random.default_rng(0), []
    for _, group in groupby(photos, lambda photo: photo.camera):
        own = [sprite for photo in group for sprite in _lone(photo)]
        rare = np.array([sprite.pollen == 1 for sprite in own])
        chosen += [own[i] for i in np.argsort(rng.random(len(own)) - rare)[:MOST_PER_CAMERA]]
    box = (np.array([-0.56, -0.36, 0.56, 0.36]) * LENGTH / SIDE + 0.5) * segmenting.TILE
    tiles = [(Image.fromarray(s.image).resize((segmenting.TILE,) * 2), box) for s in chosen]
    made = []
    for sprite, logits in zip(chosen, segmenting.masks(tiles, SIDE), strict=True):
        alpha = np.zeros_like(_BODY) if logits is None else _ramp(logits, -0.5, 2)
        spilt = alpha[_REACH > 0.85].mean() > 0.01 or alpha.mean() > 0.2
        if alpha[_BODY < 1].mean() > 0.75 and not spilt:
            made.append(replace(sprite, image=np.dstack([sprite.image, raster.to_bytes(alpha)])))
    return made


def from_photo(photo: Photo) -> Iterator[Sprite]:
    bees = photo.bees
    for i in np.flatnonzero(distances(bees.head, bees.stinger) > 30):
        if (image := _upright(photo.image, bees.head[i], bees.stinger[i])) is not None:
            yield Sprite(image, photo.camera, bees.drone[i], bees.pollen[i])


def _ends(image: Raster) -> Floats | None:
    """Head and stinger of the one bee in a crop, which has its head up."""
    height, width = image.shape[:2]
    affine = similarity(90 / height, 0, np.zeros(2), np.zeros(2))
    small = raster.warp(raster.blur(image, height / 200), affine, (90, round(90 * width / height)))
    board = np.median(np.concatenate([small[:, :4], small[:, -5:-1]]).reshape(-1, 3), 0) + 1
    solid: Raster = (_key(small.astype(np.float32), board) > 0.6).astype(np.uint8)
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, raster.disc(7))
    body = np.argwhere(solid)[:, ::-1].astype(float)
    if len(body) < 500 or solid[[0, -1]].any():
        return None
    axis = np.linalg.svd(body - body.mean(0), full_matrices=False)[2][0]
    axis *= -np.sign(axis[1])
    along = (body - body.mean(0)) @ axis
    # Labelled heads lie a little behind the front of the face.
    ends = body.mean(0) + np.outer([along.max() - 2, along.min() + 1], axis)
    upright = -axis[1] > 0.93 and np.ptp(along) > 55
    return transform(np.eye(2, 3) * height / 90, ends) if upright else None


def from_crops(folder: Path) -> Iterator[Sprite]:
    """From one bee per picture, head up, in the folders `pollen` and `no-pollen`."""
    for name, pollen in (("no-pollen", 0), ("pollen", 1)):
        for image in map(read_image, images_in(folder / name)):
            ends = _ends(image)
            if ends is not None and (cut := _upright(image, *ends)) is not None:
                yield Sprite(cut, folder.name, 0, pollen)
