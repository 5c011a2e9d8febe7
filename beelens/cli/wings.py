"""Measure the wings in scans and photos, and report on each colony."""

import argparse
from pathlib import Path
from typing import get_args

from beelens.api.wings import Results, measure_wings
from beelens.cli import batch
from beelens.wings import exports
from beelens.wings.colony import Caste
from beelens.wings.job import NO_WING
from beelens.wings.ranking import Ranking
from beelens.wings.report.page import number
from beelens.wings.standards import STANDARDS, Standard

COLONIES_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="pictures, tables or folders")
    batch.add_arguments(parser, cluster=False)
    add("--colony", metavar="NAME", help="put all wings in this one colony")
    add("--caste", choices=get_args(Caste), default="worker")
    add("--classifier", action="append", default=[], metavar="FILE", help="an IdentiFly .dw.xml")
    add("--export", action="append", default=[], choices=[*exports.TABLES, "dw-png"])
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


def _summarise(results: Results, ranking: Ranking, out: Path) -> None:
    for place in ranking.places[:COLONIES_LISTED]:
        colony = place.summary
        parts = [f"{colony.used} of {colony.total} wings used"]
        parts.append(f"cubital index {number(colony.spreads['cubital_index'].mean, 2)}")
        parts += [f"{place.share:.0%} within {ranking.standard} limits"] if place.rank else []
        parts += [f"lineage {colony.lineage}"] if colony.lineage else []
        print(f"{colony.name}: {', '.join(parts)}")
    if len(ranking.places) > COLONIES_LISTED:
        print(f"... and {len(ranking.places) - COLONIES_LISTED} more colonies")
    if unused := sum(not wing.used for wing in results.wings):
        print(f"Wings not used: {unused}. The column `reason` in wings.csv says why.")
    print(f"Results are in {out}")


def run(args: argparse.Namespace) -> int:
    standard = args.standard
    if args.limits:
        standard = Standard(
            "own", "the user's own", *zip(args.limits[::2], args.limits[1::2], strict=True)
        )
    with batch.bar() as progress:
        results = measure_wings(
            args.paths,
            colony=args.colony,
            caste=args.caste,
            classifiers=args.classifier,
            model=args.model,
            dw_png=args.out / "dw-png" if "dw-png" in args.export else None,
            skip=args.out,
            finished=args.out / ".finished",
            again=args.again,
            progress=progress,
        )
    if results.wings or not (args.out / "wings.csv").exists():
        tables = [kind for kind in args.export if kind in exports.TABLES]
        _summarise(results, results.write(args.out, standard, tables), args.out)
    else:
        print(f"No wing was read, so the earlier results in {args.out} are left as they are.")
    batch.finish(dict.fromkeys(results.empty, NO_WING))
    return batch.finish(results.problems)
