"""Measure accuracy on real pictures: `python -m bench.accuracy SET`."""

import argparse
import json
from pathlib import Path

from bench.accuracy import lab, photos, unlabelled
from export.release import write_json
from training.data_folder import MISSING, data_folder


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.accuracy", description=__doc__)
    parser.add_argument("set", choices=["lab", "photos", "scans", "microscope", "other-bees"])
    parser.add_argument(
        "--half", choices=["tune", "report"], default="report", help="of the photos"
    )
    parser.add_argument("--folds", type=Path, nargs="+", default=[], help="for lab: a run per fold")
    parser.add_argument("--json", type=Path)
    args = parser.parse_args()
    data = data_folder() or parser.error(MISSING)
    wings = data / "evaluate" / "wings"
    if args.set == "lab":
        if not args.folds:
            parser.error("lab needs --folds")
        report = lab.evaluate(data / "train" / "wings" / "lab", args.folds)
    elif args.set == "photos":
        report = photos.evaluate(wings, args.half)
    else:
        report = (
            unlabelled.scans(wings) if args.set == "scans" else unlabelled.singles(wings / args.set)
        )
    for name, figures in report.items():
        print(name, json.dumps(figures))
    if args.json:
        write_json(args.json, report)


if __name__ == "__main__":
    main()
