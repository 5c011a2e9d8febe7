"""The outlines of each camera's flowers: a row per corner, or a row per box."""

import math
from collections.abc import Iterable

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.flowers.cameras import Camera, Flower

MAX_BYTES = 5_000_000
# The name of a camera that stands for all.
ANY_CAMERA = ""
HEADER = ("camera", "flower", "x", "y", "interval", "start")


def _corners(row: table.Row) -> list[tuple[float, float]]:
    x, y = row.number("x"), row.number("y")
    width, height = (
        row.number(name[0] if name[0] in row.cells else name) for name in ("width", "height")
    )
    if math.isnan(x + y):
        raise InputError(Message("flowers.no-corner", line=row.line))
    if math.isnan(width + height):
        return [(x, y)]
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _camera(name: str, rows: list[table.Row]) -> Camera:
    outlines: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        if row.text("flower") or row.text("x"):
            corners = _corners(row)
            if len(corners) > 1 and row.text("flower") in outlines:
                raise InputError(Message("flowers.second-box", line=row.line))
            outlines.setdefault(row.text("flower"), []).extend(corners)
    intervals = (row.number("interval") for row in rows)
    return Camera(
        name,
        [Flower(*pair) for pair in outlines.items()],
        next((interval for interval in intervals if not math.isnan(interval)), None),
        next((row.text("start") for row in rows if row.text("start")), None),
    )


def read(data: bytes) -> dict[str, Camera]:
    rows = table.read(data, lambda header: {"flower", "x", "y"} <= set(header))
    if not rows:
        raise InputError(Message("flowers.not-outlines"))
    groups: dict[str, list[table.Row]] = {}
    for row in rows:
        groups.setdefault(row.text("camera"), []).append(row)
    return {name: _camera(name, own) for name, own in groups.items()}


def choose(cameras: dict[str, Camera], name: str, alone: bool) -> Camera:
    """The outlines for a camera. If it is `alone` and the file has one camera, that is it."""
    only = next(iter(cameras.values())) if alone and len(cameras) == 1 else None
    if found := cameras.get(name) or cameras.get(ANY_CAMERA) or only:
        return Camera(name, found.flowers, found.interval, found.start)
    raise InputError(Message("flowers.other-cameras", cameras=", ".join(cameras), name=name))


def write(cameras: Iterable[Camera]) -> bytes:
    rows: list[list[table.Cell]] = []
    for camera in cameras:
        corners: list[tuple[table.Cell, ...]] = [
            (flower.name, *corner) for flower in camera.flowers for corner in flower.outline
        ]
        for corner in corners or [(None, None, None)]:
            rows.append([camera.name, *corner, camera.interval, camera.start])
    return table.write(HEADER, rows)
