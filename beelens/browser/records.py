"""The core's classes to and from the JSON that the app passes around and stores."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

import numpy as np

from beelens.core.messages import restored

Json = Any


def plain(value: object) -> Json:
    """Dataclasses become objects, arrays lists, and NaN null."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray):
        known = np.isfinite(value)
        return (value if known.all() else np.where(known, value, np.array(None))).tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return value


def unaliased(hint: Any) -> Any:
    """numpy's `NDArray` is a `type` statement from Python 3.12 on."""
    return getattr(hint, "__value__", hint)


@cache
def _hints(owner: Any) -> dict[str, Any]:
    return {name: unaliased(hint) for name, hint in get_type_hints(owner).items()}


def arguments(owner: Callable[..., object], given: Mapping[str, Json]) -> dict[str, Any]:
    """Those of `given` that a function or class takes, each as it is annotated."""
    return {name: typed(hint, given[name]) for name, hint in _hints(owner).items() if name in given}


def typed(hint: Any, value: Json) -> Any:
    """The reverse of `plain`."""
    if not isinstance(value, list | dict):
        return math.nan if value is None and hint is float else value
    if hint is str:
        return restored(value)
    hint = unaliased(hint)
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        [first, *_] = (part for part in parts if part not in (NoneType, str))
        return typed(first, value)
    if kind is np.ndarray:
        return np.array(value, float)
    if is_dataclass(kind) or is_typeddict(kind):
        return hint(**arguments(hint, dict(value)))
    if kind in (dict, Mapping):
        return {key: typed(parts[1], item) for key, item in dict(value).items()}
    if kind is tuple and parts[-1] is not ...:
        return tuple(typed(part, item) for part, item in zip(parts, value, strict=True))
    if kind in (list, Sequence, tuple):
        return (tuple if kind is tuple else list)(typed(parts[0], item) for item in value)
    return value
