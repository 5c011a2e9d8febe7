"""Check values from the field, and the accuracy targets on real pictures."""

from dataclasses import astuple

import numpy as np
import pytest

from beelens.api import measure_wings
from beelens.wings.colony import lies_between
from beelens.wings.formats import dw_xml
from beelens.wings.indices import indices
from beelens.wings.native.references import shipped_references
from bench.accuracy import photos, unlabelled
from training.wings import lineage


@pytest.fixture(scope="module")
def shapes(data):
    return lineage.read_shapes(data / "train/wings/colony-shapes.csv")


def test_indices_of_a_labelled_wing(data):
    wings = measure_wings(data / "train/wings/lab").wings
    assert {(wing.origin, wing.status) for wing in wings} == {("imported", "ok")}
    assert wings[0].file == "AT-0001-031-003682-L.dw.png"
    assert astuple(indices(wings[0].landmarks)) == pytest.approx(
        (3.068, 0.993, 2.669, 4.425), abs=5e-4
    )


@pytest.mark.parametrize(
    ("label", "means"),
    [
        ("A", (2.248, 0.869, 2.855, -0.573)),
        ("C", (2.525, 1.043, 2.798, 5.344)),
        ("M", (1.706, 0.870, 3.075, -0.776)),
        ("O", (2.171, 0.899, 2.805, 0.242)),
    ],
)
def test_mean_indices_of_a_lineage(shapes, label, means):
    own = [
        astuple(indices(shape))
        for name, shape in zip(shapes[0], shapes[2], strict=True)
        if name == label
    ]
    assert np.mean(own, axis=0) == pytest.approx(means, abs=5e-4)


def test_identifly_classifier(data, shapes):
    classifier = dw_xml.read(
        "", (data / "evaluate/formats/apis-mellifera-lineage.dw.xml").read_bytes()
    )
    first = classifier.classify(shapes[2][0])
    assert first.distances == pytest.approx(
        {"A": 1.35, "C": 109.33, "M": 117.50, "O": 35.74}, abs=5e-3
    )
    assert first.typicality == pytest.approx(0.717, abs=5e-4)
    assert [classifier.classify(shape).nearest for shape in shapes[2]] == shapes[0]


def test_the_shipped_classifier_is_the_fitted_one(shapes):
    fitted = lineage.fit_and_validate("", shapes[2], shapes[0], lineage.POOLED_WEIGHT)
    shipped = shipped_references().lineage
    assert shipped.reliability == fitted.reliability
    assert sum(right for right, _ in fitted.reliability.values()) >= 184
    results = [shipped.classify(shape) for shape in shapes[2]]
    assert sum(lies_between(result) or not result.resembles for result in results) <= 2


def test_files_of_another_landmark_scheme_are_refused(data):
    [problem] = measure_wings(data / "evaluate/formats/ForeWing.TPS").problems.values()
    assert "LM=36" in problem


def test_photos(data):
    report = photos.evaluate(data / "evaluate/wings", "report")
    for name in ("as_taken", "1200_dpi", "tilted_20"):
        figures = report[name]
        assert figures["found"] == report["photos"]
        assert figures["median_error"] <= 1.2
        assert figures["beyond_8"] < 0.005
        assert figures["cubital_median_difference"] <= 0.08
        assert abs(figures["cubital_bias"]) <= 0.04
        assert 0.9 <= figures["cubital_slope"] <= 1.1
        assert abs(figures["discoidal_bias"]) <= 0.5
    assert report["as_taken"]["ok"] >= 0.95 * report["photos"]
    assert report["600_dpi"]["ok"] == report["300_dpi"]["ok"] == 0
    assert report["turned_and_mirrored"]["mean_move"] <= 0.7


def test_scans(data):
    report = unlabelled.scans(data / "evaluate/wings")
    assert report["missed"] <= 0.02 * report["wings"]
    assert report["extra"] <= 0.01 * report["wings"]
    assert report["ok"] >= 0.8 * report["wings"]
    assert np.ptp(report["one_slide_cubital_means"]) <= 0.05


@pytest.mark.parametrize(
    ("name", "least", "most"), [("microscope", 0.95, 1), ("other-bees", 0, 0.1)]
)
def test_share_that_is_ok(data, name, least, most):
    report = unlabelled.singles(data / "evaluate/wings" / name)
    assert least <= report["ok"] / report["pictures"] <= most
