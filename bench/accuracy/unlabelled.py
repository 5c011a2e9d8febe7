"""Pictures without landmarks: slides with a count of wings, micrographs, and other species."""

import csv
from pathlib import Path

import numpy as np

from beelens.api import measure_wings
from bench.accuracy.common import statuses
from training.task import Report

ONE_SLIDE = ("A2.jpg", "B2.jpg", "C2.jpg")


def scans(folder: Path) -> Report:
    rows = list(csv.reader((folder / "scans.csv").read_text().splitlines()))[1:]
    counts = {file: int(count) for file, count in rows if count}
    wings = measure_wings([folder / "scans" / file for file in counts]).wings
    surplus = np.array(
        [sum(wing.file == file for wing in wings) - count for file, count in counts.items()]
    )
    means = [
        np.nanmean([w.indices.cubital_index for w in wings if w.file == file and w.used])
        for file in ONE_SLIDE
    ]
    return {
        "wings": sum(counts.values()),
        "missed": int(-surplus[surplus < 0].sum()),
        "extra": int(surplus[surplus > 0].sum()),
        **statuses(wings),
        "one_slide_cubital_means": np.round(means, 3).tolist(),
    }


def singles(folder: Path) -> Report:
    results = measure_wings(folder)
    return {
        "pictures": len(list(folder.iterdir())),
        "no_wing": len(results.empty),
        **statuses(results.wings),
    }
