"""COCO keypoint files of bees."""

import json
from typing import Any

import numpy as np

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.table import decode
from beelens.entrance.bees import Bees

_ENDS = (("head",), ("stinger", "tail", "abdomen"))


def _end_indices(category: dict[str, Any]) -> list[int]:
    """Where the head and the stinger stand among the category's keypoints."""
    names = [str(name).lower() for name in category.get("keypoints", [])]
    found = [next((names.index(name) for name in end if name in names), -1) for end in _ENDS]
    if min(found) < 0 and len(names) > 2:
        raise InputError(Message("entrance.coco-keypoints", names=", ".join(names)))
    return found if min(found) >= 0 else [0, 1]


def _row(annotation: dict[str, Any], category: dict[str, Any]) -> list[float]:
    given = np.reshape(annotation.get("keypoints") or np.zeros(6), (-1, 3))
    ends = given[_end_indices(category)] if given.any() else given[:2]
    points = np.where(ends[:, 2:] > 0, ends[:, :2] - 0.5, np.nan)
    x, y, width, height = map(float, annotation["bbox"])
    if not np.isfinite([x, y, width, height]).all() or min(width, height) <= 0:
        raise InputError(Message("entrance.coco-box", box=annotation["bbox"]))
    name = str(category.get("name", "")).lower()
    return [1, x - 0.5, y - 0.5, width, height, *points.ravel(), "drone" in name, "pollen" in name]


def read(data: bytes) -> dict[str, Bees]:
    """By the picture's name."""
    try:
        content = json.loads(decode(data))
        categories = {category["id"]: category for category in content["categories"]}
        rows: dict[Any, list[list[float]]] = {image["id"]: [] for image in content["images"]}
        for annotation in content["annotations"]:
            if not annotation.get("iscrowd"):
                category = categories[annotation["category_id"]]
                rows[annotation["image_id"]].append(_row(annotation, category))
        return {
            str(image["file_name"]): Bees.from_rows(np.array(rows[image["id"]]))
            for image in content["images"]
        }
    except json.JSONDecodeError as error:
        raise InputError(Message("core.not-json", error=str(error))) from error
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise InputError(Message("entrance.not-coco", error=f"{error!r}")) from error
