from dataclasses import replace

import numpy as np
import pytest
from faster_coco_eval import COCO, COCOeval_faster

from beelens.entrance.bees import Bees
from training.entrance import metrics
from training.entrance.metrics import Case

ENDS = np.array([[[100.0, 100], [200, 100]]])


def noisy_case(rng):
    ends = rng.uniform(0, 400, (12, 1, 2)) + rng.normal(0, 25, (12, 2, 2))
    found = np.concatenate([ends[2:], ends[:4, ::-1]]) + rng.normal(0, 6, (14, 2, 2))
    truth = Bees.from_ends(ends)
    truth.head[0] = np.nan
    return Case(truth, replace(Bees.from_ends(found), score=rng.random(14)))


def as_coco(groups):
    return [
        {
            "id": 1 + 100 * image + index,
            "image_id": image,
            "category_id": 1,
            "bbox": row[1:5].tolist(),
            "area": row[3] * row[4],
            "score": row[0],
            "iscrowd": 0,
            "num_keypoints": 2,
            "keypoints": [
                value
                for point in row[5:9].reshape(2, 2).tolist()
                for value in ([0, 0, 0] if np.isnan(point[0]) else [*point, 2])
            ],
        }
        for image, bees in enumerate(groups)
        for index, row in enumerate(bees.rows)
    ]


def test_mean_average_precision_is_cocos():
    rng = np.random.default_rng(0)
    cases = [noisy_case(rng) for _ in range(6)]
    truth = COCO(
        {
            "images": [{"id": index} for index in range(len(cases))],
            "categories": [{"id": 1, "name": "bee"}],
            "annotations": as_coco(case.truth for case in cases),
        }
    )
    found = truth.loadRes(as_coco(case.found for case in cases))
    theirs = COCOeval_faster(truth, found, "keypoints", kpt_oks_sigmas=[metrics.SIGMA] * 2)
    theirs.run()
    ours = metrics.summarise(cases, 0)
    assert 0.1 < ours["map50-95"] < ours["map50"] < 0.95
    assert [ours["map50-95"], ours["map50"]] == pytest.approx(theirs.stats[:2], abs=1e-6)


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        pytest.param(ENDS, {"f1": 1, "oks": 1, "pck@0.5": 1, "mpjpe": 0, "swapped": 0}, id="exact"),
        pytest.param(ENDS[:, ::-1], {"f1": 1, "pcp@0.3": 0, "swapped": 1}, id="swapped"),
        pytest.param(ENDS + 20, {"pcp@0.3": 1, "mpjpe": 800**0.5}, id="28 off"),
        pytest.param(ENDS + 23, {"pcp@0.3": 0, "pck@0.5": 1}, id="33 off"),
        pytest.param(ENDS + 26, {"recall": 1, "pck@0.5": 0}, id="37 off"),
        pytest.param(ENDS + 29, {"recall": 0, "pck@0.5": 0}, id="41 off"),
    ],
)
def test_a_bee_of_100_px(found, expected):
    figures = metrics.summarise([Case(Bees.from_ends(ENDS), Bees.from_ends(found))], 0.5)
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_only_a_listed_region_excuses_a_bee_without_a_label():
    found = Bees.from_ends(np.concatenate([ENDS, ENDS + 300, ENDS + 600]))
    case = Case(Bees.from_ends(ENDS), found, np.array([[0.0, 0, 500, 500]]))
    assert metrics.summarise([case], 0.5)["precision"] == 0.5


def test_ramps_overlap_by_corners_and_by_box_within_the_picture():
    square = np.array([[0.0, 0], [40, 0], [40, 40], [0, 40]])
    diamond = (square + np.roll(square, 1, 0)) / 2
    assert metrics.ramp_iou(square, diamond, (50, 50)) == pytest.approx((0.5, 1))
    assert metrics.ramp_iou(square, square * [9, 1], (30, 50)) == pytest.approx((1, 1))
