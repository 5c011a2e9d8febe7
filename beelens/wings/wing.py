"""One forewing, and what is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.views import View
from beelens.wings.anatomy import LANDMARKS
from beelens.wings.indices import Indices, classical, indices

Status = Literal["ok", "review", "rejected"]
Origin = Literal["measured", "imported", "table"]
Verdict = Literal["confirmed", "excluded"]


@dataclass(frozen=True, eq=False)
class Wing:
    """`landmarks` [19, 2] are pixels of the picture as displayed, y down, and NaN if missing.

    The centre of the top left pixel is (0, 0). A coordinate file without its picture does not say
    where the top is: then `picture_size` is None, and y counts down from the picture's bottom.
    """

    file: str
    number: int = 1
    landmarks: Floats = field(default_factory=lambda: np.full((LANDMARKS, 2), np.nan))
    colony: str = ""
    status: Status = "ok"
    reason: str = ""
    origin: Origin = "measured"
    # Per landmark. 1 is the level at which a point needs review.
    doubts: Floats = field(default_factory=lambda: np.zeros(LANDMARKS))
    # What the user decided, which overrides the status.
    verdict: Verdict | None = None
    corrected: bool = False
    model: str = ""
    picture_size: tuple[int, int] | None = None
    pixels_per_metre: float | None = None
    # Indices that another program measured, for a wing without landmarks.
    given: Indices | None = None
    # The columns that the user added to `wings.csv`, by heading.
    extra: Mapping[str, str] = field(default_factory=dict)
    # How to show the wing, while its picture is open.
    crop: View | None = None

    @cached_property
    def indices(self) -> Indices:
        """With the discoidal shift on the classical scale that breeders' limits use."""
        return self.given or classical(indices(self.landmarks))

    @property
    def shown_indices(self) -> Indices:
        """A rejected wing's would be meaningless."""
        return Indices() if self.status == "rejected" and not self.used else self.indices

    @property
    def used(self) -> bool:
        """Whether the wing counts toward its colony's numbers."""
        return self.verdict == "confirmed" if self.verdict else self.status == "ok"

    @property
    def urgency(self) -> float:
        """Review shows the highest first: undecided wings by their worst point, then the rest."""
        worst = float(self.doubts.max())
        undecided = {"review": 3, "rejected": 2, "ok": 1}[self.status] * (not self.verdict)
        return undecided + worst / (1 + worst)

    @property
    def complete(self) -> bool:
        return not np.isnan(self.landmarks).any()
