"""beelens's own `wings.csv`: a row per wing, y down. It can be edited and read back."""

import math
import re
from collections.abc import Iterable
from dataclasses import astuple, fields
from typing import Any, get_args

import numpy as np

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.messages import Message, recognised
from beelens.wings.formats import y_up
from beelens.wings.formats.identifly_csv import COORDINATES
from beelens.wings.indices import RADIAL_BASE_OFFSET, Indices
from beelens.wings.wing import Origin, Status, Verdict, Wing

HEADER = [
    *("file", "colony", "wing", "status", *COORDINATES),
    *("cubital_index", "hantel_index", "discoidal_shift", "precubital_index"),
    *("discoidal_shift_landmark_7", "used", "verdict", "corrected", "reason", "origin", "model"),
    *("picture_width", "picture_height"),
]
# Only where some wing needs them: y up as a table gave it, and the scale that a file stated.
Y_UP, SCALE = [f"{column}_up" for column in COORDINATES[1::2]], "pixels_per_metre"
_KNOWN = {table.normal(column) for column in (*HEADER, *Y_UP, SCALE)}
_NEGATIVE = re.compile(r"-\d{1,6}(\.\d{1,4})?")
NO_PICTURE = Message("wings.no-picture")


def _placed(wing: Wing) -> bool:
    return bool(wing.picture_size) or wing.origin == "table"


def _row(wing: Wing) -> list[table.Cell]:
    placed = _placed(wing)
    points = wing.landmarks if placed else wing.landmarks * (1, np.nan)
    cubital, hantel, precubital, shift = (round(value, 4) for value in astuple(wing.shown_indices))
    row: list[table.Cell] = [wing.file, wing.colony, wing.number, wing.status]
    row += points.round(2 if wing.origin == "measured" else 6).ravel().tolist()
    row += [cubital, hantel, shift, precubital]
    row.append(None if wing.given else round(shift - RADIAL_BASE_OFFSET, 4))
    row += ["yes" if wing.used else "no", wing.verdict, "yes" if wing.corrected else "no"]
    row.append(wing.reason if placed else f"{wing.reason} {NO_PICTURE}".strip())
    row += [wing.origin, wing.model]
    row += wing.picture_size or (None, None)
    return row


def _further(wing: Wing) -> dict[str, table.Cell]:
    cells: dict[str, table.Cell] = {SCALE: wing.pixels_per_metre} if wing.pixels_per_metre else {}
    if not _placed(wing):
        cells |= dict(zip(Y_UP, y_up.from_wing(wing)[:, 1].round(6).tolist(), strict=True))
    # A number that the user typed stays one, though it begins as a formula may.
    return cells | {k: float(v) if _NEGATIVE.fullmatch(v) else v for k, v in wing.extra.items()}


def write(wings: Iterable[Wing]) -> bytes:
    further = {wing: _further(wing) for wing in wings}
    columns = {table.normal(k) or k: k for cells in further.values() for k in cells}
    named = ({table.normal(k) or k: v for k, v in cells.items()} for cells in further.values())
    rows = (
        [*_row(wing), *map(cells.get, columns)] for wing, cells in zip(further, named, strict=True)
    )
    return table.write([*HEADER, *columns.values()], rows)


def _choice(row: table.Row, column: str, choices: Any, default: str | None = None) -> Any:
    text = row.text(column).lower()
    if text and text not in get_args(choices):
        allowed = ", ".join(get_args(choices))
        raise InputError(
            Message(
                "wings.bad-choice", line=row.line, column=column, text=text[:40], allowed=allowed
            )
        )
    return text or default


def _wing(row: table.Row) -> Wing:
    landmarks = np.array([row.number(column) for column in COORDINATES]).reshape(-1, 2)
    if np.isnan(landmarks[:, 1]).all():
        landmarks[:, 1] = [-row.number(table.normal(column)) for column in Y_UP]
    landmarks[np.isnan(landmarks).any(1)] = np.nan
    scale = row.number(table.normal(SCALE))
    number, width, height = map(row.number, ("wing", "picturewidth", "pictureheight"))
    if math.isnan(number):
        raise InputError(Message("wings.no-number", line=row.line))
    written = Indices(*(row.number(field.name.replace("_", "")) for field in fields(Indices)))
    bare = np.isnan(landmarks).all()
    return Wing(
        row.text("file"),
        int(number),
        landmarks,
        colony=row.text("colony"),
        status=_choice(row, "status", Status, "review"),
        reason=recognised(row.text("reason").removesuffix(NO_PICTURE).strip(), "wings"),
        origin="table" if bare else _choice(row, "origin", Origin, "imported"),
        verdict=_choice(row, "verdict", Verdict),
        corrected=row.text("corrected").lower() == "yes",
        model=row.text("model"),
        picture_size=(int(width), int(height)) if width * height > 0 else None,
        pixels_per_metre=scale if scale > 0 else None,
        given=written if bare else None,
        extra=row.others(_KNOWN),
    )


def read(name: str, data: bytes) -> list[Wing] | None:
    """None for any other table."""
    rows = table.read(
        data, lambda header: {"file", "colony", "wing", "status", "x1"} <= set(header)
    )
    return None if rows is None else [_wing(row) for row in rows]
