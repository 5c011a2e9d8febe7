"""Train a release again from its `args.json`, with every run that it started or learned from.

python -m training.reproduce RELEASE --data FOLDER --out FOLDER
"""

import argparse
import sys
from pathlib import Path

import torch

from beelens.core.errors import InputError
from training.loop import as_run, read_run, train
from training.registry import TASKS


def reproduce(release: Path, data: Path, out: Path, device: str) -> None:
    """Each run gets a folder in `out`. The last is `final`."""
    last = read_run(release)
    runs = {name: as_run(arguments) for name, arguments in last.earlier.items()} | {"final": last}
    for name, run in runs.items():
        if unknown := {run.init, run.options.get("teacher")} - {None, *last.earlier}:
            raise InputError(f"{name} needs {unknown.pop()}, whose settings were not recorded")
    for name, run in runs.items():
        options = {k: str(out / v) if k == "teacher" else v for k, v in run.options.items()}
        task = TASKS[run.network](data, run.split, **options)
        train(task, run, out / name, device=device, init=out / run.init if run.init else None)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m training.reproduce", description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="runs in this folder are resumed")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    args = parser.parse_args(argv)
    try:
        reproduce(args.release, args.data, args.out, args.device)
    except (InputError, FileNotFoundError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
