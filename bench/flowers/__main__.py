"""Measure the flower job: `python -m bench.flowers WHAT`."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from beelens.api import Method
from bench.flowers import app, real, synthetic
from training.data_folder import MISSING, data_folder


def _results(args: argparse.Namespace, scratch: Path) -> Iterable[object]:
    data = data_folder()
    if args.what == "app":
        return [app.run(scratch, data, args.frames, args.small)]
    if not data:
        sys.exit(MISSING)
    if args.what == "synthetic":
        if not args.parts:
            sys.exit("synthetic needs --parts")
        return synthetic.run(data, args.parts, scratch, args.seed)
    if args.what == "aconite":
        return real.run(data, scratch)
    return [real.measure(data, scratch, "as it is", Method(args.what))]


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.flowers", description=__doc__)
    parser.add_argument("what", choices=["aconite", "sam", "beelens-sam", "synthetic", "app"])
    parser.add_argument("--parts", type=Path, help="the folder from training.flowers.cutting")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--frames", type=int, default=3600, help="for the app")
    parser.add_argument("--small", action="store_true", help="for the app: 384x216, not 1080p")
    parser.add_argument("--keep", type=Path, help="a folder to keep the footage and results in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = args.keep or Path(temporary)
        scratch.mkdir(parents=True, exist_ok=True)
        for result in _results(args, scratch):
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
