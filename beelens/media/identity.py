"""A file is known by its content, whatever its name and wherever it lies."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from beelens.core.errors import InputError

# Files up to this size are hashed whole. Of larger ones, as much is hashed in evenly spaced pieces.
SAMPLED_BYTES, PIECES = 1 << 21, 16
_BLOCK = 1 << 23


class Files(Protocol):
    """A file that cannot be read raises `InputError`."""

    def size(self, path: str) -> int: ...

    async def part(self, path: str, start: int, count: int) -> bytes: ...


async def _digest(host: Files, path: str, starts: Iterable[int], count: int) -> str:
    digest = hashlib.sha256(str(host.size(path)).encode())
    for start in starts:
        digest.update(await host.part(path, start, count))
    return digest.hexdigest()[:32]


async def content_id(host: Files, path: str) -> str:
    """The key to store a file under. It takes no longer for a day of video than for a photo."""
    size, piece = host.size(path), SAMPLED_BYTES // PIECES
    if size <= SAMPLED_BYTES:
        return await _digest(host, path, [0], SAMPLED_BYTES)
    starts = [(size - piece) * number // (PIECES - 1) for number in range(PIECES)]
    return await _digest(host, path, starts, piece)


async def originals(host: Files, paths: Iterable[str]) -> dict[str, str]:
    """For each path, the first that has the same bytes. Only files of equal size are read."""
    first = {path: path for path in paths}
    by_size = defaultdict(list)
    for path in first:
        with suppress(InputError):
            by_size[host.size(path)].append(path)
    for size, equal in by_size.items():
        by_sample = defaultdict(list)
        for path in equal if size and len(equal) > 1 else ():
            with suppress(InputError):
                by_sample[await content_id(host, path)].append(path)
        for alike in by_sample.values():
            seen: dict[str, str] = {}
            for path in alike if len(alike) > 1 else ():
                with suppress(InputError):
                    whole = await _digest(host, path, range(0, size, _BLOCK), _BLOCK)
                    first[path] = seen.setdefault(whole, path)
    return first


async def distinct(host: Files, paths: Iterable[str]) -> list[str]:
    """Without copies. Files that are empty or unreadable stay, for their job to report."""
    return [path for path, first in (await originals(host, paths)).items() if path == first]


async def copies(host: Files, paths: Iterable[str], kept: Iterable[str]) -> dict[str, str]:
    """For each of the paths that was not kept, the kept one that it repeats."""
    known = dict.fromkeys(kept)
    left = [path for path in paths if path not in known]
    firsts = await originals(host, [*known, *left]) if left else {}
    return {path: firsts[path] for path in left if firsts[path] in known}
