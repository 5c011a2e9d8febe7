"""CVAT's XML for images: boxes, and skeletons or loose pairs of points from head to stinger."""

import re
from xml.etree import ElementTree

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats, distances
from beelens.core.messages import Message
from beelens.entrance.bees import Bees

# A skeleton's points are taken in their order, unless the first is named as the rear.
_REAR = re.compile("sting|tail|abdomen|rear", re.IGNORECASE)


def _points(element: ElementTree.Element) -> Floats:
    points = [point.split(",") for point in element.attrib["points"].split(";")]
    return np.asarray(np.array(points, dtype=float).reshape(len(points), 2) - 0.5)


def _pair(element: ElementTree.Element) -> Floats:
    """[2, 2]: head and stinger. NaN for a skeleton's point that is marked as outside."""
    if element.tag == "points":
        pair = _points(element)
    else:
        parts = element.findall("points")
        parts = parts[:: -1 if parts and _REAR.search(parts[0].get("label", "")) else 1]
        seen = [_points(p)[0] * (np.nan if p.get("outside") == "1" else 1) for p in parts]
        pair = np.reshape(seen, (-1, 2))
    if len(pair) != 2:
        raise InputError(Message("entrance.not-two-points", count=len(pair)))
    return pair


def _kinds(element: ElementTree.Element) -> list[bool]:
    return [kind in element.get("label", "").lower() for kind in ("drone", "pollen")]


def _bees(image: ElementTree.Element) -> Bees:
    name, rows = image.get("name", ""), []
    for box in image.iterfind("box"):
        left, top, right, bottom = (float(box.attrib[key]) for key in ("xtl", "ytl", "xbr", "ybr"))
        place = [left - 0.5, top - 0.5, right - left, bottom - top]
        if not np.isfinite(place).all() or min(place[2:]) <= 0:
            raise InputError(Message("entrance.empty-box", picture=name))
        rows.append([1, *place, *[np.nan] * 4, *_kinds(box)])
    bees = Bees.from_rows(np.array(rows))
    loose, skeletons = image.findall("points"), image.findall("skeleton")
    if len(loose) > len(bees):
        raise InputError(Message("entrance.more-pairs", picture=name))
    pairs = np.reshape([*map(_pair, loose + skeletons)], (-1, 2, 2))
    if not (np.isfinite(pairs).all(2).any(1)).all():
        raise InputError(Message("entrance.empty-box", picture=name))
    middles = np.nanmean(pairs, 1)
    gaps = distances(middles[:, None], bees.centre)
    # A skeleton is a bee by itself, unless it lies in a box.
    outside = (abs(middles[:, None] - bees.centre) > bees.box[:, 2:] / 2).any(2)
    gaps[len(loose) :][outside[len(loose) :]] = np.inf
    alone = set(range(len(pairs)))
    # The closest matches go first, so that two pairs never share a box.
    while np.isfinite(gaps).any():
        pair, nearest = np.unravel_index(gaps.argmin(), gaps.shape)
        bees.head[nearest], bees.stinger[nearest] = pairs[pair]
        gaps[pair], gaps[:, nearest] = np.inf, np.inf
        alone.remove(int(pair))
    # With one point and no box, she has no size.
    whole = [n for n in sorted(alone) if distances(*pairs[n]) > 0]
    own = Bees.from_ends(pairs[whole]).rows
    own[:, -2:] = np.reshape([_kinds((loose + skeletons)[n]) for n in whole], (-1, 2))
    return Bees.join([bees, Bees.from_rows(own)])


def read(data: bytes) -> dict[str, Bees]:
    """By the picture's name."""
    try:
        root = ElementTree.fromstring(data.lstrip())
        found = {image.attrib["name"]: _bees(image) for image in root.iterfind("image")}
    except ElementTree.ParseError as error:
        raise InputError(Message("core.not-xml", error=str(error))) from error
    except (LookupError, ValueError) as error:
        raise InputError(Message("entrance.not-cvat", error=f"{error!r}")) from error
    if not found:
        raise InputError(Message("entrance.cvat-empty"))
    return found
