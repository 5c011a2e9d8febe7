"""Per-wing limits that breeders select by. They are conventions, so users may give their own."""

import math
from dataclasses import dataclass

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.wings.indices import Indices

Limits = tuple[float, float]


@dataclass(frozen=True)
class Standard:
    name: str
    source: str
    cubital_index: Limits
    discoidal_shift: Limits
    hantel_index: Limits

    def __post_init__(self) -> None:
        for low, high in (self.cubital_index, self.discoidal_shift, self.hantel_index):
            if not -100 <= low < high <= 100:
                raise InputError(Message("wings.bad-limits"))

    def admits(self, wing: Indices) -> bool:
        """A table may lack the Hantel index. Then the other two decide."""
        return (
            self.cubital_index[0] <= wing.cubital_index <= self.cubital_index[1]
            and self.discoidal_shift[0] <= wing.discoidal_shift <= self.discoidal_shift[1]
            and not (
                wing.hantel_index < self.hantel_index[0] or wing.hantel_index > self.hantel_index[1]
            )
        )


def can_judge(wing: Indices) -> bool:
    return not math.isnan(wing.cubital_index + wing.discoidal_shift)


STANDARDS = (
    Standard("carnica", "Kartashov", (2.16, 5.67), (0, 12.39), (0.923, 1.420)),
    Standard("mellifera", "Kartashov", (0.76, 2.16), (-15.31, 0), (0.616, 0.923)),
    Standard("ligustica", "Kartashov", (2.00, 3.29), (0, 4.81), (0.923, 1.206)),
    Standard("caucasia", "Kartashov", (1.73, 2.75), (-2.88, 2.88), (0.704, 1.027)),
    Standard("dark-bee", "German breeders", (1.0, 1.9), (-12, 0), (0.6, 0.923)),
)
