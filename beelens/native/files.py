"""Finding input files, and writing results whole or not at all."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.media.folders import natural_order

T = TypeVar("T")
# Raised when the same files, models and options would give other results than before.
RESULTS_VERSION = 2


def gather(
    paths: Iterable[Path], skip: Path | None, choose: Callable[[list[str]], list[str]], wanted: str
) -> tuple[list[str], dict[str, str]]:
    """Each file once, by its absolute path, and the folders that gave nothing, with the reason.

    `choose` picks among a folder's files those that `wanted` names. Their order has no effect.
    """
    found: dict[Path, Path] = {}
    problems: dict[str, str] = {}
    for path in sorted(Path(os.path.abspath(p)) for p in paths):  # noqa: PTH100 - links keep their names
        members = [path]
        if path.is_dir():
            skipped = Path(os.path.abspath(skip)) if skip else path  # noqa: PTH100
            inside = [
                file.relative_to(path).as_posix()
                for file in path.rglob("*")
                if file.is_file()
                and (path.is_relative_to(skipped) or not file.is_relative_to(skipped))
            ]
            members = [path / name for name in choose(inside)]
            if not members:
                problems[path.as_posix()] = Message("core.empty-folder", wanted=wanted)
        for member in members:
            found.setdefault(member.resolve(), member)
    return sorted((path.as_posix() for path in found.values()), key=natural_order), problems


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
        raise InputError(Message("core.too-large", megabytes=limit // 10**6))
    return data


def fingerprint(paths: Iterable[Path], settings: str) -> str:
    """Changes with any of the files and with the settings. More files only lengthen it."""
    try:
        stamps = [f"{stat.st_size} {stat.st_mtime_ns}\n" for stat in map(Path.stat, paths)]
    except OSError as error:
        raise InputError(error.strerror) from error
    digest = hashlib.sha256(ascii([RESULTS_VERSION, settings]).encode()).hexdigest()
    return "".join([f"{digest}\n", *stamps])


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A file to write, which becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, data: bytes) -> None:
    with whole(path) as partial:
        partial.write_bytes(data)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """An error in the block says that it is about this file, which an option named."""
    try:
        yield
    except InputError as error:
        raise InputError(Message("core.in-file", path=str(path), cause=error.message)) from error


def parsed(path: Path, limit: int, parse: Callable[[bytes], T]) -> T:
    with blaming(path):
        return parse(read_within(path, limit))
