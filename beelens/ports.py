"""What the core asks of its host. `beelens.host` and the web app each provide it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from beelens.geometry import Floats
from beelens.views import Region, Size, View

Outputs = dict[str, Floats]
# A3 at 2400 dpi is 1,114 million. Hosts refuse more from the file's header.
MAX_PIXELS = 1_200_000_000


@dataclass(frozen=True)
class Release:
    """What the core needs from a model's metadata."""

    version: str
    # The confidence of a sure point. A model that does not say is taken to give the peak of a
    # heatmap with a deviation of one cell, as Apiala's does.
    full_confidence: float = 1 / math.tau

    @classmethod
    def of(cls, metadata: dict[str, Any]) -> "Release":
        return cls(metadata["version"], metadata.get("full_confidence", cls.full_confidence))


class Picture(Protocol):
    """Grey pixels, as displayed. They stay in the host."""

    size: Size

    def release(self, model: str) -> Release: ...

    async def prepare(self, regions: Sequence[Region]) -> None:
        """Views of these will follow. A host that streams the file cuts them all in one pass."""

    async def run(self, model: str, views: Sequence[View]) -> list[Outputs]:
        """The model's outputs for each view, flattened."""

    async def close(self) -> None: ...


class Host(Protocol):
    """Files are named by paths with forward slashes. A bad file raises `InputError`."""

    # How many pictures to have in hand, to keep every core busy.
    concurrency: int

    async def read(self, path: str, limit: int) -> bytes | None:
        """The file's bytes, or None if there are more than `limit`."""

    async def open(self, path: str) -> Picture: ...
