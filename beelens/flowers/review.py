"""A person's decisions. They hold whatever the outlines, the times or the ranking later become."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

# `found` and `unsure` are the detector's. An unsure visit is listed, and not counted.
Status = Literal["found", "unsure", "confirmed", "added", "not a bee", "no visit"]
COUNTED = ("found", "confirmed", "added")
UNDECIDED = ("found", "unsure")


@dataclass(frozen=True)
class Visit:
    # The frames in which the bee was first and last there.
    first: int
    last: int
    # Where it was, in pixels of the picture as displayed.
    x: float
    y: float
    # Indices into the recording's sightings.
    seen: Sequence[int]
    status: Status = "found"
    species: str = ""
    flower: str = ""
    # From 0 to 1, and its causes.
    doubt: float = 0
    reason: str = ""

    @property
    def frames(self) -> int:
        return self.last - self.first + 1

    @property
    def key(self) -> str:
        """Stays the same when the visit is decided."""
        return f"s{self.seen[0]}" if self.seen else f"f{self.first}-{self.x:.0f}-{self.y:.0f}"


@dataclass(frozen=True)
class Check:
    """A stretch without a visit, that a person looked through."""

    first: int
    missed: bool


@dataclass(frozen=True)
class Review:
    decided: Sequence[Visit] = ()
    checks: Sequence[Check] = ()

    def swapped(self, old: Sequence[Visit], new: Sequence[Visit]) -> "Review":
        gone = {visit.key for visit in (*old, *new)}
        kept = [visit for visit in self.decided if visit.key not in gone]
        return replace(self, decided=[*kept, *(replace(v, doubt=0, reason="") for v in new)])
