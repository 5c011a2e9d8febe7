"""A pose model's figures on the real pictures that no model is trained on."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from beelens.entrance import find
from training.entrance import data, metrics, pose_task
from training.entrance.data import Photo
from training.entrance.metrics import Case
from training.task import Predict, Report

SETS = ("blue-ramp", "hand-held", "single-bees")
# Model-labelled boxes around the bees that the sets' labels miss, listed before any training.
UNLABELLED = Path(__file__).with_name("unlabelled.csv")


def cases(predict: Predict, photos: list[Photo]) -> list[Case]:
    boxes = defaultdict(list)
    for camera, file, *box in csv.reader(UNLABELLED.read_text(encoding="utf-8").splitlines()[1:]):
        boxes[camera, file].append(box)
    return [
        replace(case, unlabelled=np.array(boxes[p.camera, p.path.name], float).reshape(-1, 4))
        for p, case in zip(photos, pose_task.cases(predict, photos), strict=True)
    ]


def figures(scored: Sequence[Case]) -> Report:
    raw = metrics.summarise([Case(case.truth, case.found) for case in scored], find.SURE)
    changed = {f"raw_{name}": raw[name] for name in ("precision", "f1", "map50-95") if name in raw}
    return metrics.summarise(scored, find.SURE) | changed


def kinds(scored: Sequence[Case]) -> Report:
    """Of the labelled bees that were found, from single frames."""
    shown = [Case(case.truth, case.found[case.found.score >= find.SURE]) for case in scored]
    truth, found = metrics.pairs(shown)
    report = {}
    for kind in ("drone", "pollen"):
        labelled = sum((getattr(case.truth, kind) == 1).sum() for case in scored)
        for odds in (0.5, 0.7) if labelled else ():
            called = getattr(found, kind) >= odds
            right = (called & (getattr(truth, kind) == 1)).sum()
            report[f"{kind}@{odds}"] = {
                "labelled": int(labelled),
                "called": int(called.sum()),
                "precision": right / max(1, called.sum()),
                "recall": right / labelled,
            }
    return report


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


def evaluate(predict: Predict, folder: Path, curves: Path | None = None) -> Report:
    scored = {name: cases(predict, data.read_camera(folder / name)) for name in SETS}
    if curves:
        plot_curves(scored["blue-ramp"], curves)
    return {name: figures(own) for name, own in scored.items()}
