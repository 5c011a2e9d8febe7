"""Tells that two records are of one wing: a table's row, say, and a fresh measurement."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from beelens.core.geometry import Floats
from beelens.wings.formats import y_up
from beelens.wings.wing import Wing

# In spans of the wing's landmarks. Two measurements of a wing are about 0.002 apart, and two wings
# that were laid in one jig differ by 0.01 in shape alone.
SAME_PLACE = 0.007


def fingerprint(wing: Wing) -> tuple[object, ...]:
    """Equal for a wing and its rows in tables that beelens wrote."""
    if wing.given:
        return wing.file.casefold(), wing.number, f"{wing.given.cubital_index:.4f}"
    return tuple(np.nan_to_num(y_up.from_wing(wing)[:, 0], nan=-1).round(2).tolist())


def _gap(points: Floats, other: Wing) -> float:
    """By the median, so that a few corrected landmarks do not make another wing."""
    gaps = np.hypot(*(points - y_up.from_wing(other)).T)
    known = np.isfinite(gaps)
    span = np.hypot(*np.ptp(points[known], axis=0)) if known.any() else 0
    return float(np.median(gaps[known]) / span) if span else np.inf


class Twins:
    def __init__(self, wings: Sequence[Wing], any_name: bool = False) -> None:
        self._any_name = any_name
        self._named: dict[str, list[Wing]] = defaultdict(list)
        self._exact: dict[object, list[Wing]] = defaultdict(list)
        for wing in wings:
            self._named[self._name(wing)].append(wing)
            self._exact[fingerprint(wing)].append(wing)

    def _name(self, wing: Wing) -> str:
        return "" if self._any_name else wing.file.casefold()

    def of(self, wing: Wing) -> Wing | None:
        """The one at its place in a file of its name, or else its very copy in a renamed file."""
        name, copies = self._name(wing), self._exact.get(fingerprint(wing), [])
        if same := [copy for copy in copies if self._name(copy) == name]:
            return next((copy for copy in same if copy.number == wing.number), same[0])
        points = y_up.from_wing(wing)
        gaps = {other: _gap(points, other) for other in self._named.get(name, ())}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        if nearest and gaps[nearest] < SAME_PLACE:
            return nearest
        return copies[0] if len(copies) == 1 else None
