"""Find the bees in pictures of a hive entrance, and count the traffic in videos."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from beelens import api
from beelens.cli import batch
from beelens.core.errors import InputError

if TYPE_CHECKING:
    from beelens.entrance.zones import Layout

LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="pictures, videos or folders")
    batch.add_arguments(parser)
    add("--annotate", action="store_true", help="also write each video with its tracks drawn")
    add(
        "--entrance",
        nargs=4,
        type=float,
        metavar=("X", "Y", "W", "H"),
        help="the box in which bees vanish into the hive; default: proposed from the tracks",
    )
    add("--zones", type=Path, metavar="FILE", help="JSON with the entrance, ramp and other zones")
    add("--model", type=Path, metavar="DIR", help="another pose or ramp release")
    add("--detections", type=Path, metavar="FILE", help="count these MOT boxes instead of a video")
    add("--fps", type=float, metavar="N", help="the frame rate of --detections")
    add("--size", nargs=2, type=int, metavar=("W", "H"), help="the picture size of --detections")


def _layout(args: argparse.Namespace) -> "Layout":
    # Imported here, so that the other commands start without the entrance's code.
    from beelens.entrance.formats import zones_json  # noqa: PLC0415
    from beelens.native import files  # noqa: PLC0415

    layout = api.Layout()
    if args.zones:
        try:
            layout = zones_json.read(files.read_within(args.zones, zones_json.MAX_BYTES))
        except InputError as error:
            raise InputError(f"{args.zones}: {error}") from error
    if args.entrance:
        x, y, w, h = args.entrance
        corners = [(x, y), (x + w, y), (x + w, y + h), (x, y + h)]
        layout = replace(layout, entrance=zones_json.outline("the entrance", corners, 4))
    return layout


def _detections(args: argparse.Namespace, layout: "Layout") -> int:
    from beelens.entrance import words  # noqa: PLC0415

    if args.paths or args.model or args.annotate or args.cluster:
        raise InputError("--detections goes without PATH, --model, --annotate and --cluster")
    if args.fps is None:
        raise InputError("--detections needs --fps, since MOT files hold no times")
    try:
        with batch.bar() as progress:
            recording = api.count_detections(
                args.detections,
                args.fps,
                layout=layout,
                size=args.size and tuple(args.size),
                progress=lambda share: progress(share, 1),
            )
    except InputError as error:
        raise InputError(f"{args.detections}: {error}") from error
    recording.write(args.out)
    traffic = recording.traffic
    print(f"{traffic.source.file}: {words.counted(len(traffic.tracks), 'track')}.", end=" ")
    print(words.answer(traffic), *words.advice(traffic))
    print(f"Results are in {args.out}")
    return 0


def run(args: argparse.Namespace) -> int:
    layout = _layout(args)
    if args.detections:
        return _detections(args, layout)
    if not args.paths:
        raise InputError("give pictures, videos or folders, or --detections FILE --fps N")
    if args.fps is not None or args.size:
        raise InputError("--fps and --size are for --detections. A video has its own")
    with batch.bar() as progress:
        season = api.survey_entrance(
            args.paths,
            args.out,
            layout=layout,
            model=args.model,
            annotated=args.annotate,
            cluster=args.cluster,
            again=args.again,
            progress=progress,
        )
    lines = [" ".join([f"{name}:", s.answer, *s.notes]) for name, s in season.videos.items()]
    lines += [f"{name}: {n} bee{'s' * (n != 1)}" for name, n in season.pictures.items()]
    for line in lines[:LISTED]:
        print(line)
    if len(lines) > LISTED:
        print(f"... and {len(lines) - LISTED} more files")
    if season.skipped:
        print(f"Skipped, as an earlier run finished them: {season.skipped} of {len(lines)} files.")
    if lines:
        print(f"Results are in {args.out}")
    return batch.finish(season.problems)
