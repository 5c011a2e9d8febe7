"""The CSV of IdentiFly and of Oleksa's collection: `file,x1,y1,...,x19,y19`, with y up."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.wings.anatomy import LANDMARKS
from beelens.wings.formats import y_up
from beelens.wings.wing import Wing

COORDINATES = [f"{axis}{n}" for n in range(1, LANDMARKS + 1) for axis in "xy"]


def read(name: str, data: bytes) -> list[Wing] | None:
    """None if the table has no coordinates."""
    rows = table.read(data, lambda header: {"x1", "y1"} <= set(header))
    if rows is None:
        return None
    found = {column for row in rows for column in row.cells if re.fullmatch(r"[xy]\d+", column)}
    if rows and found != set(COORDINATES):
        raise InputError(
            Message("wings.landmark-count", found=f"{len(found) / 2:g}", needed=LANDMARKS)
        )
    seen: Counter[str] = Counter()
    wings = []
    for row in rows:
        if not row.cells.keys() >= found:
            raise InputError(Message("wings.too-few-values", line=row.line))
        file = row.text("file") or row.text("sample") or row.text("") or name
        seen[file] += 1
        points = np.array([row.number(column) for column in COORDINATES]).reshape(-1, 2)
        wings.append(replace(y_up.to_wing(file, seen[file], points), colony=row.text("colony")))
    return wings


def write(wings: Iterable[Wing]) -> bytes:
    rows: list[list[table.Cell]] = [[w.file, *y_up.from_wing(w).ravel().tolist()] for w in wings]
    return table.write(["file", *COORDINATES], rows)
