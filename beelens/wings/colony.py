"""A sample of one colony's wings, and what it says."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.core.statistics import Spread, chi_square_tail
from beelens.wings import shape
from beelens.wings.classifier import UNTYPICAL, Classification, Classifier, References
from beelens.wings.indices import Indices
from beelens.wings.standards import Standard, can_judge
from beelens.wings.wing import Wing

Caste = Literal["worker", "drone", "queen"]
# A reference colony is the mean of about ten wings. The mean of fewer scatters more than they do.
MIN_WINGS_FOR_LINEAGE = 10
# With a usual spread of 0.35, twenty wings give the mean cubital index to within 0.16.
ADVISED_WINGS = 20
# The squared distance along one line that 1% of a lineage's own colonies reach.
CLEARLY_OFF_CENTRE = 6.63
BETWEEN = Message("wings.between")


@dataclass(frozen=True, eq=False)
class Colony:
    name: str
    wings: Sequence[Wing]
    caste: Caste = "worker"
    apiary: str = ""
    queen: str = ""
    date: str = ""
    notes: str = ""

    @cached_property
    def used(self) -> list[Wing]:
        return [wing for wing in self.wings if wing.used]

    def values(self, index: str) -> Floats:
        return np.array([getattr(wing.indices, index) for wing in self.used], float)

    @cached_property
    def shapes(self) -> Floats:
        """[n, 19, 2] of the used wings that have every landmark."""
        complete = [wing.landmarks for wing in self.used if wing.complete]
        return shape.shapes_of(complete) if complete else np.empty((0, 19, 2))

    @cached_property
    def mean_shape(self) -> Floats | None:
        return shape.mean_shape(self.shapes) if len(self.shapes) else None

    def classify(self, classifier: Classifier) -> Classification | None:
        return None if self.mean_shape is None else classifier.classify(self.mean_shape)


def group(wings: Iterable[Wing], caste: Caste = "worker") -> list[Colony]:
    members: dict[str, list[Wing]] = {}
    for wing in wings:
        members.setdefault(wing.colony, []).append(wing)
    return [Colony(name, own, caste) for name, own in members.items()]


def ruttner_edge(step: int) -> float:
    return (30 + step) / (30 - step)


def ruttner_classes(cubital: Floats) -> Counter[int]:
    """How many indices lie from `ruttner_edge(step)` up to the next edge, by step."""
    known = cubital[np.isfinite(cubital)]
    return Counter(np.floor(30 * (known - 1) / (known + 1) + 1e-9).astype(int).tolist())


@dataclass(frozen=True)
class Summary:
    """A colony's numbers. `lineage` and `subspecies` are empty where `notes` say why."""

    name: str
    caste: Caste
    total: int
    used: int
    waiting: int
    spreads: dict[str, Spread]
    # How many wings have the indices that a standard needs, and how many meet each, by name.
    judged: int
    within: dict[str, int]
    lineage: str
    between_c_and_m: bool
    typicality: float
    subspecies: str
    notes: list[str]


def lies_between(lineage: Classification) -> bool:
    """Whether a cross of C and M, common in Europe, explains the shape better than any lineage.

    The middle of that cross is nearer to A than to either parent, so it would be called African.
    """
    off_line = lineage.distance_from_line("C", "M")
    gain = lineage.distances[lineage.nearest] - off_line
    return (
        gain > (CLEARLY_OFF_CENTRE if lineage.nearest in ("C", "M") else 0)
        and chi_square_tail(off_line, len(lineage.scores) - 1) >= UNTYPICAL
        and lineage.departure <= lineage.classifier.max_departure
    )


def _lineage_obstacle(colony: Colony, lineage: Classification | None) -> str:
    if colony.caste != "worker":
        return Message("wings.not-workers", caste=colony.caste)
    if len(colony.shapes) < MIN_WINGS_FOR_LINEAGE:
        return Message(
            "wings.few-for-lineage", needed=MIN_WINGS_FOR_LINEAGE, had=len(colony.shapes)
        )
    if lineage and lies_between(lineage):
        return BETWEEN
    if lineage and not lineage.resembles:
        return Message("wings.no-lineage")
    return ""


def summarise(colony: Colony, standards: Sequence[Standard], references: References) -> Summary:
    lineage, subspecies = map(colony.classify, (references.lineage, references.subspecies))
    obstacle = _lineage_obstacle(colony, lineage)
    notes = [obstacle] if obstacle else []
    if lineage and not obstacle and lineage.nearest == "A":
        notes.append(Message("wings.like-a"))
    if len(colony.used) < ADVISED_WINGS:
        notes.append(Message("wings.few-for-decision", needed=ADVISED_WINGS))
    if other := sum(wing.origin == "table" for wing in colony.used):
        notes.append(Message("wings.other-method", count=other))
    judged = [w.indices for w in colony.used if can_judge(w.indices) and colony.caste == "worker"]
    return Summary(
        name=colony.name,
        caste=colony.caste,
        total=len(colony.wings),
        used=len(colony.used),
        waiting=sum(wing.status == "review" and not wing.verdict for wing in colony.wings),
        spreads={field.name: Spread.of(colony.values(field.name)) for field in fields(Indices)},
        judged=len(judged),
        within={standard.name: sum(map(standard.admits, judged)) for standard in standards},
        lineage=lineage.nearest if lineage and not obstacle else "",
        between_c_and_m=obstacle == BETWEEN,
        typicality=lineage.typicality if lineage and not obstacle else math.nan,
        subspecies=subspecies.nearest if subspecies and not obstacle else "",
        notes=notes,
    )
