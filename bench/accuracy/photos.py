"""A breeder's photos against people's clicks. Every other photo, from the first, was tuned on."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from beelens.api import measure_wings
from beelens.core.geometry import Floats, distances, transform
from beelens.wings.anatomy import LAB_DPI, LAB_SPAN
from beelens.wings.indices import RADIAL_BASE_OFFSET, discoidal_shift
from beelens.wings.wing import Wing
from bench.accuracy.common import best, measure, statuses, turned
from training.task import Report

CLICKED = [0, 1, 2, 3, 4, 18]
RESOLUTIONS = (1200, 1000, 900, 800, 700, 600, 300)
# A phone held 10 cm from the sheet, in lab px.
CAMERA_DISTANCE = 9400


@dataclass(frozen=True)
class Photo:
    path: Path
    # [7, 2]: landmarks 1 to 5 and 19, and the base of the radial cell.
    clicks: Floats

    @property
    def cubital(self) -> float:
        return float(
            distances(self.clicks[1], self.clicks[3]) / distances(self.clicks[0], self.clicks[1])
        )

    @property
    def shift(self) -> float:
        return discoidal_shift(*(complex(*self.clicks[place]) for place in (6, 5, 2, 4)))


def _lab_px(clicks: Floats) -> float:
    return LAB_SPAN / float(distances(clicks[4], clicks[5]))


def read(folder: Path, half: str) -> list[Photo]:
    rows = sorted(list(csv.reader((folder / "photos.csv").read_text().splitlines()))[1:])
    photos = [
        Photo(folder / "photos" / row[0], np.array(row[1:], float).reshape(-1, 2)) for row in rows
    ]
    return photos[half == "report" :: 2]


def _figures(photos: Sequence[Photo], wings: Sequence[Wing], clicks: Sequence[Floats]) -> Report:
    """All found wings count, whatever their status. A missing point is an error beyond 8."""
    errors = np.array(
        [
            distances(w.landmarks[CLICKED], c[:6]) * _lab_px(c)
            for w, c in zip(wings, clicks, strict=True)
        ]
    )
    errors = np.nan_to_num(errors, nan=np.inf)
    theirs, ours = (
        np.array([p.cubital for p in photos]),
        np.array([w.indices.cubital_index for w in wings]),
    )
    known = np.isfinite(ours)
    shifts = [
        wing.indices.discoidal_shift - photo.shift
        for photo, wing in zip(photos, wings, strict=True)
    ]
    figures = {
        "median_error": np.median(errors),
        "beyond_8": (errors > 8).mean(),
        "cubital_median_difference": np.nanmedian(np.abs(ours - theirs)),
        "cubital_bias": np.nanmean(ours - theirs),
        "cubital_slope": np.polyfit(theirs[known], ours[known], 1)[0],
        "discoidal_bias": np.nanmean(shifts),
    }
    found = sum(bool(wing.file) for wing in wings)
    return {
        "found": found,
        **statuses(wings),
        **{name: round(float(n), 3) for name, n in figures.items()},
    }


def _reduced(photo: Photo, dpi: int) -> tuple[Image.Image, Floats]:
    with Image.open(photo.path) as picture:
        size = (np.array(picture.size) * _lab_px(photo.clicks) * dpi / LAB_DPI).round().astype(int)
        small = picture.resize(tuple(size.tolist()), Image.Resampling.LANCZOS)
        return small, (photo.clicks + 0.5) * size / picture.size - 0.5


def _tilted(photo: Photo, degrees: float, bearing: float) -> tuple[Image.Image, Floats]:
    """Seen by a camera that leans about an axis at `bearing` radians."""
    with Image.open(photo.path) as picture:
        pixels, size = np.asarray(picture), picture.size
    distance = CAMERA_DISTANCE / _lab_px(photo.clicks)
    rotation = cv2.Rodrigues(np.radians(degrees) * np.array([np.cos(bearing), np.sin(bearing), 0]))[
        0
    ]
    camera = np.array([[distance, 0, size[0] / 2], [0, distance, size[1] / 2], [0, 0, 1]])
    homography = camera @ np.column_stack([rotation[:, :2], (0, 0, 1)]) @ np.linalg.inv(camera)
    seen = cv2.warpPerspective(
        pixels, homography, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return Image.fromarray(seen), cv2.perspectiveTransform(photo.clicks[None], homography)[
        0
    ].astype(float)


def _altered(photos: Sequence[Photo], copies: list[tuple[Image.Image, Floats]]) -> Report:
    found = measure((picture for picture, _ in copies), suffix="jpg")
    return _figures(photos, [best(wings) for wings in found], [clicks for _, clicks in copies])


def _turning(photos: Sequence[Photo], wings: Sequence[Wing]) -> Report:
    rng = np.random.default_rng(0)
    copies = [
        turned(Image.open(photo.path), rng.uniform(0, 2 * np.pi), place % 2 == 1)
        for place, photo in enumerate(photos)
    ]
    again = [best(found) for found in measure(picture for picture, _ in copies)]
    moves = [
        distances(transform(forward, wing.landmarks), other.landmarks) * _lab_px(photo.clicks)
        for photo, wing, (_, forward), other in zip(photos, wings, copies, again, strict=True)
    ]
    return {
        "found": sum(bool(wing.file) for wing in again),
        "mean_move": round(float(np.nanmean(moves)), 3),
    }


def evaluate(folder: Path, half: str) -> Report:
    photos = read(folder, half)
    found = measure_wings([photo.path for photo in photos]).wings
    wings = [best([wing for wing in found if wing.file == photo.path.name]) for photo in photos]
    report: Report = {"photos": len(photos), "wings": len(found)}
    report["as_taken"] = _figures(photos, wings, [photo.clicks for photo in photos])
    report["offset_that_fits_this_half"] = round(
        RADIAL_BASE_OFFSET - report["as_taken"]["discoidal_bias"], 2
    )
    for dpi in RESOLUTIONS:
        report[f"{dpi}_dpi"] = _altered(photos, [_reduced(photo, dpi) for photo in photos])
    for degrees in (10, 20):
        copies = [
            _tilted(photo, degrees, np.pi * place / len(photos))
            for place, photo in enumerate(photos)
        ]
        report[f"tilted_{degrees}"] = _altered(photos, copies)
    return report | {"turned_and_mirrored": _turning(photos, wings)}
