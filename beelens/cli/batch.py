"""What the commands that run over many files share."""

import argparse
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm


def add_arguments(parser: argparse.ArgumentParser, cluster: bool = True) -> None:
    add, out = parser.add_argument, Path("beelens-results")
    add("--out", type=Path, default=out, metavar="DIR", help="default: %(default)s")
    add("--again", action="store_true", help="also redo the files that an earlier run finished")
    if cluster:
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


def finish(problems: Mapping[str, str]) -> int:
    """Lists the files that failed, and gives the exit status."""
    for path, problem in problems.items():
        print(f"{path}: {problem}.", file=sys.stderr)
    return 1 if problems else 0
