"""Which files of a folder a job reads, and in what order."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

PICTURES = {".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".heic", ".heif", ".bmp", ".webp"}
TABLES = {".csv", ".tsv", ".txt", ".tps"}


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def natural_order(path: str) -> list[str]:
    """A sort key that puts `wing2` before `wing10`."""
    return [part.zfill(20) if part.isdigit() else part.lower() for part in re.split(r"(\d+)", path)]


def with_suffix(paths: Iterable[str], suffixes: Collection[str]) -> list[str]:
    """In natural order, without hidden files. `paths` are relative to the folder."""
    visible = (path for path in paths if not re.search(r"(^|/)(\.|__MACOSX/)", path))
    return sorted((path for path in visible if suffix(path) in suffixes), key=natural_order)


def from_folder(paths: Iterable[str]) -> list[str]:
    """A folder's pictures, or its tables if it has none. `paths` are relative to it.

    Tables beside pictures are mostly notes or earlier results, which would count wings twice.
    """
    inside = list(paths)
    return with_suffix(inside, PICTURES) or with_suffix(inside, TABLES)
