"""Fit the lineage and subspecies classifiers: `python -m training.wings.lineage CSV --out DIR`."""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.linalg

from beelens.core import table
from beelens.core.geometry import Floats
from beelens.wings import shape
from beelens.wings.classifier import Classifier, References
from beelens.wings.formats import classifier_json
from beelens.wings.formats.identifly_csv import COORDINATES

# fmt: off
SUBSPECIES = {
    "ada": "adansonii", "adm": "adami", "ana": "anatoliaca", "arm": "armeniaca", "cap": "capensis",
    "car": "carnica", "cau": "caucasia", "cec": "cecropia", "cyp": "cypria", "ibe": "iberiensis",
    "int": "intermissa", "jem": "jemenitica", "lam": "lamarckii", "lig": "ligustica",
    "lit": "litorea", "mac": "macedonica", "maj": "major", "med": "meda", "mel": "mellifera",
    "mon": "monticola", "rut": "ruttneri", "sah": "sahariensis", "scu": "scutellata",
    "syr": "syriaca", "uni": "unicolor",
}
# fmt: on
# Added to every coordinate's spread, in units of wing size (about 0.3 lab px). Without it the
# discriminants lean on differences finer than two ways of placing landmarks agree on.
PLACEMENT_NOISE = 0.0005
# A class's covariance is drawn toward the pooled one with the weight of this many colonies.
POOLED_WEIGHT = 30
DEPARTURE_MARGIN = 1.25


def read_shapes(path: Path) -> tuple[list[str], list[str], Floats]:
    """Each colony's lineage and subspecies, and the shapes [n, 19, 2]."""
    rows = table.read(path.read_bytes(), lambda header: "lineage" in header) or []
    shapes = np.array([[row.number(column) for column in COORDINATES] for row in rows])
    subspecies = [SUBSPECIES[row.text("sample").split("-")[1]] for row in rows]
    return [row.text("lineage") for row in rows], subspecies, shapes.reshape(len(rows), -1, 2)


def fit(name: str, shapes: Floats, labels: list[str], pooled_weight: float) -> Classifier:
    reference = shape.mean_shape(shapes)
    fitted = shape.fit(shapes, reference).reshape(len(shapes), -1)
    classes, members = np.unique(labels, return_inverse=True)
    groups = [members == place for place in range(len(classes))]
    means = np.array([fitted[group].mean(0) for group in groups])
    residuals = fitted - means[members]
    within = residuals.T @ residuals / (len(shapes) - len(classes))
    within += PLACEMENT_NOISE**2 * np.eye(len(within))
    _, vectors = scipy.linalg.eigh(np.cov(means[members].T), within)
    coefficients = vectors.T[::-1][: len(classes) - 1]
    noise = PLACEMENT_NOISE**2 * coefficients @ coefficients.T
    covariances = [
        (scores.T @ scores + (len(scores) - 1) * noise + pooled_weight * np.eye(len(noise)))
        / (len(scores) - 1 + pooled_weight)
        for scores in (residuals[group] @ coefficients.T for group in groups)
    ]
    furthest = DEPARTURE_MARGIN * float(np.linalg.norm(residuals, axis=1).max())
    return Classifier(
        name,
        classes.tolist(),
        reference.ravel(),
        means,
        coefficients,
        np.array(covariances),
        furthest,
    )


def fit_and_validate(
    name: str, shapes: Floats, labels: list[str], pooled_weight: float
) -> Classifier:
    """With the reliability of each answer, from refitting without each colony in turn."""
    answers = [
        fit(name, np.delete(shapes, i, 0), labels[:i] + labels[i + 1 :], pooled_weight)
        .classify(shapes[i])
        .nearest
        for i in range(len(shapes))
    ]
    given = Counter(answers)
    right = Counter(
        answer for answer, label in zip(answers, labels, strict=True) if answer == label
    )
    classifier = fit(name, shapes, labels, pooled_weight)
    return replace(classifier, reliability={c: [right[c], given[c]] for c in classifier.classes})


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m training.wings.lineage", description=__doc__)
    parser.add_argument("shapes", type=Path, help="colony-shapes.csv")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args(argv)
    lineages, subspecies, shapes = read_shapes(args.shapes)
    references = References(
        fit_and_validate("Lineage", shapes, lineages, POOLED_WEIGHT),
        # No subspecies has enough colonies for a covariance of its own.
        fit_and_validate("Subspecies", shapes, subspecies, 1e12),
    )
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "classifiers.json").write_bytes(classifier_json.write(references))
    figures = {"colonies": len(shapes)} | {
        f"{c.name.lower()}_right_leaving_one_out": sum(right for right, _ in c.reliability.values())
        for c in (references.lineage, references.subspecies)
    }
    (args.out / "eval-test.json").write_text(json.dumps(figures, indent=2) + "\n")
    print(figures)


if __name__ == "__main__":
    main()
