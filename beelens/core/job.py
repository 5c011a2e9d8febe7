"""The contract that each job fills in, and `beelens.native.runner` runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")
# Takes the share of a task that is done.
Report = Callable[[float], None]
# A file's path inside the results, and its bytes, whole or in pieces.
Output = tuple[str, bytes | Iterable[bytes]]


@dataclass(frozen=True)
class Task(Generic[T]):
    """A picture or a recording. It may be sent to another computer."""

    # Names its folder.
    name: str
    inputs: tuple[Path, ...]
    subject: T
    # All else that its segments depend on, such as the models' hashes.
    settings: str = ""
    # Whether the work can go on in the folder of a run that was stopped, or had fewer inputs.
    resumes: bool = False
    # Tasks of a later wave begin when those of the earlier ones have ended.
    wave: int = 0
    # The path to list if it fails, where that is not its first input.
    path: str = ""


# Fills the task's folder.
Work = Callable[[Task[T], Path, Report], None]


@dataclass(frozen=True)
class Done(Generic[T]):
    task: Task[T]
    folder: Path
    # Whether an earlier run had finished it.
    skipped: bool = False


class Run(Protocol):
    """What the runner lends a job."""

    out: Path
    # Hidden in `out`, for what the job keeps between runs.
    store: Path
    # Whether the user wants nothing of an earlier run used.
    again: bool
    # The user's files inside `out`. They are never changed.
    inputs: set[Path]
    # By path: why a file gave no result, or only a part. And the file that each copy repeats.
    problems: dict[str, str]
    copies: dict[str, str]

    async def identify(self, paths: Sequence[str]) -> dict[str, str]:
        """A key by content for each file that can be read and is no copy. The rest are noted."""

    def each(self, work: Work[T], tasks: Sequence[Task[T]], folder: str) -> list[Done[T]]:
        """A folder of results per task, inside that folder of `out`, which then holds no other."""


class Job(Protocol[T, R]):
    name: str
    # What it reads, in words.
    wanted: str
    # The share of the time that `process` takes.
    share: float

    def choose(self, paths: list[str]) -> list[str]:
        """Which of a folder's files it reads."""

    async def discover(self, paths: list[str], run: Run) -> list[Task[T]]:
        """The same tasks whatever the order of the paths, and however often a file is there."""

    @staticmethod
    def process(task: Task[T], folder: Path, report: Report) -> None:
        """Saves what the models see. Nothing that the user may change their mind about goes in."""

    def analyse(self, done: list[Done[T]], run: Run) -> R:
        """The result, from the saved segments, the settings and the edits."""

    def outputs(self, result: R, run: Run) -> Iterable[Output]:
        """Tables and reports."""
