"""CVAT's XML for images: boxes, and loose pairs of points from head to stinger."""

from xml.etree import ElementTree

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats, distances
from beelens.entrance.bees import Bees


def _pair(element: ElementTree.Element) -> Floats:
    points = [point.split(",") for point in element.attrib["points"].split(";")]
    if len(points) != 2:
        raise InputError(f"a bee takes two points, and “{element.attrib['points'][:40]}” is not so")
    return np.asarray(np.array(points, dtype=float).reshape(2, 2) - 0.5)


def _bees(image: ElementTree.Element) -> Bees:
    rows = []
    for box in image.iterfind("box"):
        left, top, right, bottom = (float(box.attrib[key]) for key in ("xtl", "ytl", "xbr", "ybr"))
        label = box.get("label", "").lower()
        place = [left - 0.5, top - 0.5, right - left, bottom - top]
        if not np.isfinite(place).all() or min(place[2:]) <= 0:
            raise InputError(f"{image.get('name')} has a box with no place or no size")
        rows.append([1, *place, *[np.nan] * 4, "drone" in label, "pollen" in label])
    bees = Bees.from_rows(np.array(rows))
    pairs = np.reshape([_pair(element) for element in image.iterfind("points")], (-1, 2, 2))
    if len(pairs) > len(bees):
        raise InputError(f"{image.get('name')} has more pairs of points than boxes")
    # The closest matches go first, so that two pairs never share a box.
    gaps = distances(pairs.mean(1)[:, None], bees.centre)
    for _ in pairs:
        pair, nearest = np.unravel_index(gaps.argmin(), gaps.shape)
        bees.head[nearest], bees.stinger[nearest] = pairs[pair]
        gaps[pair], gaps[:, nearest] = np.inf, np.inf
    return bees


def read(data: bytes) -> dict[str, Bees]:
    """By the picture's name."""
    try:
        root = ElementTree.fromstring(data.lstrip())
        found = {image.attrib["name"]: _bees(image) for image in root.iterfind("image")}
    except ElementTree.ParseError as error:
        raise InputError(f"it is not readable XML: {error}") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"it is not CVAT's XML for images: {error!r}") from error
    if not found:
        raise InputError("it lists no pictures. Export it from CVAT as “CVAT for images”")
    return found
