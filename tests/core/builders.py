"""Wings for tests, without pictures. This folder also runs in Pyodide, so it needs numpy alone."""

import random
from importlib.resources import files
from pathlib import Path

import numpy as np

from beelens.core.geometry import fit_similarity, similarity, transform
from beelens.wings.anatomy import TEMPLATE
from beelens.wings.formats import classifier_json
from beelens.wings.wing import Wing


def references():
    in_checkout = Path(__file__).parents[2] / "models/wing-lineage/classifiers.json"
    path = in_checkout if in_checkout.exists() else files("beelens") / "classifiers.json"
    return classifier_json.read(path.read_bytes())


def lineage_shape(*labels):
    """The mean of some lineages, in the wing frame."""
    lineage = references().lineage
    mean = np.mean([lineage.means[lineage.classes.index(label)] for label in labels], axis=0)
    points = mean.reshape(-1, 2) * (1, -1)
    return transform(fit_similarity(points, TEMPLATE), points)


def placed(points, scale=1.0, angle=0.0, mirrored=False):
    return transform(
        similarity(scale, angle, points.mean(0), np.array([2000.0, 1500.0]), mirrored), points
    )


def wings(count, shape=TEMPLATE, **fields):
    """Left and right wings at any angle and size, each a little different."""
    # The app's numpy has no random numbers.
    rng = random.Random(count)
    return [
        Wing(
            "sheet.png",
            number,
            placed(
                shape + np.reshape([rng.gauss(0, 0.5) for _ in range(38)], (19, 2)),
                rng.uniform(0.5, 2),
                rng.uniform(0, 7),
                number % 2,
            ),
            **{"colony": "Hive", "picture_size": (4000, 3000)} | fields,
        )
        for number in range(1, count + 1)
    ]


def as_xml(classifier):
    def matrix(name, labels, rows):
        vectors = (
            f'<vector id="{label}">\t{chr(9).join(map(str, row))}\t</vector>'
            for label, row in zip(labels, rows, strict=True)
        )
        return f'<matrix id="{name}">{"".join(vectors)}</matrix>'

    axes = ["LD1", "LD2", "LD3"]
    spreads = "".join(
        matrix(c, axes, rows)
        for c, rows in zip(classifier.classes, classifier.covariances, strict=True)
    )
    parts = [
        matrix("reference", "r", [classifier.reference]),
        matrix("means", classifier.classes, classifier.means),
        f"<covariances>{spreads}</covariances>",
        matrix("coefficients", axes, classifier.coefficients),
    ]
    return f"<identifly><lda>{''.join(parts)}</lda></identifly>".encode()
