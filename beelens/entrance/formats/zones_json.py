"""The entrance, the ramp and further zones, as JSON. A `summary.json` can be read as this too."""

import json
from typing import Any

import numpy as np

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.entrance.zones import Layout, Zone

MAX_BYTES, MAX_CORNERS, MAX_ZONES = 10_000_000, 100, 50


def outline(name: str, value: Any, least: int, most: int = MAX_CORNERS) -> Floats:
    count = f"{least}" if least == most else f"{least} to {most}"
    try:
        points = np.array(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        points = np.empty(0)
    if (
        points.shape[1:] != (2,)
        or not least <= len(points) <= most
        or not (abs(points) < 1e6).all()
    ):
        raise InputError(f"{name} must be {count} points, each [x, y] in pixels")
    if (points == points[0]).all():
        raise InputError(f"the points of {name} are all the same")
    return points


def fields(layout: Layout) -> dict[str, Any]:
    def plain(points: Floats | None) -> Any:
        return None if points is None else points.tolist()

    zones = [{"name": zone.name, "points": plain(zone.points)} for zone in layout.zones]
    return {"entrance": plain(layout.entrance), "ramp": plain(layout.ramp), "zones": zones}


def write(layout: Layout) -> bytes:
    return json.dumps(fields(layout)).encode()


def read(data: bytes) -> Layout:
    try:
        held = json.loads(table.decode(data))
        entrance, ramp = held.get("entrance"), held.get("ramp")
        zones = [(str(zone["name"]), zone["points"]) for zone in held.get("zones") or ()]
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON: {error}") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError("it must be an object whose zones each have a name and points") from error
    if not {"entrance", "ramp", "zones"} & held.keys():
        raise InputError("it has no “entrance”, “ramp” or “zones”")
    names = {name for name, _ in zones}
    if len(zones) > MAX_ZONES or len(names) < len(zones) or "" in names:
        raise InputError(f"there may be {MAX_ZONES} zones, each with a name of its own")
    return Layout(
        None if entrance is None else outline("the entrance", entrance, 3),
        None if ramp is None else outline("the ramp", ramp, 4, 4),
        tuple(Zone(name, outline(f"zone “{name}”", points, 2)) for name, points in zones),
    )
