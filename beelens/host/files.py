"""Finding input files, and writing results whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path

from beelens.wings.grouping import from_folder


def gather(paths: Iterable[Path], skip: Path | None) -> tuple[list[str], dict[str, str]]:
    """Each file once, by its absolute path, and the folders that gave nothing, with the reason."""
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
            members = [path / name for name in from_folder(inside)]
            if not members:
                problems[path.as_posix()] = "the folder holds no picture or table"
        for member in members:
            found.setdefault(member.resolve(), member)
    return [path.as_posix() for path in found.values()], problems


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
