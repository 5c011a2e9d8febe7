"""Which files make one recording, and which recordings come from one camera."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from beelens.core.views import Size
from beelens.media.clock import date_in
from beelens.media.folders import PICTURES, natural_order, suffix
from beelens.media.footage import VIDEOS

SUFFIXES = frozenset(PICTURES | VIDEOS)
# Folders that name a day, or that a camera makes on its card.
_NO_CAMERA = re.compile(
    r"dcim|\d{3}[a-z_]\w{4}|(day|tag|jour)[-_ ]?\d+|\d\d[-_.]\d\d([-_.]\d\d(\d\d)?)?"
    r"|frames|images|/",
    re.IGNORECASE,
)
_DATES = re.compile(
    r"(?<!\d)20\d\d[-_. ]?\d\d[-_. ]?\d\d([-_T ]?\d\d[-_.]?\d\d([-_.]?\d\d)?)?(?!\d)"
)
_NAMED_CAMERA = re.compile(
    r"(?<![a-z])cam(era)?[-_ ]?(\d{1,3}(?!\d)|[a-z](?![a-z]))", re.IGNORECASE
)
UNNAMED = "camera"


@dataclass(frozen=True)
class Source:
    """A video, or the pictures of one folder."""

    name: str
    camera: str
    folder: str
    files: Sequence[str]

    @property
    def is_video(self) -> bool:
        return suffix(self.files[0]) in VIDEOS

    def path(self, file: str) -> str:
        return PurePosixPath(self.folder, file).as_posix()


@dataclass(frozen=True)
class Recording(Source):
    """A source that has been looked into. Its pictures are in the order of their frames."""

    frames: int
    size: Size
    # Per frame: seconds since 1970 by the camera's clock. None for a video, or without times.
    stamps: Sequence[float] | None
    # What is wrong with a video's end.
    problem: str = ""

    def file(self, frame: int) -> str:
        return self.files[0 if self.is_video else frame]


def _camera_parts(folder: PurePosixPath, video: str) -> tuple[str, ...]:
    parts = [_DATES.sub("", part).strip("-_. ") if date_in(part) else part for part in folder.parts]
    parts = [part for part in parts if part and not _NO_CAMERA.fullmatch(part)]
    named = _NAMED_CAMERA.search(video)
    if named and parts[-1:] != [named[0]]:
        parts.append(named[0])
    return tuple(parts) or (UNNAMED,)


def _short_names(paths: Iterable[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """Each path's shortest ending that no other shares."""
    names: dict[tuple[str, ...], str] = {}
    waiting, length = set(paths), 0
    while waiting:
        length += 1
        counts = Counter(path[-length:] for path in waiting)
        names |= {p: "/".join(p[-length:]) for p in waiting if counts[p[-length:]] == 1}
        waiting -= names.keys()
    return names


def group(paths: Iterable[str], camera: str | None = None) -> list[Source]:
    """A camera is named after the nearest folder that is not a date, or a video's `cam3`."""
    members: dict[tuple[PurePosixPath, str], list[str]] = {}
    for path in map(PurePosixPath, sorted(set(paths), key=natural_order)):
        video = path.name if suffix(path.name) in VIDEOS else ""
        members.setdefault((path.parent, video), []).append(path.name)
    cameras = _short_names(_camera_parts(*key) for key in members)
    whole = {key: (key[0] / key[1]).parts or ("pictures",) for key in members}
    names = _short_names(whole.values())
    return [
        Source(names[whole[key]], camera or cameras[_camera_parts(*key)], key[0].as_posix(), files)
        for key, files in members.items()
    ]
