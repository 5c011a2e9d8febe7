"""The shipped lineage and subspecies classifiers, as `training` writes them."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from beelens.wings.classifier import Classifier, References

_ARRAYS = ("reference", "means", "coefficients", "covariances")


def _classifier(fields: dict[str, Any]) -> Classifier:
    fields |= {name: np.array(fields[name]) for name in _ARRAYS}
    return Classifier(**fields)


def read(data: bytes) -> References:
    content = json.loads(data)
    return References(_classifier(content["lineage"]), _classifier(content["subspecies"]))


def write(references: References) -> bytes:
    content = {"lineage": asdict(references.lineage), "subspecies": asdict(references.subspecies)}
    return json.dumps(content, default=lambda array: array.round(7).tolist()).encode() + b"\n"
