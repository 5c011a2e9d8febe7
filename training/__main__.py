"""Train a network by name: `python -m training NETWORK --data FOLDER --out FOLDER`."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import torch

from beelens.errors import InputError
from training.loop import Run, train
from training.registry import TASKS
from training.wings.data import SPLITS


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("network", choices=TASKS)
    parser.add_argument("--data", type=Path, required=True, help="labelled wings")
    parser.add_argument("--out", type=Path, required=True, help="a run in this folder is resumed")
    parser.add_argument("--split", choices=SPLITS, default="card")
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
        task = TASKS[args.network](args.data, args.split)
        given = {name: getattr(args, name) for name in ("steps", "batch_size", "learning_rate")}
        recipe = replace(task.recipe(), **{k: v for k, v in given.items() if v is not None})
        run = Run(args.network, args.split, args.seed, recipe, args.init and args.init.name)
        options = {"device": args.device, "workers": args.workers, "pretrained": not args.scratch}
        train(task, run, args.out, init=args.init, **options)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
