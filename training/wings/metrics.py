"""Errors of predicted landmarks and of the indices made from them."""

from dataclasses import astuple, dataclass, fields

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from beelens.core import views
from beelens.core.geometry import Floats, distances
from beelens.native.models import as_input
from beelens.native.views import take
from beelens.wings.anatomy import lab_px
from beelens.wings.indices import Indices, indices
from beelens.wings.measure import CANVAS
from training import raster
from training.task import Predict, Report
from training.wings import samples
from training.wings.data import LabelledWing

LARGE_ERROR = 5.0


@dataclass(frozen=True)
class Result:
    """Landmarks [19, 2] in the picture's pixels, and how much each is to be trusted [19]."""

    predicted: Floats
    labelled: Floats
    confidence: Floats


def letterbox(picture: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], float]:
    view, scale = views.letterbox((picture.shape[1], picture.shape[0]), CANVAS)
    return take(Image.fromarray(picture), view), scale


def _predict(predict: Predict, picture: NDArray[np.uint8]) -> tuple[Floats, Floats]:
    canvas, scale = letterbox(picture)
    outputs = predict(as_input(canvas))
    return outputs["points"][0].astype(float) / scale, outputs["confidence"][0].astype(float)


def letterboxed(predict: Predict, wings: list[LabelledWing]) -> list[Result]:
    """One pass over each letterboxed picture, as the card measures."""
    results = []
    for wing in wings:
        picture, landmarks = wing.load()
        points, confidence = _predict(predict, picture)
        results.append(Result(points, landmarks, confidence))
    return results


def errors(results: list[Result]) -> Floats:
    """[wings, 19] in lab px."""
    return np.array([distances(r.predicted, r.labelled) * lab_px(r.labelled) for r in results])


def summary(values: Floats) -> Report:
    mean, median, p95, largest = values.mean(), *np.percentile(values, (50, 95, 100))
    figures = {"mean": mean, "median": median, "p95": p95, "max": largest}
    return {name: round(float(value), 3) for name, value in figures.items()}


def large_errors_caught(error: Floats, confidence: Floats) -> float | None:
    """The share of errors above 5 lab px that lie in the least confident tenth of the points."""
    large = (error > LARGE_ERROR).ravel()[np.argsort(confidence, axis=None, kind="stable")]
    return round(float(large[: len(large) // 10].sum() / large.sum()), 3) if large.any() else None


def report(results: list[Result]) -> Report:
    error, confidence = errors(results), np.array([result.confidence for result in results])
    gaps = np.array(
        [np.subtract(astuple(indices(r.predicted)), astuple(indices(r.labelled))) for r in results]
    )
    fifths = np.array_split(np.argsort(confidence, axis=None), 5)
    return {
        "wings": len(results),
        "unit": "lab px",
        "overall": summary(error),
        "per_landmark": {str(n): summary(column) for n, column in enumerate(error.T, 1)},
        "indices": {
            field.name: summary(np.abs(gap)) | {"bias": round(float(gap.mean()), 3)}
            for field, gap in zip(fields(Indices), gaps.T, strict=True)
        },
        "calibration": {
            "by_confidence": [
                {"confidence": round(float(confidence.take(part).mean()), 3)}
                | summary(error.take(part))
                for part in fifths
            ],
            "large_errors": int((error > LARGE_ERROR).sum()),
            "large_errors_in_least_confident_tenth": large_errors_caught(error, confidence),
        },
    }


def example(predict: Predict) -> Image.Image:
    """Predictions (red dots) on a drawn wing, with its true landmarks (green rings)."""
    density, landmarks = samples.drawn_wing(0)
    grey = raster.to_bytes(0.93 * np.exp(-density))
    picture = Image.fromarray(grey).convert("RGB")
    pen = ImageDraw.Draw(picture)
    for number, (truth, point) in enumerate(
        zip(landmarks, _predict(predict, grey)[0], strict=True), 1
    ):
        pen.circle(truth.tolist(), 6, outline="green")
        pen.circle(point.tolist(), 2, "red")
        pen.text((point + np.array([5, 5])).tolist(), str(number), "red", font_size=13)
    pen.text((700, 320), "A drawn wing", "black", font_size=16)
    return picture
