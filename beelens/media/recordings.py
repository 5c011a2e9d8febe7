"""Which videos make one recording, and the site that it belongs to."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from beelens.core.errors import InputError
from beelens.media import clock
from beelens.media.clips import (
    Clip,
    FilmedVideo,
    Videos,
    check_fps,
    join,
    placed_after,
    probe,
    timed,
)
from beelens.media.folders import natural_order, short_names
from beelens.media.frames import find_faults
from beelens.media.identity import content_id, distinct
from beelens.media.sites import site_names


@dataclass(frozen=True)
class Recording:
    """Clips of one site that follow each other."""

    # The content and the name of its first clip, so they stay when it grows.
    id: str
    name: str
    site: str
    clips: tuple[Clip, ...]

    @property
    def paths(self) -> list[str]:
        return [clip.path for clip in self.clips]

    @property
    def started(self) -> str | None:
        """In ISO 8601."""
        return clock.as_text(self.clips[0].started)


def _camera(clip: Clip) -> str:
    """Its name without the time and the counter. Two cameras may share a folder."""
    if clip.chapter:
        return "GoPro"
    name = clock.without_time(clip.name.rpartition(".")[0])
    return re.sub(r"(?<!\d)\d{3,}(?!\d)|(?<=\*)[-_ ]\d+$", "", name)


def _order(clip: Clip) -> tuple[float, tuple[str, int], list[str]]:
    moment = clock.seconds(clip.started) if clip.started else math.inf
    return moment, clip.chapter or ("", 0), natural_order(clip.path)


def _chains(clips: Sequence[Clip], seamless: bool) -> list[list[Clip]]:
    chains: list[list[Clip]] = []
    for clip in sorted(timed(clips), key=_order):
        for chain in reversed(chains):
            placed = placed_after(chain, clip)
            if placed and (not seamless or placed.start == chain[-1].end):
                chain.append(placed)
                break
        else:
            chains.append([clip])
    return chains


async def find_recordings(
    host: Videos, paths: Iterable[str], fps: float | None = None, seamless: bool = False
) -> tuple[list[Recording], dict[str, str]]:
    """In the order of their paths, and why any file is in none. Copies are left out.

    With `seamless`, a gap or an overlap at a cut begins a new recording.
    """
    check_fps(fps)
    # Of copies, the one that tells its time stays, and else the one without a "(1)" or "copy".
    ranked = sorted(set(paths), key=lambda p: (not clock.time_of(p), len(p), natural_order(p)))
    kept = await distinct(host, ranked)
    sites, problems = site_names(kept), {}
    cameras: dict[tuple[str, str], list[Clip]] = defaultdict(list)
    for path in sorted(kept, key=natural_order):
        try:
            clip = await probe(host, path, fps)
        except InputError as error:
            problems[path] = error.message
        else:
            cameras[sites[path], _camera(clip)].append(clip)
    chains = {
        chain[0].path: chain for clips in cameras.values() for chain in _chains(clips, seamless)
    }
    names = short_names(chains)
    return [
        Recording(await content_id(host, path), names[path], sites[path], tuple(chains[path]))
        for path in sorted(chains, key=natural_order)
    ], problems


async def open_recording(
    host: Videos, paths: Sequence[str], fps: float | None = None
) -> FilmedVideo:
    """A recording's files as one video. `fps` is the rate of a raw stream."""
    video = await join(host, paths, fps)
    return FilmedVideo(video, await find_faults(video))
