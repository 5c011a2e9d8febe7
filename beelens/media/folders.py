"""Which files of a folder a job reads, in what order, and under what name."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

PICTURES = {".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".heic", ".heif", ".bmp", ".webp"}
TABLES = {".csv", ".tsv", ".txt", ".tps"}
# In a folder of results that the command line has finished.
FINISHED = ".finished"
# Hidden files, and the thumbnails, bins and snapshots of systems, network disks and cards.
_SYSTEM = re.compile(
    r"(^|/)(\.|~\$|(__MACOSX|@eaDir|@__thumb|@Recycle|@Recently-Snapshot|@Transcode|#recycle"
    r"|#snapshot|\$RECYCLE\.BIN|RECYCLER|System Volume Information|lost\+found|LOST\.DIR"
    r"|FOUND\.\d{3}|Network Trash Folder|Temporary Items|THMBNL|AVF_INFO)/)",
    re.IGNORECASE,
)
_DRAWN = re.compile(r"(^|/)annotated\.jpg$|(^|[-/])annotated( ?\(\d+\))?\.mp4$")
_OWN_TABLES = re.compile(
    r"(^|/)(wings\.(csv|tps)|tracks\.txt|(colonies|identifly|bees|events|minutes|tracks|crossings"
    r"|pictures|visits|hours|unobserved|recordings)\.csv)$"
)


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def natural_order(path: str) -> list[str]:
    """A sort key that puts `wing2` before `wing10`."""
    parts = re.split(r"(\d+)", path)
    return [*(part.zfill(20) if part.isdigit() else part.lower() for part in parts), "", path]


def with_suffix(paths: Iterable[str], suffixes: Collection[str]) -> list[str]:
    """In natural order, without what a system or beelens itself put there.

    `paths` are all the files of a folder, relative to it.
    """
    inside = list(paths)
    results = {path.removesuffix(f"/{FINISHED}") for path in inside if path.endswith(FINISHED)}
    made = tuple(
        path.removesuffix(table) + pictures
        for table, pictures in (("colonies.csv", "dw-png/"), ("summary.json", "entrance.jpg"))
        for path in inside
        if path.rpartition("/")[2] == table
    )
    wanted = (
        path
        for path in inside
        if suffix(path) in suffixes
        and not (_SYSTEM.search(path) or _DRAWN.search(path) or path.startswith(made))
        and path.rpartition("/")[0] not in results
    )
    return sorted(wanted, key=natural_order)


def from_folder(paths: Iterable[str]) -> list[str]:
    """A folder's pictures, or its tables if it has none. `paths` are relative to it.

    Tables beside pictures are mostly notes or earlier results, which would count wings twice. So
    are beelens's own tables beside others. Of a folder of results, `wings.csv` holds it all.
    """
    inside = list(paths)
    if pictures := with_suffix(inside, PICTURES):
        return pictures
    tables = with_suffix(inside, TABLES)
    results = {path.rpartition("/")[0] for path in tables if path.endswith("colonies.csv")}
    results |= {path.rpartition("/")[0] for path in tables if path.endswith("bees.csv")}
    own = {p for p in tables if _OWN_TABLES.search(p) and p.rpartition("/")[0] in results}
    others = [path for path in tables if path not in own]
    return others or [path for path in tables if path.endswith("wings.csv")]


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path's last part, with as much before it as tells it from the others."""
    parts = {path: path.split("/") for path in paths}
    names: dict[str, str] = {}
    for depth in range(1, max(map(len, parts.values()), default=0) + 1):
        endings = {path: "/".join(own[-depth:]) for path, own in parts.items()}
        counts = Counter(endings.values())
        names = {path: ending for path, ending in endings.items() if counts[ending] == 1} | names
    return names
