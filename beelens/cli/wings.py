"""`beelens wings`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from beelens.cli import batch
from beelens.wings.colony import Caste
from beelens.wings.job import NO_WING
from beelens.wings.native.contract import Wings
from beelens.wings.native.results import DW_PNG
from beelens.wings.outputs import EXPORTS
from beelens.wings.ranking import Ranking
from beelens.wings.report.page import number
from beelens.wings.standards import STANDARDS, Standard


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="pictures, tables or folders")
    batch.add_arguments(parser)
    add("--colony", metavar="NAME", help="put all wings in this one colony")
    add("--caste", choices=get_args(Caste), default="worker")
    add(
        "--classifier",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="an IdentiFly .dw.xml",
    )
    add("--export", action="append", default=[], choices=[*EXPORTS, DW_PNG])
    add("--model", type=Path, metavar="DIR", help="another landmark release")
    limits = parser.add_mutually_exclusive_group()
    limits.add_argument(
        "--standard",
        choices=[s.name for s in STANDARDS],
        help="default: carnica or mellifera, whichever fits better",
    )
    limits.add_argument(
        "--limits",
        nargs=6,
        type=float,
        metavar="N",
        help="your own lowest and highest cubital index, discoidal shift and Hantel index",
    )


def _lines(ranking: Ranking) -> Iterator[str]:
    for place in ranking.places:
        colony = place.summary
        parts = [f"{colony.used} of {colony.total} wings used"]
        parts.append(f"cubital index {number(colony.spreads['cubital_index'].mean, 2)}")
        parts += [f"{place.share:.0%} within {ranking.standard} limits"] if place.rank else []
        parts += [f"lineage {colony.lineage}"] if colony.lineage else []
        yield f"{colony.name}: {', '.join(parts)}"


def run(args: argparse.Namespace) -> int:
    standard = args.standard
    if args.limits:
        standard = Standard(
            "own", "the user's own", *zip(args.limits[::2], args.limits[1::2], strict=True)
        )
    job = Wings(args.colony, args.caste, args.classifier, args.model, standard, args.export)
    results, runner = batch.run(job, args, args.classifier)
    batch.show(list(_lines(results.ranking(standard))))
    if unused := sum(not wing.used for wing in results.wings):
        print(f"Wings not used: {unused}. The column `reason` in wings.csv says why.")
    batch.complain(dict.fromkeys(results.empty, NO_WING))
    return batch.finish(runner, args.out)
