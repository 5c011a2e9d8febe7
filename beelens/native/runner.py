"""Runs any job on files: discover, process, analyse, outputs."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from beelens.core.errors import InputError
from beelens.core.job import Done, Job, Task, Work
from beelens.core.messages import Message
from beelens.media import identity
from beelens.native import batch, files, local
from beelens.native.results import Folder
from beelens.native.scenes import LocalHost

T = TypeVar("T")
R = TypeVar("R")
# Takes the number of tasks done, in fractions, and of all tasks.
Progress = Callable[[float, int], None]


class Runner:
    def __init__(
        self,
        out: Path,
        cluster: str | None = None,
        again: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.out, self.again, self._cluster, self._progress = (
            out.absolute(),
            again,
            cluster,
            progress,
        )
        self.problems: dict[str, str] = {}
        self.copies: dict[str, str] = {}
        # How many tasks have results, how many of those an earlier run made, and how many of an
        # earlier run's were deleted.
        self.done = self.skipped = self.pruned = 0

    def _batch(
        self, work: Work[T], tasks: Sequence[Task[T]], store: Path, start: float, end: float
    ) -> list[Done[T]]:
        def progress(done: float, total: int) -> None:
            if self._progress:
                self._progress(total * start + done * (end - start), total)

        done, failed = batch.run(
            work, tasks, store, self._cluster, progress, self.again, self.inputs
        )
        self.problems |= {task.path or task.inputs[0].as_posix(): why for task, why in failed}
        return done

    async def identify(self, paths: Sequence[str]) -> dict[str, str]:
        # Of copies, the one without a "(1)" or a folder of backups in its path stays.
        host, keys = LocalHost(), {}
        originals = await identity.originals(host, sorted(paths, key=len))
        self.copies |= {path: originals[path] for path in paths if originals[path] != path}
        for path in (path for path in paths if path not in self.copies):
            try:
                keys[path] = await identity.content_id(host, path)
            except InputError as error:
                self.problems[path] = error.message
        return keys

    def each(self, work: Work[T], tasks: Sequence[Task[T]], folder: str) -> list[Done[T]]:
        if done := self._batch(work, tasks, self.out / folder, self._share, 1):
            self.pruned = batch.prune(self.out / folder, [one.folder for one in done], self.inputs)
        return done

    def run(
        self,
        job: Job[T, R],
        paths: Iterable[Path],
        settings: Iterable[Path | None] = (),
        skip: Path | None = None,
        write: bool = True,
    ) -> R:
        """If the job has no outputs, as when no file can be read, earlier results stay.

        `settings` are the files that its options came from. `skip` is a folder not to search.
        """
        found, self.problems = files.gather(paths, skip, job.choose, job.wanted)
        self.folder = Folder(self.out, job.name, [*map(Path, found), *filter(None, settings)])
        self.store, self.inputs, self._share = self.folder.store, self.folder.inputs, job.share
        tasks = local.run(job.discover(found, self))
        try:
            lock = FileLock(self.store / "lock").acquire(blocking=False)
        except Timeout as error:
            raise InputError(Message("core.folder-in-use", folder=str(self.out))) from error
        with lock:
            done = self._batch(job.process, tasks, self.store / "segments", 0, job.share)
            self.done, self.skipped = len(done), sum(one.skipped for one in done)
            result = job.analyse(done, self)
            if write:
                self.folder.write(job.outputs(result, self))
        return result
