"""What a user changed in `wings.csv`, carried over to the wings of a later run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from beelens.wings.twins import Twins
from beelens.wings.wing import Wing

# A spreadsheet may round a landmark to whole pixels.
_ROUNDING = 0.51


def _differs(field: str, a: Wing, b: Wing) -> bool:
    if field == "landmarks":
        return not np.allclose(a.landmarks, b.landmarks, 0, _ROUNDING, equal_nan=True)
    return bool(getattr(a, field) != getattr(b, field))


def _changed(before: Wing, after: Wing) -> list[str]:
    fields = ["colony", "verdict", "status", "extra"]
    fields += ["landmarks"] if before.picture_size == after.picture_size else []
    return [field for field in fields if _differs(field, before, after)]


def _with(wing: Wing, fields: Sequence[str], source: Wing) -> Wing:
    changes: dict[str, Any] = {field: getattr(source, field) for field in fields}
    return replace(wing, **changes) if changes else wing


@dataclass(frozen=True)
class Merged:
    # This run's wings with their edits, in the order given.
    shown: list[Wing]
    # For the next run: every wing as it would be without edits, and those that have any.
    unedited: list[Wing]
    edited: list[Wing]


def merge(
    wings: Sequence[Wing], rows: Sequence[Wing], unedited: Sequence[Wing], stated: bool
) -> Merged:
    """Give `wings` whatever the user's `rows` have that differs from `unedited`.

    The first of two rows for a wing holds. With `stated`, the run's own tables or options may
    have something new to say of a wing, and that goes before an older edit.
    """
    bases, fresh = Twins(unedited), Twins(wings)
    pairs: dict[Wing, tuple[Wing, Wing]] = {}
    absent: dict[Wing, Wing] = {}
    for row in rows:
        wing = fresh.of(row)
        base = bases.of(row) or wing or replace(row, colony="", verdict=None, extra={})
        if wing:
            pairs.setdefault(wing, (base, row))
        else:
            absent.setdefault(base, row)
    absent = {base: row for base, row in absent.items() if _changed(base, row)}
    merged = Merged([], [*absent], [*absent.values()])
    for wing in wings:
        base, row = pairs.get(wing, (wing, wing))
        fields = [
            field
            for field in _changed(base, row)
            if not (stated and _differs(field, wing, base) and _differs(field, wing, row))
        ]
        shown = _with(wing, fields, row)
        merged.shown.append(replace(shown, corrected=True) if "landmarks" in fields else shown)
        merged.unedited.append(_with(wing, fields, base))
        merged.edited.extend([shown] if fields else [])
    return merged
