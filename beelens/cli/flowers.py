"""Find bees' visits to flowers in time-lapse pictures and videos."""

import argparse
from pathlib import Path

from beelens import api
from beelens.cli import batch
from beelens.flowers.methods import METHODS, OURS, Method

LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="videos, or folders of pictures")
    batch.add_arguments(parser)
    add("--flowers", type=Path, metavar="FILE", help="CSV of outlines; default: the whole picture")
    add("--interval", type=float, metavar="SECONDS", help="between frames that have no times")
    add("--start", metavar="TIME", help="of those frames, as 2025-05-01T11:00, or 11:00 each day")
    add("--camera", metavar="NAME", help="take all recordings as this one camera's")
    add(
        "--hidden",
        type=float,
        metavar="SECONDS",
        help="how long a bee may be out of sight in one visit; default: 15",
    )
    add("--bee-size", type=float, metavar="PIXELS", help="a bee's length; default: measured")
    add("--model", type=Path, metavar="DIR", help="another release of the detector")
    add = parser.add_argument_group("the method of Devlin et al. (2025)").add_argument
    add("--method", choices=METHODS, default=OURS, help="default: %(default)s")
    add("--bee", metavar="FILE", help="a tight picture of a bee for SAM 2; default: one is found")
    add("--sam", default=Method.sam, metavar="NAME", help="default: %(default)s")
    add("--dino", default=Method.dino, metavar="NAME", help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    named = (
        "flowers",
        "interval",
        "start",
        "camera",
        "hidden",
        "bee_size",
        "model",
        "cluster",
        "again",
    )
    given = {name: value for name in named if (value := getattr(args, name)) is not None}
    method = Method(args.method, args.bee, args.sam, args.dino)
    with batch.bar() as progress:
        study = api.find_visits(args.paths, args.out, method=method, progress=progress, **given)
    for analysis in study.recordings[:LISTED]:
        print(f"{analysis.recording.name}: {'. '.join([analysis.answer, *analysis.notes])}.")
    if len(study.recordings) > LISTED:
        print(f"... and {len(study.recordings) - LISTED} more, in recordings.csv")
    if any(not analysis.timeline.timed for analysis in study.recordings):
        print("For times, run again with --interval SECONDS --start TIME. It takes only a moment.")
    if study.skipped:
        share = f"{study.skipped} of {len(study.recordings)} recordings"
        print(f"Skipped, as an earlier run finished them: {share}.")
    if study.recordings:
        print(f"Results are in {args.out}. To review them, drop its folder `review` on the app.")
    return batch.finish(study.problems)
