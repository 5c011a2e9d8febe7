"""Figures of poses and pollen, on the real pictures that no model is trained on."""

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from beelens.core.ports import Scene
from beelens.entrance import calibrate, find
from beelens.entrance.agreement import suppress
from beelens.native.local import run
from beelens.native.scenes import LocalHost
from training.entrance import data, metrics
from training.entrance.data import Photo
from training.entrance.metrics import Case as Case
from training.task import Report

SETS = ("blue-ramp", "hand-held", "single-bees")
# The one video with labelled pollen carriers that the shipped models hold out.
KINDS_SPLIT = "without-GH010991"
# Model-labelled boxes around the bees that the sets' labels miss, listed before any training.
UNLABELLED = Path(__file__).with_name("unlabelled.csv")


def as_stills(photos: list[Photo]) -> list[Case]:
    """Through the product, down to doubtful bees."""
    host = LocalHost()
    found = (run(find.find_bees(host.wrap(photo.image), least=0)) for photo in photos)
    return [Case(photo.bees, bees) for photo, bees in zip(photos, found, strict=True)]


def as_frames(photos: list[Photo]) -> list[Case]:
    """Through the product, as the frames of one video."""
    host = LocalHost()
    scenes = [host.wrap(photo.image) for photo in photos]

    async def sample(number: int) -> Scene:
        return host.wrap(photos[number * len(photos) // calibrate.FRAMES].image)

    calibration = run(calibrate.calibrate(host, scenes[0].size, sample))
    found = (suppress(run(calibration.detect(scene))) for scene in scenes)
    return [Case(photo.bees, bees) for photo, bees in zip(photos, found, strict=True)]


def excusing(cases: list[Case], photos: list[Photo]) -> list[Case]:
    boxes = defaultdict(list)
    for camera, file, *box in csv.reader(UNLABELLED.read_text(encoding="utf-8").splitlines()[1:]):
        boxes[camera, file].append(box)
    return [
        replace(case, unlabelled=np.array(boxes[p.camera, p.path.name], float).reshape(-1, 4))
        for p, case in zip(photos, cases, strict=True)
    ]


def figures(scored: Sequence[Case]) -> Report:
    raw = metrics.summarise([Case(case.truth, case.found) for case in scored], find.SURE)
    changed = {f"raw_{name}": raw[name] for name in ("precision", "f1", "map50-95") if name in raw}
    return metrics.summarise(scored, find.SURE) | changed


def pollen(scored: Sequence[Case], least: float) -> Report:
    """From single frames. A carrier that is not found counts as missed."""
    shown = [Case(case.truth, case.found[case.found.score >= find.SURE]) for case in scored]
    truth, found = metrics.pairs(shown)
    labelled = int(sum((case.truth.pollen == 1).sum() for case in scored))
    called = found.pollen >= least
    right = int((called & (truth.pollen == 1)).sum())
    shares = {"precision": right / max(1, called.sum()), "recall": right / max(1, labelled)}
    return {"labelled": labelled, "called": int(called.sum())} | shares


def plot_curves(scored: Sequence[Case], out: Path) -> None:
    """The four curves of the papers, at an OKS of 0.5."""
    score, precision, recall = metrics.oks_curve(scored, 0.5)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    named = {"score": score, "precision": precision, "recall": recall, "F1": f1}
    pairs = [("score", "precision"), ("score", "recall"), ("score", "F1"), ("recall", "precision")]
    figure = Figure((14, 3.5), layout="constrained")
    for axes, (x, y) in zip(figure.subplots(1, 4), pairs, strict=True):
        axes.plot(named[x], named[y])
        axes.set(xlabel=x, ylabel=y, xlim=(0, 1), ylim=(0, 1.02))
    figure.savefig(out)


def evaluate(
    cases: Callable[[list[Photo]], list[Case]], folder: Path, curves: Path | None = None
) -> Report:
    photos = {name: data.read_camera(folder / name) for name in SETS}
    scored = {name: excusing(cases(own), own) for name, own in photos.items()}
    if curves:
        plot_curves(scored["blue-ramp"], curves)
    return {name: figures(own) for name, own in scored.items()}
