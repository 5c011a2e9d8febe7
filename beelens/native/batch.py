"""Runs a job over many files, here or on a Dask cluster, and never twice for the same result.

Each task writes into a hidden folder, which gets its final name once it is whole. So a run that is
killed leaves only whole results, and the next run goes on from them.
"""

import shutil
import threading
import uuid
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

from beelens.core.errors import InputError
from beelens.core.names import FileNames
from beelens.native import files
from beelens.native.local import CORES

# In a finished folder: the fingerprint of what it was made from.
MARK = ".finished"
# One task keeps several cores busy itself, and holds a few frames for each.
AT_ONCE = max(2, CORES // 4)
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Task:
    # Names its folder.
    name: str
    inputs: tuple[Path, ...]
    # Whatever else the result depends on: the model's hash, and the options.
    settings: str = ""


@dataclass(frozen=True)
class Outcome:
    task: Task
    # Holds the results. None if there is a problem instead.
    folder: Path | None
    problem: str = ""
    # Whether an earlier run had finished it.
    skipped: bool = False


# Writes a task's results into a folder, and may report the share that is done.
Work = Callable[[Task, Path, Callable[[float], None]], None]
_Job = tuple[Task, Path, str]


class _StoppedError(Exception):
    pass


def _attempt(work: Work, job: _Job, report: Callable[[float], None] = lambda _: None) -> str:
    """The problem, or nothing."""
    task, folder, fingerprint = job
    unfinished, old = (folder.with_name(f".{folder.name}.{uuid.uuid4().hex}.part") for _ in "ab")
    try:
        if folder.exists() and not (folder / MARK).exists():
            raise InputError(f"{folder} is in the way of its results. Move it")
        unfinished.mkdir(parents=True)
        work(task, unfinished, report)
        (unfinished / MARK).write_text(fingerprint)
        if folder.exists():
            folder.rename(old)
        unfinished.rename(folder)
    except InputError as error:
        return str(error)
    except Exception as error:  # One file must not end a season's run.
        return f"it failed with {type(error).__name__}: {error}"
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
    return ""


def _here(
    work: Work, jobs: dict[int, _Job], report: Callable[[int, float], None]
) -> Generator[tuple[int, str]]:
    stop = threading.Event()

    def check(number: int, share: float) -> None:
        if stop.is_set():
            raise _StoppedError
        report(number, share)

    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        begun = {pool.submit(_attempt, work, job, partial(check, n)): n for n, job in jobs.items()}
        for future in as_completed(begun):
            yield begun[future], future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _on_cluster(work: Work, jobs: dict[int, _Job], address: str) -> Generator[tuple[int, str]]:
    """Dask gives a lost worker's tasks to another. Workers must see the same files and folders."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise InputError("a cluster needs Dask: pip install '.[cluster]' in a clone") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    with client:
        begun = {client.submit(partial(_attempt, work, j), pure=False): n for n, j in jobs.items()}
        for future in distributed.as_completed(begun, loop=client.loop):
            try:
                problem = future.result()
            except Exception as error:  # Such as a file that kills every worker that takes it.
                problem = f"it failed on the cluster with {type(error).__name__}: {error}"
            if not problem and not _is_finished(*jobs[begun[future]][1:]):
                problem = "its results did not arrive. The workers must share the output folder"
            yield begun[future], problem


def _is_finished(folder: Path, fingerprint: str) -> bool:
    return (folder / MARK).exists() and (folder / MARK).read_text() == fingerprint


def run(
    work: Work,
    tasks: Sequence[Task],
    store: Path,
    cluster: str | None = None,
    progress: Callable[[float, int], None] | None = None,
    again: bool = False,
) -> list[Outcome]:
    """Each task's folder in `store`, made now or by an earlier run from the same things.

    `progress` is called with the number of tasks done, in fractions, and of all tasks.
    """
    names, jobs, outcomes = FileNames(), {}, {}
    store.mkdir(parents=True, exist_ok=True)
    for number, task in enumerate(tasks):
        folder = store.absolute() / names.new(task.name, "")
        try:
            fingerprint = files.fingerprint(task.inputs, task.settings)
        except InputError as error:
            outcomes[number] = Outcome(task, None, str(error))
            continue
        if not again and _is_finished(folder, fingerprint):
            outcomes[number] = Outcome(task, folder, skipped=True)
        else:
            jobs[number] = task, folder, fingerprint
    shares: dict[int, float] = {}

    def report(number: int, share: float) -> None:
        shares[number] = share
        if progress:
            progress(len(outcomes) + sum(shares.copy().values()), len(tasks))

    ends = _on_cluster(work, jobs, cluster) if cluster and jobs else _here(work, jobs, report)
    with closing(ends):
        for number, problem in ends:
            task, folder, _ = jobs[number]
            outcomes[number] = Outcome(task, None if problem else folder, problem)
            report(number, 0)
            del shares[number]
    # What a killed run or worker left.
    ours = {folder.name for _, folder, _ in jobs.values()}
    for left in store.glob(".*.part"):
        if left.name[1:].rsplit(".", 2)[0] in ours:
            shutil.rmtree(left, ignore_errors=True)
    return [outcomes[number] for number in range(len(tasks))]
