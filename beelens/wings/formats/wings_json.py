"""A picture's wings at full precision, kept so that a second run need not measure them again."""

import json
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np

from beelens.wings.wing import Wing

# A wing from a picture has no indices given, and its crop is only of use with the picture open.
_KEPT = [field.name for field in fields(Wing) if field.name not in ("given", "crop")]


def write(wings: Iterable[Wing]) -> bytes:
    records = [{name: getattr(wing, name) for name in _KEPT} for wing in wings]
    return json.dumps(records, default=lambda numbers: numbers.tolist()).encode()


def read(data: bytes) -> list[Wing]:
    kinds: dict[str, Any] = {"landmarks": np.array, "doubts": np.array, "picture_size": tuple}
    return [
        Wing(**record | {name: kind(record[name]) for name, kind in kinds.items()})
        for record in json.loads(data)
    ]
