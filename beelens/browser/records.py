"""The core's classes to and from the JSON that the app passes around and stores."""

import json
import math
from dataclasses import is_dataclass
from typing import Any

import numpy as np

Json = Any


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
