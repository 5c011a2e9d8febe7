"""Labelled pictures of hive entrances, and their splits."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import TypeVar

import numpy as np

from beelens.core.errors import InputError
from beelens.entrance.bees import Bees
from beelens.entrance.formats import coco, cvat, yolo
from beelens.media.folders import PICTURES, natural_order
from beelens.native import pictures
from beelens.native.local import CORES
from training.raster import Raster

S = TypeVar("S")
T = TypeVar("T")
# Both papers' sets are split by frame. OpenBeePose states this seed.
PAPER_SEED = 42


@dataclass(frozen=True)
class Photo:
    camera: str
    path: Path
    # [height, width, 3] bytes, as displayed.
    image: Raster
    bees: Bees

    @property
    def name(self) -> str:
        return f"{self.camera}/{self.path.stem}"


@dataclass(frozen=True)
class Split:
    train: list[Photo]
    validation: list[Photo]
    test: list[Photo]


def in_parallel(work: Callable[[S], T], items: Iterable[S]) -> list[T]:
    with ThreadPoolExecutor(min(CORES, 6)) as threads:
        return list(threads.map(work, items))


def read_image(path: Path) -> Raster:
    return named(path, lambda: np.asarray(pictures.decode(pictures.read_header(path), "RGB")))


def named(path: Path, read: Callable[[], T]) -> T:
    try:
        return read()
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def images_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in PICTURES)
    return sorted(path for path in found if not path.name.startswith("."))


def label_of(image: Path, folder: str) -> Path | None:
    """YOLO's rule: the same path, with `folder` in place of the last `images`."""
    root = next((parent for parent in image.parents if parent.name == "images"), None)
    label = (root.parent / folder / image.relative_to(root) if root else image).with_suffix(".txt")
    return label if label.is_file() else None


def _yolo(camera: str, image: Path, label: Path) -> Photo:
    pixels = read_image(image)
    size = pixels.shape[1], pixels.shape[0]
    return Photo(
        camera, image, pixels, named(label, lambda: yolo.read_bees(label.read_bytes(), size))
    )


def _listed(camera: str, file: Path, images: Sequence[Path]) -> Iterator[Photo]:
    read = coco.read if file.suffix.lower() == ".json" else cvat.read
    for name, bees in named(file, lambda: read(file.read_bytes())).items():
        found = [path for path in images if path.name == PureWindowsPath(name).name]
        if len(found) != 1:
            raise InputError(f"{file} lists {name}, and {len(found)} pictures have that name")
        yield Photo(camera, found[0], read_image(found[0]), bees)


def _without_unlabelled_kinds(photos: list[Photo]) -> list[Photo]:
    """A set that marks no drone at all does not say that its bees are workers."""
    everyone = Bees.join([photo.bees for photo in photos])
    drone, pollen = (0 if kind.any() else np.nan for kind in (everyone.drone, everyone.pollen))
    return [
        replace(p, bees=replace(p.bees, drone=p.bees.drone + drone, pollen=p.bees.pollen + pollen))
        for p in photos
    ]


def read_camera(folder: Path) -> list[Photo]:
    images = images_in(folder)
    labelled = [(image, label) for image in images if (label := label_of(image, "labels"))]
    photos = in_parallel(lambda pair: _yolo(folder.name, *pair), labelled)
    if not photos:
        for file in sorted(p for p in folder.glob("*") if p.suffix.lower() in (".json", ".xml")):
            photos += _listed(folder.name, file, images)
    return _without_unlabelled_kinds(photos)


def cameras_in(folder: Path) -> list[Path]:
    """The folder is one camera's if it holds `images` or pictures, and else has one per camera."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    members = sorted(folder.iterdir())
    if any(path.name == "images" or path.suffix.lower() in PICTURES for path in members):
        return [folder.resolve()]
    return [path for path in members if path.is_dir()]


def read_photos(folder: Path) -> list[Photo]:
    photos = [photo for camera in cameras_in(folder) for photo in read_camera(camera)]
    if not photos:
        raise InputError(f"{folder} holds no pictures with YOLO, COCO or CVAT labels")
    return photos


def split(photos: list[Photo], name: str) -> Split:
    """`70-20-10` is OpenBeePose's split, and `80-20-fold0` to `80-20-fold4` are Sledevič's."""
    shuffled = [photos[i] for i in np.random.default_rng(PAPER_SEED).permutation(len(photos))]
    if name == "all":
        return Split(photos, [], [])
    if name == "last-quarter":
        # Names follow time, so this keeps frames that look alike on one side.
        ordered, cut = sorted(photos, key=lambda p: natural_order(p.name)), len(photos) * 3 // 4
        return Split(ordered[:cut], [], ordered[cut:])
    if name == "70-20-10":
        first, second = round(0.7 * len(photos)), round(0.9 * len(photos))
        return Split(shuffled[:first], shuffled[first:second], shuffled[second:])
    if fold := re.fullmatch("80-20-fold([0-4])", name):
        held = shuffled[int(fold[1]) :: 5]
        return Split([p for i, p in enumerate(shuffled) if i % 5 != int(fold[1])], held, held)
    text = name.removeprefix("without-")
    held = [photo for photo in photos if text in photo.name]
    if text == name or not 0 < len(held) < len(photos):
        raise InputError(
            "the splits are all, last-quarter, 70-20-10, 80-20-fold0 to 80-20-fold4, and "
            "without-TEXT, where some but not all of the names camera/picture hold TEXT"
        )
    return Split([photo for photo in photos if text not in photo.name], [], held)


def typical_length(photos: Sequence[Photo]) -> float:
    """Of the whole bees: the shorter ones are mostly half hidden."""
    bees = Bees.join([photo.bees for photo in photos])
    lengths = bees.length[bees.score > 0]
    return float(np.percentile(lengths, 60)) if len(lengths) else 50.0
