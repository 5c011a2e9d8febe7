"""Which pictures make one time-lapse, in what order, and when each was taken."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, pairwise

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.pipeline import in_order
from beelens.media import clock
from beelens.media.exif import Exif, read_exif
from beelens.media.folders import natural_order
from beelens.media.identity import Files, originals
from beelens.media.sites import named_in, site_path

# File headers to ask for at once. Reading one is nearly all waiting.
HEADS_AT_ONCE = 32
# A camera's counter skips what was deleted. Beyond this many, it may be another camera's.
LONGEST_SKIP = 100
# Fewer pictures than this are strays, and no camera of their own.
FEWEST_OF_A_CAMERA = 3
# A folder goes on from another if it begins within so many of their steps.
FOLLOWS_STEPS = 3
_COPY = re.compile(r"( ?\(\d+\)|[-_ ]+(copy|kopie|copie|copia)( ?\(?\d+\)?)?)$", re.IGNORECASE)


@dataclass(frozen=True)
class Series:
    """Pictures of one camera that follow each other."""

    # The path of its site, and of itself: its first folder, and its camera if that has several.
    site: str
    name: str
    paths: Sequence[str]
    # Per picture: seconds since 1970 by the camera's clock. None without times.
    stamps: Sequence[float] | None = None
    # The pictures at which the clock went back. Times go on from those before them.
    jumps: Sequence[int] = ()


@dataclass(frozen=True)
class _Picture:
    path: str
    folder: str
    # Its name without the time and the counter, and that counter.
    pattern: str
    number: int | None
    # What a copy has in common with it, besides its content.
    mark: datetime | str
    device: str
    time: float = np.nan
    jumped: bool = False


def _counter(name: str) -> tuple[str, int | None]:
    """A name with `*` for its time and `#` for its counter, and the counter if it gives the order.

    Beside a time, a short number or one within a word is a camera's: `pi2_20250221_115731`.
    """
    before, timed, after = clock.without_time(name).partition("*")
    after = re.sub(r"^[-_ ]?\d+|(?<![^\W_])\d{3,}", "#", after)
    found = re.fullmatch(r"(.*\D|)(\d{3,12})(\D.*|)", before)
    if timed and found and found[1][-1:].isalpha() and len(found[2]) == 3:
        found = None
    if not (timed or found):
        found = re.fullmatch(r"(.*\D|)(\d{1,12})(\D*)", before)
    before = f"{found[1]}#{found[3]}" if found else before
    return before + timed + after, int(found[2]) if found else None


def _picture(path: str, exif: Exif, named: datetime | None) -> _Picture:
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0]
    plain = _COPY.sub("", stem)
    # Windows numbers the files that it renames as it does copies, so they may have no other.
    counted = plain if re.search(r"\d", plain) else stem
    (pattern, number), mark = _counter(counted), exif.taken or named or plain
    return _Picture(path, folder, pattern + stem[len(counted) :], number, mark, exif.device)


def _filled(times: Sequence[datetime | None]) -> Floats | None:
    """None unless most pictures have a time. The others get theirs from their neighbours."""
    known = {index: clock.seconds(time) for index, time in enumerate(times) if time}
    # A few distinct times for many pictures tell when they were copied, not when they were taken.
    if 2 * len(known) <= len(times) or len(set(known.values())) < len(known) / 10:
        return None
    places, values = list(known), list(known.values())
    step = float(np.median(np.diff(values) / np.diff(places))) if len(places) > 1 else 0
    before, after = step * (places[0] + 1), step * (len(times) - places[-1])
    places, values = [-1, *places, len(times)], [values[0] - before, *values, values[-1] + after]
    return np.asarray(np.interp(np.arange(len(times)), places, values))


async def _folder(host: Files, paths: Sequence[str]) -> list[_Picture]:
    """All take their times from one source: when they were taken, else named, else written."""

    async def each() -> AsyncIterator[str]:
        for path in paths:
            yield path

    async def exif_of(path: str) -> Exif:
        try:
            return await read_exif(host, path)
        except InputError:
            return Exif()

    exifs = [exif async for exif in in_order(exif_of, each(), HEADS_AT_ONCE)]
    named = [clock.time_of(path) for path in paths]
    pictures = list(map(_picture, paths, exifs, named))
    # A damaged file is of the camera that took most of its like.
    devices = Counter((one.pattern, one.device) for one in pictures if one.device)
    usual = dict(pair for pair, _ in reversed(devices.most_common()))
    pictures = [replace(one, device=one.device or usual.get(one.pattern, "")) for one in pictures]
    sources = [exif.taken for exif in exifs], named, [exif.written for exif in exifs]
    filled = list(map(_filled, sources))
    # One time for them all is that of a burst, or of a card's last folder, but not of a copying.
    usable = [t for t in filled if t is not None and np.ptp(t)] + [
        t for t in filled[:2] if t is not None
    ]
    if not usable:
        return pictures
    return [replace(one, time=t) for one, t in zip(pictures, usable[0].tolist(), strict=True)]


async def _without_copies(host: Files, pictures: Sequence[_Picture]) -> list[_Picture]:
    """Like pictures with other times or numbers stay: they show a scene that did not change."""
    sizes, alike = Counter(one.folder for one in pictures), defaultdict(list)
    for one in sorted(pictures, key=lambda one: (-sizes[one.folder], one.folder, len(one.path))):
        alike[one.mark].append(one.path)
    firsts: dict[str, str] = {}
    for paths in alike.values():
        firsts |= await originals(host, paths) if len(paths) > 1 else {paths[0]: paths[0]}
    # Without times a picture's place is its time, so it stays in a folder that is not all copies.
    with_own = {one.folder for one in pictures if firsts[one.path] == one.path}
    return [
        one
        for one in pictures
        if firsts[one.path] == one.path
        or (
            np.isnan(one.time)
            and one.folder in with_own
            and one.folder != posixpath.dirname(firsts[one.path])
        )
    ]


def _step(pictures: Sequence[_Picture]) -> float:
    steps = np.diff([one.time for one in pictures])
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 1


def _counts_on(before: _Picture, after: _Picture) -> bool:
    if before.number is None or after.number is None:
        return False
    # Each card folder, or each day's, may count from 1 again.
    anew = after.number <= 1 and before.folder != after.folder and before.number in (999, 9999)
    return anew or 0 < after.number - before.number <= LONGEST_SKIP


def _steadied(strand: Sequence[_Picture]) -> list[_Picture]:
    """The counter settles the order. Where the clock goes back, time goes on by one step."""
    times, step = [one.time for one in strand], _step(strand)
    steadied, shift = [strand[0]], 0.0
    for at, one in enumerate(strand[1:], 1):
        before, time, after = times[at - 1], times[at], times[min(at + 1, len(times) - 1)]
        # One picture with a wrong time moves no others.
        if before <= after and not before <= time <= after:
            time = times[at] = (before + after) / 2
        last = steadied[-1].time
        if time < before:
            shift = last + step - time
        elif time > max(last, before + FOLLOWS_STEPS * step):
            # After a pause that outlasts the jump, the camera's own clock holds again.
            shift = 0
        steadied.append(replace(one, time=time + shift, jumped=time < before))
    return steadied


def _strands(pictures: Sequence[_Picture]) -> list[list[_Picture]]:
    """Pictures that one camera is known to have taken, each lot in the order of its times."""
    kinds, strands = defaultdict(list), []
    for one in pictures:
        kinds[one.device, one.pattern].append(one)
    for kind in kinds.values():
        # Numbers that go against the clock this often are no counter.
        backward = sum(after.time < before.time for before, after in pairwise(kind))
        if kind[0].number is None or backward > max(1, len(kind) / 5):
            strands.append(kind)
            continue
        cuts = [n for n, pair in enumerate(pairwise(kind), 1) if not _counts_on(*pair)]
        strands += [_steadied(kind[a:b]) for a, b in pairwise([0, *cuts, len(kind)])]
    return [sorted(strand, key=lambda one: one.time) for strand in strands]


def _cameras(pictures: Sequence[_Picture]) -> list[list[_Picture]]:
    """No camera takes two lots at once."""
    strands = sorted(_strands(pictures), key=lambda strand: strand[0].time)
    cameras: list[list[_Picture]] = []
    for strand in (strand for strand in strands if len(strand) >= FEWEST_OF_A_CAMERA):
        first = strand[0]
        free = [c for c in cameras if c[-1].device == first.device and c[-1].time <= first.time]
        if free:
            max(free, key=lambda camera: camera[-1].pattern == first.pattern).extend(strand)
        else:
            cameras.append(strand.copy())
    cameras = cameras or [[]]
    for strand in (strand for strand in strands if len(strand) < FEWEST_OF_A_CAMERA):
        kind = strand[0].device, strand[0].pattern
        alike = (c for c in cameras if c and (c[0].device, c[0].pattern) == kind)
        next(alike, cameras[0]).extend(strand)
    return [sorted(camera, key=lambda one: one.time) for camera in cameras]


def _labels(cameras: Sequence[Sequence[_Picture]]) -> list[str]:
    """What tells them apart: how their files are named, else what they are, else the first file."""
    firsts = [camera[0] for camera in cameras]
    for labels in (
        [""] * len(firsts),
        [re.sub(r"[*#]", "", one.pattern).strip("-_. ") or "camera" for one in firsts],
        [one.device.replace("/", " ") or "camera" for one in firsts],
    ):
        if len(set(labels)) == len(labels):
            return labels
    return [f"camera {number}" for number in range(1, len(firsts) + 1)]


def _spread(stamps: Floats) -> Floats:
    """Pictures that share a whole second are spaced evenly within it."""
    first, stop = np.searchsorted(stamps, stamps), np.searchsorted(stamps, stamps, "right")
    within = (np.arange(len(stamps)) - first) / (stop - first)
    return np.asarray(stamps + within * (stamps % 1 == 0))


def _timed(site: str, label: str, camera: Sequence[_Picture]) -> Iterable[Series]:
    """A new one begins with a new folder after a pause."""
    longest, seen, cuts = FOLLOWS_STEPS * _step(camera), {camera[0].folder}, []
    for at, (before, one) in enumerate(pairwise(camera), 1):
        cuts += [at] * (one.folder not in seen and one.time - before.time > longest)
        seen.add(one.folder)
    for first, stop in pairwise([0, *cuts, len(camera)]):
        own = camera[first:stop]
        stamps = _spread(np.array([one.time for one in own])).round(3).tolist()
        yield Series(
            posixpath.join(site, label).rstrip("/"),
            posixpath.join(own[0].folder, label).rstrip("/"),
            [one.path for one in own],
            stamps if stamps[-1] > stamps[0] else None,
            [at for at, one in enumerate(own) if one.jumped],
        )


def _named(picture: _Picture) -> str:
    """Without a counter, `cam3` may as well be the third picture."""
    return named_in(picture.pattern)


async def find_series(host: Files, paths: Iterable[str]) -> list[Series]:
    """Each picture is in one, unless it is a copy."""
    ordered = sorted(set(paths), key=lambda p: [natural_order(part) for part in posixpath.split(p)])
    pictures = []
    for _, inside in groupby(ordered, posixpath.dirname):
        pictures += await _folder(host, list(inside))
    pictures = await _without_copies(host, pictures)
    # A name like cam3_0001.jpg counts only where a folder has several such.
    names = Counter(folder for folder, _ in {(one.folder, _named(one)) for one in pictures})
    timed, untimed = defaultdict(list), defaultdict(list)
    for one in pictures:
        named = _named(one) if names[one.folder] > 1 else ""
        if np.isnan(one.time):
            untimed[one.folder, named].append(one.path)
        else:
            timed[site_path(one.folder, named), named].append(one)
    found = [
        Series(site_path(folder, named), posixpath.join(folder, named).rstrip("/"), own)
        for (folder, named), own in untimed.items()
    ]
    for (site, named), own in timed.items():
        cameras = _cameras(own)
        for label, camera in zip(_labels(cameras), cameras, strict=True):
            found += [
                replace(one, name=posixpath.join(one.name, named).rstrip("/"))
                for one in _timed(site, label, camera)
            ]
    return sorted(found, key=lambda series: natural_order(series.name))
