"""The time-lapses among some files: pictures that follow each other, or the clips of a video."""

import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from beelens.core.errors import InputError
from beelens.core.views import Size
from beelens.media.clips import Videos
from beelens.media.folders import PICTURES, natural_order, short_names, suffix
from beelens.media.footage import VIDEOS
from beelens.media.identity import content_id
from beelens.media.recordings import find_recordings
from beelens.media.series import Series, find_series
from beelens.media.sites import site_of

SUFFIXES = frozenset(PICTURES | VIDEOS)


@dataclass(frozen=True)
class Source:
    name: str
    camera: str
    folder: str
    # Within the folder, in the order of their frames.
    files: Sequence[str]
    # Per picture: seconds since 1970 by the camera's clock. None for a video, or without times.
    stamps: Sequence[float] | None = None
    # The frames at which that clock went back.
    jumps: Sequence[int] = ()
    # When a video began, by its container or its name, in ISO 8601.
    started: str | None = None
    # By its first frame, so it stays when the recording grows, moves or is renamed.
    id: str = ""

    @property
    def is_video(self) -> bool:
        return suffix(self.files[0]) in VIDEOS

    def path(self, file: str) -> str:
        return PurePosixPath(self.folder, file).as_posix()

    @property
    def paths(self) -> list[str]:
        return [self.path(file) for file in self.files]

    def only(self, places: Sequence[int]) -> "Source":
        """With those of its files."""
        return replace(
            self,
            files=[self.files[place] for place in places],
            stamps=self.stamps and [self.stamps[place] for place in places],
            jumps=[new for new, place in enumerate(places) if place in self.jumps],
        )


@dataclass(frozen=True, kw_only=True)
class Recording(Source):
    """A source that has been looked into."""

    frames: int
    size: Size
    # What is wrong with a video's end.
    problem: str = ""

    def file(self, frame: int) -> str:
        """A video's frames count on from its first clip."""
        return self.files[0 if self.is_video else frame]


async def discover(
    host: Videos, paths: Iterable[str], camera: str | None = None
) -> tuple[list[Source], dict[str, str]]:
    """Without copies, and with why a video cannot be opened. `camera` names the one of them all."""
    given = set(paths)
    videos = {path for path in given if suffix(path) in VIDEOS}
    # Frames are timed by their number here, so a gap at a cut would shift all later times.
    films, problems = await find_recordings(host, videos, seamless=True)
    starts = {film.paths[0]: film.started for film in films}
    found = [Series(site_of(film.paths[0]), film.paths[0], film.paths) for film in films]
    found += await find_series(host, given - videos)
    names, sites = short_names(one.name for one in found), short_names(one.site for one in found)
    sources = []
    for one in sorted(found, key=lambda one: natural_order(one.name)):
        folder = posixpath.commonpath([posixpath.dirname(path) for path in one.paths])
        files = [path.removeprefix(folder).lstrip("/") for path in one.paths]
        identity = ""
        with suppress(InputError):
            identity = await content_id(host, one.paths[0])
        # Each morning's first picture may be the same black one.
        identity += f" {one.stamps[0]:.0f}" if one.stamps else ""
        named = names[one.name] or "pictures", camera or sites[one.site], folder or "."
        sources.append(Source(*named, files, one.stamps, one.jumps, starts.get(one.name), identity))
    return sources, problems
