"""Train a network by name: `python -m training NETWORK --data FOLDER --out FOLDER`."""

import argparse
import inspect
import sys
from dataclasses import replace
from pathlib import Path

import torch

from beelens.core.errors import InputError
from training.loop import Run, lineage, train
from training.registry import TASKS


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("network", choices=TASKS)
    parser.add_argument("--data", type=Path, required=True, help="labelled pictures")
    parser.add_argument("--out", type=Path, required=True, help="a run in this folder is resumed")
    parser.add_argument("--split", help="what to hold out: see docs/training.md")
    parser.add_argument("--set", nargs=2, action="append", default=[], metavar=("OPTION", "VALUE"))
    parser.add_argument("--minutes", type=float, help="shorten the schedule to end in this time")
    parser.add_argument("--init", type=Path, help="a release or run to fine-tune")
    parser.add_argument("--scratch", action="store_true", help="no ImageNet weights for the peer")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--batch-size", type=int)
    parser.add_argument("--learning-rate", type=float)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--workers", type=int, default=0, help="processes that make batches")
    args = parser.parse_args(argv)
    try:
        kind, settings = TASKS[args.network], dict(args.set)
        split = args.split or kind.default_split
        if unknown := settings.keys() - list(inspect.signature(kind).parameters)[2:]:
            raise InputError(f"{args.network} has no option {', '.join(unknown)}")
        task = kind(args.data, split, **settings)
        given = {name: getattr(args, name) for name in ("steps", "batch_size", "learning_rate")}
        recipe = replace(task.recipe(), **{k: v for k, v in given.items() if v is not None})
        init = args.init and args.init.name
        earlier = lineage(settings.get("teacher"), args.init)
        if "teacher" in settings:
            settings["teacher"] = Path(settings["teacher"]).name
        run = Run(args.network, split, args.seed, recipe, init, settings, args.minutes, earlier)
        options = {"device": args.device, "workers": args.workers, "pretrained": not args.scratch}
        train(task, run, args.out, init=args.init, **options)
    except (InputError, FileNotFoundError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
