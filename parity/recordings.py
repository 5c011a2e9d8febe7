"""One film of two seconds at 20 frames a second, in files that hide that."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

from parity.videos import COUNT, Saving, film

FILM = film()
_TAKE = {"creation_time": "2025-06-01T10:00:00Z"}


def repeated(folder: Path) -> list[Path]:
    return [Saving().save(folder / "a.mp4", (FILM[n // 3] for n in range(3 * COUNT)), 60)]


def slow_motion(folder: Path) -> list[Path]:
    saving = Saving(tags={"com.android.capture.fps": "120.000000"})
    return [saving.save(folder / "a.mp4", (FILM[n // 6] for n in range(6 * COUNT)), 30)]


def _woven(path: Path, flags: str) -> list[Path]:
    """The odd rows show the spot far ahead, as they do a flying bee."""
    odd = (np.arange(len(FILM[0])) % 2 == 1)[:, None, None]
    frames = (np.where(odd, FILM[(n + 9) % COUNT], FILM[n]) for n in range(COUNT))
    return [Saving(options={"flags": flags} if flags else {}).save(path, frames)]


def interlaced(folder: Path) -> list[Path]:
    return _woven(folder / "00001.MTS", "+ildct+ilme")


def interlaced_and_saved_again(folder: Path) -> list[Path]:
    return _woven(folder / "a.mp4", "")


def raw_with_a_rate(folder: Path) -> list[Path]:
    return [Saving().save(folder / "a.h264", FILM)]


def joined_with_cat(folder: Path) -> list[Path]:
    path, cuts = folder / "a.mts", pairwise((0, 17, 29, COUNT))
    path.write_bytes(b"".join(Saving().save(path, FILM[a:b]).read_bytes() for a, b in cuts))
    return [path]


def clips(folder: Path) -> list[Path]:
    names = "2026-06-01 at 12.59.59 PM.mp4", "2026-06-01 at 1.00.00 PM.mp4"
    return [Saving().save(folder / name, FILM[20 * n :][:20]) for n, name in enumerate(names)]


def chapters(folder: Path) -> list[Path]:
    names = "GOPR0042.MP4", "GP010042.MP4", "GP020042.MP4"
    return [Saving(tags=_TAKE).save(folder / a, FILM[15 * n :][:15]) for n, a in enumerate(names)]


CASES: list[Callable[[Path], list[Path]]] = [
    repeated,
    slow_motion,
    interlaced,
    interlaced_and_saved_again,
    raw_with_a_rate,
    joined_with_cat,
    clips,
    chapters,
]
