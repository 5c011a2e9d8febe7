"""Runs tasks, here or on a Dask cluster, and never twice for the same result.

Each task writes into a hidden folder, which gets its final name once it is whole. So a run that is
killed leaves only whole results, and the next run goes on from them.
"""

import errno
import shutil
import threading
from collections.abc import Callable, Collection, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from beelens.core.errors import InputError
from beelens.core.job import Done, Report, Task, Work
from beelens.core.messages import Message
from beelens.core.names import FileNames
from beelens.media.folders import FINISHED, PICTURES, suffix
from beelens.native import files
from beelens.native.local import CORES

T = TypeVar("T")
# A recording keeps several cores busy itself, and holds a few frames for each.
RECORDINGS_AT_ONCE, PICTURES_AT_ONCE = max(2, CORES // 4), CORES + 1
CONNECT_SECONDS = 10
# These are no fault of one input, and end the run.
_CANNOT_WRITE = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS


@dataclass(frozen=True)
class _Order:
    task: Task[Any]
    folder: Path
    # What the folder is made from. It is kept there, in the file `FINISHED`.
    fingerprint: str
    again: bool
    # The user's inputs that lie in the folder.
    kept: list[Path]


class _StoppedError(Exception):
    pass


def _made_from(folder: Path) -> str:
    return (folder / FINISHED).read_text() if (folder / FINISHED).exists() else ""


def _begin(order: _Order, unfinished: Path) -> None:
    def of_use(folder: Path) -> bool:
        earlier = order.task.resumes and not order.again and _made_from(folder)
        return bool(earlier and order.fingerprint.startswith(earlier))

    if not of_use(unfinished):
        shutil.rmtree(unfinished, ignore_errors=True)
        if of_use(order.folder):
            order.folder.rename(unfinished)
    unfinished.mkdir(parents=True, exist_ok=True)
    (unfinished / FINISHED).write_text(order.fingerprint)


def _attempt(work: Work[Any], order: _Order, report: Report = lambda _: None) -> str:
    """The problem, or nothing."""
    folder = order.folder
    unfinished, old = (folder.with_name(f".{folder.name}.{end}") for end in ("part", "old"))
    try:
        if folder.exists() and not (folder / FINISHED).exists():
            raise InputError(Message("core.in-the-way", folder=str(folder)))
        _begin(order, unfinished)
        work(order.task, unfinished, report)
        for path in order.kept:
            shutil.copy2(path, unfinished / path.name)
        if folder.exists():
            shutil.rmtree(old, ignore_errors=True)
            folder.rename(old)
        unfinished.rename(folder)
    except InputError as error:
        return error.message
    except Exception as error:  # One file must not end a season's run.
        if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
            raise OSError(error.errno, error.strerror) from error
        return Message("core.failed", error=f"{type(error).__name__}: {error}")
    finally:
        for left in [old] if order.task.resumes else [old, unfinished]:
            shutil.rmtree(left, ignore_errors=True)
    return ""


def _here(
    work: Work[Any], orders: dict[int, _Order], report: Callable[[int, float], None]
) -> Generator[tuple[int, str]]:
    stop = threading.Event()

    def check(number: int, share: float) -> None:
        if stop.is_set():
            raise _StoppedError
        report(number, share)

    inputs = (order.task.inputs for order in orders.values())
    pictures = all(len(own) == 1 and suffix(own[0].name) in PICTURES for own in inputs)
    pool = ThreadPoolExecutor(PICTURES_AT_ONCE if pictures else RECORDINGS_AT_ONCE)
    try:
        begun = {pool.submit(_attempt, work, o, partial(check, n)): n for n, o in orders.items()}
        for future in as_completed(begun):
            yield begun[future], future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _on_cluster(
    work: Work[Any], orders: dict[int, _Order], address: str
) -> Generator[tuple[int, str]]:
    """Dask gives a lost worker's tasks to another. Workers must see the same files and folders."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise InputError(Message("core.needs-extra", extra="cluster")) from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(Message("core.no-scheduler", address=address)) from error
    with client:
        begun = {
            client.submit(partial(_attempt, work, o), pure=False): n for n, o in orders.items()
        }
        for future in distributed.as_completed(begun, loop=client.loop):
            order = orders[begun[future]]
            try:
                problem = future.result()
            except Exception as error:  # Such as a file that kills every worker that takes it.
                if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
                    raise
                problem = Message("core.failed", error=f"{type(error).__name__}: {error}")
            if not problem and _made_from(order.folder) != order.fingerprint:
                problem = Message("core.not-shared")
            yield begun[future], problem


def run(
    work: Work[T],
    tasks: Sequence[Task[T]],
    store: Path,
    cluster: str | None = None,
    progress: Callable[[float, int], None] = lambda *_: None,
    again: bool = False,
    kept: Collection[Path] = (),
) -> tuple[list[Done[T]], list[tuple[Task[T], str]]]:
    """Each task's folder in `store`, made now or by an earlier run, and why any other failed.

    `progress` is called with the number of tasks done, in fractions, and of all tasks. The files
    in `kept` stay as they are, even inside a folder that is made anew.
    """
    names, root = FileNames(), store.resolve()
    kept = [path for path in kept if path.is_relative_to(root)]
    orders: dict[int, _Order] = {}
    ends: dict[int, Done[T] | str] = {}
    for number, task in enumerate(tasks):
        folder = root / names.new(task.name, "")
        try:
            fingerprint = files.fingerprint(task.inputs, task.settings)
        except InputError as error:
            ends[number] = error.message
            continue
        if not again and _made_from(folder) == fingerprint:
            ends[number] = Done(task, folder, skipped=True)
        else:
            own = [path for path in kept if path.parent == folder]
            orders[number] = _Order(task, folder, fingerprint, again, own)
    shares: dict[int, float] = {}

    def report(number: int, share: float) -> None:
        shares[number] = share
        progress(len(ends) + sum(shares.copy().values()), len(tasks))

    for wave in sorted({order.task.wave for order in orders.values()}):
        due = {number: order for number, order in orders.items() if order.task.wave == wave}
        coming = _on_cluster(work, due, cluster) if cluster else _here(work, due, report)
        with closing(coming):
            for number, problem in coming:
                ends[number] = problem or Done(tasks[number], due[number].folder)
                report(number, 0)
                del shares[number]
    ordered = [(task, ends[number]) for number, task in enumerate(tasks)]
    done = [end for _, end in ordered if isinstance(end, Done)]
    return done, [(task, end) for task, end in ordered if isinstance(end, str)]


def prune(store: Path, wanted: Collection[Path], kept: Collection[Path]) -> int:
    """Deletes the folders of other tasks that hold no file in `kept`, and gives their number."""
    staying = {*wanted, *(path.parent for path in kept)}
    stale = {mark.parent for mark in store.resolve().glob(f"*/{FINISHED}")} - staying
    for folder in stale:
        shutil.rmtree(folder)
    return len(stale)
