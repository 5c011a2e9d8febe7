"""YOLO labels: a line per object, `class cx cy w h`, then its keypoints, as shares of the picture.

Keypoints are `x y` or `x y visibility`. Classes are 0 worker, 1 drone and 2 pollen carrier.
"""

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.core.table import decode, parse_number
from beelens.core.views import Size
from beelens.entrance.bees import Bees
from beelens.entrance.ramp import Ramp

DRONE, POLLEN = 1, 2
# Shares beyond this are pixels or percentages. Labelling tools do overshoot the edge a little.
_LARGEST_SHARE = 1.5
# What Ultralytics trains from, beside `images` and `labels`. A mirror swaps no keypoints.
DATA_YAML = b"""train: images
val: images
kpt_shape: [2, 3]
flip_idx: [0, 1]
names: [worker, drone, pollen carrier]
"""


def _read(data: bytes, size: Size, count: int) -> tuple[Floats, Floats, Floats]:
    """Classes [n], boxes [n, 4] and keypoints [n, count, 2] in pixels."""
    rows = []
    for line, text in enumerate(decode(data).splitlines(), 1):
        values = [parse_number(word, line) for word in text.partition("#")[0].split()]
        if not values:
            continue
        if len(values) not in (5, 5 + 2 * count, 5 + 3 * count):
            raise InputError(
                Message(
                    "entrance.yolo-count",
                    line=line,
                    found=len(values),
                    plain=5 + 2 * count,
                    flagged=5 + 3 * count,
                )
            )
        given = np.reshape(values[5:] or [0.0] * 2 * count, (count, -1))
        # Without flags, YOLO marks an absent point by 0 0.
        absent = np.asarray(given[:, 2] == 0 if given.shape[1] == 3 else ~given.any(1))
        row = np.append(np.array(values[:5]), np.where(absent[:, None], np.nan, given[:, :2]))
        if not (row[3:5] > 0).all() or np.isnan(row[:5]).any():
            raise InputError(Message("entrance.yolo-no-box", line=line))
        if (np.abs(row[1:]) > _LARGEST_SHARE).any():
            raise InputError(Message("entrance.yolo-shares", line=line))
        if row[0] not in (0, DRONE, POLLEN):
            raise InputError(Message("entrance.yolo-class", line=line, kind=f"{row[0]:g}"))
        rows.append(row)
    table = np.reshape(rows, (-1, 5 + 2 * count))
    pairs = table[:, 1:].reshape(-1, 2 + count, 2) * size
    boxes = np.column_stack([pairs[:, 0] - pairs[:, 1] / 2 - 0.5, pairs[:, 1]])
    return table[:, 0], boxes, pairs[:, 2:] - 0.5


def _write(kinds: Floats, boxes: Floats, points: Floats, size: Size) -> bytes:
    lines = []
    for kind, box, own in zip(kinds, boxes, (points + 0.5) / size, strict=True):
        low, high = np.clip(np.array([box[:2] + 0.5, box[:2] + box[2:] + 0.5]) / size, 0, 1)
        if (high > low).all():
            words = [f"{kind:.0f}", *(f"{value:.6f}" for value in (*(low + high) / 2, *high - low))]
            words += [f"{x:.6f} {y:.6f} 2" if 0 <= x <= 1 >= y >= 0 else "0 0 0" for x, y in own]
            lines.append(" ".join(words) + "\n")
    return "".join(lines).encode()


def read_bees(data: bytes, size: Size) -> Bees:
    kinds, boxes, points = _read(data, size, 2)
    flags = [(kinds == kind).astype(float) for kind in (DRONE, POLLEN)]
    return Bees(np.ones(len(boxes)), boxes, points[:, 0], points[:, 1], *flags)


def write_bees(bees: Bees, size: Size) -> bytes:
    kinds = np.where(bees.drone > 0.5, DRONE, np.where(bees.pollen > 0.5, POLLEN, 0.0))
    return _write(kinds, bees.box, np.stack([bees.head, bees.stinger], 1), size)


def read_ramp(data: bytes, size: Size) -> Ramp | None:
    """The first two corners are taken for the hive's side, whichever way round they run."""
    corners = _read(data, size, 4)[2]
    if len(corners) > 1 or np.isnan(corners).any():
        raise InputError(Message("entrance.yolo-ramp"))
    return Ramp.clockwise(corners[0]) if len(corners) else None


def write_ramp(ramp: Ramp, size: Size) -> bytes:
    low, high = ramp.corners.min(0), ramp.corners.max(0)
    return _write(np.zeros(1), np.append(low, high - low)[None], ramp.corners[None], size)
