"""Users' names as file names that are safe on every system."""

import re

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class FileNames:
    """Hands out each name once, whatever the letter case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, name: str, suffix: str) -> str:
        stem = re.sub(r"[^\w ()+.,-]+", "_", name)[:60].strip(" .-") or "unnamed"
        stem = f"_{stem}" if _RESERVED.match(stem) else stem
        candidate, copy = stem + suffix, 1
        while candidate.casefold() in self._taken:
            copy += 1
            candidate = f"{stem} ({copy}){suffix}"
        self._taken.add(candidate.casefold())
        return candidate
