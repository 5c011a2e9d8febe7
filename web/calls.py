"""Write the types of the app's calls from the Python signatures: `python -m web.calls`.

A call is any public function in a job's `app` package. `npm run check` runs this first.
"""

import inspect
import json
import math
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    TypedDict,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import numpy as np

from beelens.browser.records import unaliased

JOBS = ("wings", "entrance", "flowers")
TARGET = Path(__file__).parent / "src" / "runtime" / "calls.d.ts"
SIMPLE: dict[object, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    bytes: "Uint8Array<ArrayBuffer>",
    NoneType: "null",
    np.ndarray: "any[]",
    Any: "any",
}


class _Stored(TypedDict):
    """A message, which a class may be given for its text."""

    code: str
    values: dict[str, Any]


def _object(hints: Mapping[str, Any], optional: set[str], given: bool, within: Any = ()) -> str:
    members = (
        f"{name}{'?' * (name in optional)}: {typescript(hint, given, within)}"
        for name, hint in hints.items()
    )
    return f"{{ {'; '.join(members)} }}"


def typescript(hint: Any, given: bool = False, within: tuple[Any, ...] = ()) -> str:
    """In what is `given` to Python, a field with a default may be left out."""
    hint = unaliased(hint)
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in SIMPLE or kind in within:
        return SIMPLE.get(kind, "any")
    if kind is Literal:
        return " | ".join(map(json.dumps, parts))
    if is_typeddict(kind):
        return _object(get_type_hints(kind), kind.__optional_keys__, given, (*within, kind))
    if is_dataclass(kind):
        known, hints, optional = get_type_hints(kind), {}, set()
        for field in fields(kind):
            unknowable = isinstance(field.default, float) and math.isnan(field.default)
            hints[field.name] = float | None if unknowable else known[field.name]
            if given and known[field.name] is str:
                hints[field.name] = str | _Stored
            if given and (field.default is not MISSING or field.default_factory is not MISSING):
                optional.add(field.name)
        return _object(hints, optional, given, (*within, kind))
    inner = [typescript(part, given, within) for part in parts if part is not ...]
    if kind in (Union, UnionType):
        return " | ".join(inner)
    if kind in (dict, Mapping):
        return f"Record<string, {inner[1]}>"
    if kind is tuple and ... not in parts:
        return f"[{', '.join(inner)}]"
    return f"({inner[0]})[]" if kind in (list, Sequence, tuple) else "unknown"


def signature(function: Any) -> str:
    hints, parameters = get_type_hints(function), [*inspect.signature(function).parameters.values()]
    reported = ""
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        if [one.name for one in parameters[:2]] != ["host", "report"]:
            return ""
        [[sent], _], parameters = get_args(hints["report"]), parameters[2:]
        reported = f"; reported: {typescript(sent)}"
    optional = {one.name for one in parameters if one.default is not one.empty}
    given = _object({one.name: hints[one.name] for one in parameters}, optional, given=True)
    return f"{{ given: {given}; result: {typescript(hints['return'])}{reported} }}"


def _lines() -> Iterator[str]:
    for job in JOBS:
        for found in pkgutil.iter_modules(import_module(f"beelens.{job}.app").__path__):
            module = import_module(f"beelens.{job}.app.{found.name}")
            for name, function in inspect.getmembers(module, inspect.isfunction):
                own = function.__module__ == module.__name__ and not name.startswith("_")
                if own and (types := signature(function)):
                    yield f'  "{job}.app.{found.name}.{name}": {types};\n'


if __name__ == "__main__":
    heading = "// Written by web/calls.py.\nexport interface Calls {\n"
    TARGET.write_text(f"{heading}{''.join(_lines())}}}\n", encoding="utf-8")
