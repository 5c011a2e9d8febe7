"""Where a recording came from."""

from dataclasses import dataclass

from beelens.core.views import Size


@dataclass(frozen=True)
class Source:
    file: str
    size: Size
    # Seconds, as the file states them.
    duration: float | None = None
    # When the recording began, in ISO 8601.
    started: str | None = None
    # The pose model's version and hash. Empty for another detector's boxes.
    model: str = ""
    sha256: str = ""
