"""Lab wings, each measured by a landmark model that never saw its colony."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from beelens.core.geometry import Floats
from beelens.native.models import Model
from beelens.wings import shape
from beelens.wings.native.references import shipped_references
from beelens.wings.wing import Wing
from bench.accuracy.common import best, measure, statuses
from export.release import read_arguments, write_graph
from training.registry import TASKS, load_network
from training.task import Report
from training.wings import data, metrics
from training.wings.metrics import Result

# Each wing is degraded this often in a row, in this many ways.
ROUNDS, COPIES = 4, 6


def degrade(picture: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Specks, hairs, blur, dim light, noise and compression, written apart from training's own."""
    picture, severity = picture.copy(), rng.uniform(0.3, 1)
    pen, unit = ImageDraw.Draw(picture), picture.width / 900
    for place in rng.uniform((0, 0), picture.size, (int(60 * severity), 2)):
        pen.circle(place.tolist(), unit * rng.uniform(1, 9), int(rng.integers(20, 240)))
    for place in rng.uniform((0, 0), picture.size, (int(8 * severity), 2)):
        pen.line(
            [*place, *(place + rng.normal(0, 60 * unit, 2))],
            int(rng.integers(40, 160)),
            round(3 * unit),
        )
    pixels = np.asarray(
        picture.filter(ImageFilter.GaussianBlur(3 * unit * severity * rng.random())), float
    )
    pixels = pixels * (1 - 0.6 * severity) + rng.normal(
        0, 8 * severity * rng.random(), pixels.shape
    )
    saved = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
        saved, "JPEG", quality=int(90 - 60 * severity)
    )
    return Image.open(saved)


def _results(wings: Sequence[Wing], labels: Sequence[Floats]) -> list[Result]:
    return [
        Result(w.landmarks, label, 1 / (1 + w.doubts))
        for w, label in zip(wings, labels, strict=True)
    ]


def _folds(folder: Path, runs: Sequence[Path]) -> Iterator[tuple[Path, list[data.LabelledWing]]]:
    for run in runs:
        arguments = read_arguments(run)
        with tempfile.TemporaryDirectory() as release:
            write_graph(TASKS[arguments["network"]], load_network(run), Path(release))
            yield Path(release), data.split(data.read_wings(folder), arguments["split"]).test


def _lineage_agreement(colonies: Sequence[str], results: Sequence[Result]) -> Report:
    classifier = shipped_references().lineage
    members = defaultdict(list)
    for colony, result in zip(colonies, results, strict=True):
        members[colony].append(result)

    def agrees(group: Sequence[Result]) -> bool:
        both = ([r.predicted for r in group], [r.labelled for r in group])
        return (
            len(
                {
                    classifier.classify(shape.mean_shape(shape.shapes_of(own))).nearest
                    for own in both
                }
            )
            == 1
        )

    return {
        "wings": [sum(agrees([result]) for result in results), len(results)],
        "colonies": [sum(map(agrees, members.values())), len(members)],
    }


def _doubts(wings: Sequence[Wing], labels: Sequence[Floats], clean_errors: Floats) -> Report:
    """Rejected wings are left out: their errors are gross, and would flatter the figure."""
    results = _results(wings, labels)
    errors, trust = metrics.errors(results), np.array([result.confidence for result in results])
    given = np.isfinite(errors) & np.array([[wing.status != "rejected"] for wing in wings])
    new = np.where(clean_errors > metrics.LARGE_ERROR, 0, errors)
    return {**statuses(wings), "points": int(given.sum())} | {
        name: {
            "above_5": int((own[given] > metrics.LARGE_ERROR).sum()),
            "in_most_doubtful_tenth": metrics.large_errors_caught(own[given], trust[given]),
        }
        for name, own in (("all_errors", errors), ("errors_not_in_the_clean_picture", new))
    }


def evaluate(folder: Path, runs: Sequence[Path]) -> Report:
    rng = np.random.default_rng(0)
    colonies, labels, letterboxed = [], [], []
    wings: list[Wing] = []
    degraded: list[list[Wing]] = [[] for _ in range(ROUNDS)]
    for release, held_out in _folds(folder, runs):
        loaded = [wing.load() for wing in held_out]
        pictures = [Image.fromarray(pixels) for pixels, _ in loaded]
        colonies += [wing.colony for wing in held_out]
        labels += [landmarks for _, landmarks in loaded]
        wings += map(best, measure(pictures, release))
        copies = [picture for picture in pictures for _ in range(COPIES)]
        for so_far in degraded:
            copies = [degrade(copy, rng) for copy in copies]
            so_far += map(best, measure(copies, release))
        letterboxed += metrics.letterboxed(Model(release, "landmarks"), held_out)
    results = _results(wings, labels)
    return {
        "held_out": True,
        "method": f"{len(runs)} folds by colony; each wing's whole picture through beelens",
        **statuses(wings),
        **metrics.report(results),
        "one_letterboxed_pass": metrics.summary(metrics.errors(letterboxed)),
        "degraded": _doubts(
            [wing for own in degraded for wing in own],
            [label for label in labels for _ in range(COPIES)] * ROUNDS,
            np.tile(metrics.errors(results).repeat(COPIES, 0), (ROUNDS, 1)),
        ),
        "same_lineage_as_from_labels": _lineage_agreement(colonies, results),
    }
