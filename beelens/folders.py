"""Which files of a folder a job reads, and in what order."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

PICTURES = {".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".heic", ".heif", ".bmp", ".webp"}


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def natural_order(path: str) -> list[str]:
    """A sort key that puts `wing2` before `wing10`."""
    return [part.zfill(20) if part.isdigit() else part.lower() for part in re.split(r"(\d+)", path)]


def with_suffix(paths: Iterable[str], suffixes: Collection[str]) -> list[str]:
    """In natural order, without hidden files. `paths` are relative to the folder."""
    visible = (path for path in paths if not re.search(r"(^|/)(\.|__MACOSX/)", path))
    return sorted((path for path in visible if suffix(path) in suffixes), key=natural_order)
