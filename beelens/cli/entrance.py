"""`beelens entrance`."""

import argparse
from dataclasses import replace
from pathlib import Path

from beelens.api.entrance import count_detections
from beelens.cli import batch
from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.entrance import words
from beelens.entrance.formats import zones_json
from beelens.entrance.native.contract import EACH, Entrance
from beelens.entrance.native.recording import JOB, PICTURE
from beelens.entrance.zones import Layout
from beelens.native import files
from beelens.native.batch import prune
from beelens.native.results import Folder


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
    add("--fps", type=float, metavar="N", help="the frame rate of raw streams or --detections")
    add("--size", nargs=2, type=int, metavar=("W", "H"), help="the picture size of --detections")


def _layout(args: argparse.Namespace) -> Layout:
    layout = Layout()
    if args.zones:
        layout = files.parsed(args.zones, zones_json.MAX_BYTES, zones_json.read)
    if args.entrance:
        x, y, w, h = args.entrance
        corners = [(x, y), (x + w, y), (x + w, y + h), (x, y + h)]
        layout = replace(layout, entrance=zones_json.outline("the entrance", corners, 4))
    return layout


def _detections(args: argparse.Namespace, layout: Layout) -> int:
    if args.paths or args.model or args.annotate or args.cluster:
        raise InputError(Message("entrance.detections-alone"))
    if args.fps is None:
        raise InputError(Message("entrance.needs-fps"))
    with files.blaming(args.detections), batch.bar() as progress:
        recording = count_detections(
            args.detections,
            args.fps,
            layout=layout,
            size=args.size and tuple(args.size),
            progress=lambda share: progress(share, 1),
        )
    folder = Folder(args.out, JOB, filter(None, [args.detections, args.zones]))
    folder.write(recording.outputs())
    prune(args.out / EACH, (), folder.inputs)
    traffic = recording.traffic
    print(f"{traffic.source.file}: {words.counted(len(traffic.tracks), 'track')}.", end=" ")
    print(words.answer(traffic), *words.advice(traffic))
    batch.closing_words(folder, args.out)
    return 0


def run(args: argparse.Namespace) -> int:
    layout = _layout(args)
    if args.detections:
        return _detections(args, layout)
    if not args.paths:
        raise InputError(Message("entrance.needs-path"))
    if args.size:
        raise InputError(Message("entrance.size-option"))
    job = Entrance(layout, args.model, args.annotate, args.fps)
    season, runner = batch.run(job, args, [args.zones])
    lines = [" ".join([f"{name}:", s.answer, *s.notes]) for name, s in season.videos.items()]
    batch.show(lines + [f"{k}: {words.counted(n, 'bee')}" for k, n in season.pictures.items()])
    if len(season.videos) > 1:
        print(f"Each video's {PICTURE} and report.html are in {args.out / EACH}")
    return batch.finish(runner, args.out)
