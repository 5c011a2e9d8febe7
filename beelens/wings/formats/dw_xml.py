"""IdentiFly's `.dw.xml` classifiers."""

from xml.etree import ElementTree

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.wings.anatomy import LANDMARKS
from beelens.wings.classifier import Classifier

# A classifier of 25 subspecies is under 500 kB.
MAX_BYTES = 10_000_000


def _rows(lda: ElementTree.Element, path: str) -> dict[str, dict[str, list[str]]]:
    return {
        matrix.get("id", ""): {
            v.get("id", ""): (v.text or "").split() for v in matrix.iter("vector")
        }
        for matrix in lda.iterfind(path)
    }


def _array(rows: dict[str, list[str]], columns: int) -> Floats:
    values = np.array(list(rows.values()), float)
    if values.ndim != 2 or not np.isfinite(values).all():
        raise ValueError("an empty matrix")
    if values.shape[1] != columns:
        raise InputError(
            Message(
                "wings.matrix-columns", found=values.shape[1], landmarks=LANDMARKS, needed=columns
            )
        )
    return values


def read(name: str, data: bytes) -> Classifier:
    if len(data) > MAX_BYTES:
        raise InputError(Message("core.too-large", megabytes=MAX_BYTES // 10**6))
    try:
        lda = ElementTree.fromstring(data.lstrip()).find("lda")
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(Message("core.not-xml", error=str(error))) from error
    if lda is None:
        raise InputError(Message("wings.not-a-classifier"))
    matrices, spreads = _rows(lda, "matrix"), _rows(lda, "covariances/matrix")
    try:
        reference, means, coefficients = (
            _array(matrices[part], 2 * LANDMARKS) for part in ("reference", "means", "coefficients")
        )
        classes = list(matrices["means"])
        covariances = np.array([_array(spreads[label], len(coefficients)) for label in classes])
        np.linalg.cholesky(covariances)
    except KeyError as error:
        raise InputError(Message("wings.matrix-missing", name=str(error))) from error
    except ValueError as error:
        raise InputError(Message("wings.matrix-damaged", error=str(error))) from error
    return Classifier(name, classes, reference[0], means, coefficients, covariances)
