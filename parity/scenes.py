"""What Python's host makes of a colour picture or a video, for comparing."""

import asyncio
import hashlib
import json
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from beelens.native.scenes import LocalHost
from parity.inside.looking import Watched, watch

T = TypeVar("T")


def finish(work: Coroutine[Any, Any, T]) -> T:
    """On a thread of its own, since Playwright keeps an event loop on the main one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def watched(path: Path, start: float = 0, at: list[float] | None = None) -> Watched:
    return finish(watch(LocalHost(), str(path), start, at or []))


def released(folder: Path, stem: str, graph: bytes) -> Path:
    """Makes `folder` a release of that graph."""
    metadata = {"version": stem, "sha256": hashlib.sha256(graph).hexdigest()}
    (folder / f"{stem}.onnx").write_bytes(graph)
    (folder / f"{stem}.json").write_text(json.dumps(metadata), encoding="utf-8")
    return folder
