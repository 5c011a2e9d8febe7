"""What the commands that run over many files share."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from beelens.core.job import Job
from beelens.native.results import Folder
from beelens.native.runner import Runner

T = TypeVar("T")
R = TypeVar("R")
LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, out = parser.add_argument, Path("beelens-results")
    add("--out", type=Path, default=out, metavar="DIR", help="default: %(default)s")
    add("--again", action="store_true", help="also redo the files that an earlier run finished")
    add("--cluster", metavar="ADDRESS", help="run on the workers of this Dask scheduler")


@contextmanager
def bar() -> Iterator[Callable[[float, int], None]]:
    """Takes the number of files done, and of all files."""
    shape = "{percentage:3.0f}%|{bar}| {n:.1f}/{total} files [{elapsed}<{remaining}]"
    with tqdm(total=1, bar_format=shape, delay=0.5, disable=None, leave=False) as shown:

        def progress(done: float, total: int) -> None:
            shown.total = total
            shown.update(min(done, total) - shown.n)

        yield progress


def run(
    job: Job[T, R], args: argparse.Namespace, settings: Iterable[Path | None]
) -> tuple[R, Runner]:
    """`settings` are the files that options name."""
    with bar() as progress:
        runner = Runner(args.out, args.cluster, args.again, progress)
        return runner.run(job, args.paths, settings), runner


def show(lines: Sequence[str]) -> None:
    for line in lines[:LISTED]:
        print(line)
    if len(lines) > LISTED:
        print(f"... and {len(lines) - LISTED} more")


def complain(problems: Mapping[str, str]) -> None:
    for path, problem in problems.items():
        print(f"{path}: {problem}.", file=sys.stderr)


def closing_words(folder: Folder, out: Path) -> None:
    for usual, name in folder.renamed.items():
        print(f"{usual} is an input or another job's result, so this run's is {name}.")
    if folder.written:
        print(f"Results are in {out}")
    else:
        print(f"Nothing gave a result, so {out} is left as it was.")


def finish(runner: Runner, out: Path) -> int:
    """Says what became of the files, and gives the exit status."""
    show(
        [f"{copy} is a copy of {first}, and counts once." for copy, first in runner.copies.items()]
    )
    if runner.skipped:
        print(f"Skipped, as an earlier run finished them: {runner.skipped} of {runner.done} files.")
    if runner.pruned:
        print(f"Deleted, as this run did not have them: the results of {runner.pruned} files.")
    closing_words(runner.folder, out)
    complain(runner.problems)
    return 1 if runner.problems else 0
