"""The core's classes to and from the JSON that the app passes around and stores.

A wing's record is part of the stored format (docs/formats.md). Changing it needs a migration.
"""

import json
import math
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from beelens.statistics import Spread
from beelens.wings.colony import Colony, Summary
from beelens.wings.indices import Indices
from beelens.wings.wing import Wing

Json = Any
_AS_THEY_ARE = (
    "file",
    "number",
    "status",
    "reason",
    "origin",
    "verdict",
    "corrected",
    "model",
    "pixels_per_metre",
)


def plain(value: object) -> Json:
    """Dataclasses become objects, arrays lists, and NaN null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray):
        return (
            value
            if np.isfinite(value).all()
            else np.where(np.isfinite(value), value, np.array(None))
        ).tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return plain(vars(value)) if is_dataclass(value) else value


def dumps(value: object) -> str:
    return json.dumps(plain(value))


def _numbers(record: dict[str, Json]) -> dict[str, Any]:
    return {key: math.nan if value is None else value for key, value in record.items()}


def from_wing(wing: Wing) -> dict[str, object]:
    return {name: getattr(wing, name) for name in _AS_THEY_ARE} | {
        "landmarks": wing.landmarks.round(4),
        "doubts": wing.doubts.round(2),
        "picture_size": wing.picture_size,
        "given": wing.given,
    }


def to_wing(record: Json, colony: str = "") -> Wing:
    size = record["picture_size"]
    return Wing(
        **{name: record[name] for name in _AS_THEY_ARE},
        colony=colony,
        landmarks=np.array(record["landmarks"], float),
        doubts=np.array(record["doubts"], float),
        picture_size=size and (size[0], size[1]),
        given=record["given"] and Indices(**_numbers(record["given"])),
    )


def to_colony(record: Json) -> Colony:
    wings = [to_wing(wing, record["name"]) for wing in record["wings"]]
    details = {name: record[name] for name in ("caste", "apiary", "queen", "date", "notes")}
    return Colony(record["name"], wings, **details)


def to_summary(record: Json) -> Summary:
    spreads = {index: Spread(**_numbers(spread)) for index, spread in record["spreads"].items()}
    return Summary(**_numbers(record | {"spreads": spreads}))
