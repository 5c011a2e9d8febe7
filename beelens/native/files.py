"""Finding input files, and writing results whole or not at all."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from beelens.core.errors import InputError
from beelens.media.folders import from_folder, with_suffix

# Raised when the same files, models and options would give other results than before.
RESULTS_VERSION = 1


def gather(
    paths: Iterable[Path],
    skip: Path | None,
    suffixes: Collection[str] | None = None,
    wanted: str = "picture or table",
) -> tuple[list[str], dict[str, str]]:
    """Each file once, by its absolute path, and the folders that gave nothing, with the reason.

    A folder gives its files with those `suffixes`, which `wanted` names, or else the wing job's.
    """
    found: dict[Path, Path] = {}
    problems = {}
    for path in (Path(os.path.abspath(path)) for path in paths):  # noqa: PTH100 - links keep their names
        members = [path]
        if path.is_dir():
            skipped = Path(os.path.abspath(skip)) if skip else path  # noqa: PTH100
            inside = [
                file.relative_to(path).as_posix()
                for file in path.rglob("*")
                if file.is_file()
                and (path.is_relative_to(skipped) or not file.is_relative_to(skipped))
            ]
            chosen = from_folder(inside) if suffixes is None else with_suffix(inside, suffixes)
            members = [path / name for name in chosen]
            if not members:
                problems[path.as_posix()] = f"the folder holds no {wanted}"
        for member in members:
            found.setdefault(member.resolve(), member)
    return [path.as_posix() for path in found.values()], problems


def size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError as error:
        raise InputError(error.strerror) from error


def part(path: Path, start: int, count: int) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(start)
            return file.read(count)
    except OSError as error:
        raise InputError(error.strerror) from error


def read(path: Path, limit: int) -> bytes | None:
    """The file's bytes, or None if there are more than `limit`."""
    try:
        return path.read_bytes() if path.stat().st_size <= limit else None
    except OSError as error:
        raise InputError(error.strerror) from error


def read_within(path: Path, limit: int) -> bytes:
    if (data := read(path, limit)) is None:
        raise InputError(f"it is larger than the limit of {limit // 10**6} MB")
    return data


def fingerprint(paths: Iterable[Path], settings: str) -> str:
    """Changes with any of the files and with the settings."""
    try:
        stamps = [(str(p), (stat := p.stat()).st_size, stat.st_mtime_ns) for p in paths]
    except OSError as error:
        raise InputError(error.strerror) from error
    return hashlib.sha256(ascii([RESULTS_VERSION, stamps, settings]).encode()).hexdigest()


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A file to write, which becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, data: bytes) -> None:
    with whole(path) as partial:
        partial.write_bytes(data)
