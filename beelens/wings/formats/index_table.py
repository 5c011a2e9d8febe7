"""A plain table with a row of indices per wing, as CBeeWing's results are saved."""

import math
from dataclasses import astuple

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.wings.indices import Indices
from beelens.wings.wing import Wing

HEADINGS = {
    "cubital_index": ("cubitalindex", "cubital", "ci", "cbi", "kubitalindex"),
    "hantel_index": ("hantelindex", "hantel", "hi", "dumbbellindex"),
    "precubital_index": ("precubitalindex", "precubital", "pci"),
    "discoidal_shift": (
        "discoidalshift",
        "discoidal",
        "ds",
        "dsa",
        "discoidalshiftangle",
        "discoidalverschiebung",
    ),
}
# No bee has a cubital index this high, while Alpatov's percentage is never this low.
PERCENTAGES_FROM = 12


def _first(row: table.Row, columns: tuple[str, ...]) -> str:
    return next((column for column in columns if column in row.cells), "?")


def read(name: str, data: bytes) -> list[Wing] | None:
    """None if the table has no column for the cubital index."""
    rows = table.read(data, lambda header: bool(set(header) & set(HEADINGS["cubital_index"])))
    if rows is None:
        return None
    wings: list[Wing] = []
    for row in rows:
        given = Indices(
            **{index: row.number(_first(row, names)) for index, names in HEADINGS.items()}
        )
        if given.cubital_index <= 0 or given.cubital_index >= PERCENTAGES_FROM:
            raise InputError(
                Message("wings.percentage", line=row.line, index=f"{given.cubital_index:g}")
            )
        if not all(map(math.isnan, astuple(given))):
            colony = row.text(_first(row, table.COLONY_COLUMNS))
            wings.append(Wing(name, len(wings) + 1, colony=colony, origin="table", given=given))
    return wings
