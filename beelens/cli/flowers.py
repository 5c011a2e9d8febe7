"""`beelens flowers`."""

import argparse
from pathlib import Path

from beelens.cli import batch
from beelens.flowers.cameras import HIDDEN_SECONDS, Camera
from beelens.flowers.methods import METHODS, OURS, Method
from beelens.flowers.native.contract import Flowers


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
        default=HIDDEN_SECONDS,
        metavar="SECONDS",
        help="how long a bee may be out of sight in one visit; default: %(default)g",
    )
    add("--bee-size", type=float, metavar="PIXELS", help="a bee's length; default: measured")
    add("--model", type=Path, metavar="DIR", help="another release of the detector")
    add = parser.add_argument_group("the method of Devlin et al. (2025)").add_argument
    add("--method", choices=METHODS, default=OURS, help="default: %(default)s")
    add("--bee", metavar="FILE", help="a tight picture of a bee for SAM 2; default: one is found")
    add("--sam", default=Method.sam, metavar="NAME", help="default: %(default)s")
    add("--dino", default=Method.dino, metavar="NAME", help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    given = Camera("", (), args.interval, args.start, args.hidden)
    method = Method(args.method, args.bee, args.sam, args.dino)
    job = Flowers(given, args.flowers, args.camera, args.bee_size, method, args.model)
    study, runner = batch.run(job, args, [args.flowers])
    batch.show(
        [f"{a.recording.name}: {'. '.join([a.answer, *a.notes])}." for a in study.recordings]
    )
    if any(not analysis.timeline.timed for analysis in study.recordings):
        print("For times, run again with --interval SECONDS --start TIME. It takes only a moment.")
    if study.recordings:
        print(f"To review the visits, drop the folder {args.out / 'review'} on the app.")
    return batch.finish(runner, args.out)
