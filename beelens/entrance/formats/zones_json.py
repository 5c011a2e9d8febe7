"""The entrance, the ramp and further zones, as JSON. A `summary.json` can be read as this too."""

import json
from typing import Any

import numpy as np

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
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
        raise InputError(Message("entrance.zone-points", name=name, points=count))
    if (points == points[0]).all():
        raise InputError(Message("entrance.zone-no-size", name=name))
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
        raise InputError(Message("core.not-json", error=str(error))) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(Message("entrance.zones-malformed")) from error
    if not {"entrance", "ramp", "zones"} & held.keys():
        raise InputError(Message("entrance.zones-empty"))
    names = {name for name, _ in zones}
    if len(zones) > MAX_ZONES or len(names) < len(zones) or "" in names:
        raise InputError(Message("entrance.zones-limit", limit=MAX_ZONES))
    return Layout(
        None if entrance is None else outline("the entrance", entrance, 3),
        None if ramp is None else outline("the ramp", ramp, 4, 4),
        tuple(Zone(name, outline(f"zone “{name}”", points, 2)) for name, points in zones),
    )
