"""A picture's wings at full precision, kept so that a second run need not measure them again."""

import json
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np

from beelens.core.messages import restored, stored
from beelens.core.views import Size
from beelens.wings.wing import Wing

# A wing from a picture has no indices given, and its crop is only of use with the picture open.
_KEPT = [field.name for field in fields(Wing) if field.name not in ("given", "crop")]
_KINDS: dict[str, Any] = {
    "landmarks": np.array,
    "doubts": np.array,
    "picture_size": tuple,
    "reason": restored,
}


def write(size: Size, wings: Iterable[Wing]) -> bytes:
    records = [{name: stored(getattr(wing, name)) for name in _KEPT} for wing in wings]
    return json.dumps([size, records], default=lambda numbers: numbers.tolist()).encode()


def read(data: bytes) -> tuple[Size, list[Wing]]:
    (width, height), records = json.loads(data)
    wings = [Wing(**r | {name: kind(r[name]) for name, kind in _KINDS.items()}) for r in records]
    return (width, height), wings
