"""Wings and colonies to and from the JSON that the app stores.

A wing's record is part of the stored format (docs/formats.md). Changing it needs a migration.
"""

import math
from typing import Any

import numpy as np

from beelens.browser.records import Json
from beelens.core.statistics import Spread
from beelens.wings.colony import Colony, Summary
from beelens.wings.indices import Indices
from beelens.wings.wing import Wing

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
