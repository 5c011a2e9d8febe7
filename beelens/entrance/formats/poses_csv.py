"""The entrance's `bees.csv`: a row per bee in a picture or a frame."""

import numpy as np

from beelens.core import table
from beelens.core.geometry import Floats
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Chunk
from beelens.entrance.job import Still

COLUMNS = (
    "file,frame,track,score,x,y,w,h,head_x,head_y,stinger_x,stinger_y,heading,time,filled,pollen"
)
HEADER = table.write(COLUMNS.split(","), [])
_POSE = "%.3f" + ",%.2f" * 8 + ",%.1f"


def _rows(file: str, pattern: str, values: Floats) -> bytes:
    """An hour has millions of rows, so they are formatted in one go."""
    name = table.write([], [[file]]).removeprefix(b"\r\n").removesuffix(b"\r\n")
    text = (pattern * len(values)) % tuple(values.ravel().tolist())
    return text.replace("nan", "").encode().replace(b"@", name)


def _poses(bees: Bees) -> Floats:
    return np.column_stack([bees.score, bees.box, bees.head, bees.stinger, bees.heading])


def of_still(file: str, bees: Bees) -> bytes:
    return _rows(file, f"@,0,,{_POSE},,0,%.2f\r\n", np.column_stack([_poses(bees), bees.pollen]))


def picture(file: str, still: Still) -> bytes:
    """`pictures.csv`: the count, and the ramp's corners. They are empty if no ramp was found."""
    corners = [f"ramp_{axis}{corner}" for corner in range(1, 5) for axis in "xy"]
    ramp = still.ramp.corners.ravel().round(1).tolist() if still.ramp else [None] * 8
    row: list[table.Cell] = [file, *still.size, len(still.bees), *ramp, still.model]
    return table.write(["file", "width", "height", "bees", *corners, "model"], [row])


def of_chunk(file: str, chunk: Chunk) -> bytes:
    frame = chunk.frame
    columns = [chunk.index[frame], chunk.track, _poses(chunk.bees), chunk.time[frame], ~chunk.seen]
    values = np.column_stack([*columns, chunk.bees.pollen])[np.argsort(frame, kind="stable")]
    return _rows(file, f"@,%d,%d,{_POSE},%.3f,%d,%.2f\r\n", values)
