from dataclasses import replace

import numpy as np
import pytest

from beelens.core.geometry import fit_similarity
from beelens.media.folders import from_folder
from beelens.wings.anatomy import TEMPLATE
from beelens.wings.check import check, check_imported
from beelens.wings.grouping import Grouping
from beelens.wings.measure import Measurement
from beelens.wings.pose import Pose
from beelens.wings.wing import Wing
from tests.core.builders import placed, wings

PICTURE = (4000, 3000)


def measurement(moved=(), unseen=(), differing=(), scale=1.0, squeeze=1.0, shift=(0, 0)):
    """Landmarks are given by number."""
    points, confidence, disagreement = TEMPLATE * (1, squeeze), np.full(19, 0.95), np.full(19, 0.2)
    for number, offset in moved:
        points[number - 1] += offset
    confidence[[n - 1 for n in unseen]] = 0.02
    disagreement[[n - 1 for n in differing]] = 9
    points = placed(points, scale) + shift
    pose = Pose(fit_similarity(TEMPLATE, points))
    return Measurement(
        pose, pose.region(PICTURE), points, confidence, disagreement, confidence[:10].mean()
    )


CASES = {
    "sound": (measurement(), "ok", ""),
    "cubital index of 0.9": (measurement([(1, (-8, 0)), (2, (12, -6)), (4, (-3, 1))]), "ok", ""),
    "cubital index of 6": (measurement([(1, (4, 0)), (2, (-7, 0)), (4, (5, -2))]), "ok", ""),
    "cut at the base": (measurement(unseen=[16, 17, 18]), "ok", "landmarks 16, 17 and 18"),
    "trailing edge torn off": (measurement(unseen=[13, 18]), "ok", "landmarks 13 and 18"),
    "a hole": (measurement(unseen=[5]), "review", "No clear vein junction at landmark 5"),
    "a hole toward the base": (measurement(unseen=[15]), "review", "landmark 15"),
    "views differ": (measurement(differing=[2]), "review", "disagree about landmark 2"),
    "torn apart": (measurement([(10, (0, 16))]), "review", "does not fit"),
    "folded": (measurement(squeeze=0.75), "review", "out of shape"),
    "tilted by 20°": (measurement(squeeze=0.94), "ok", ""),
    "600 dpi": (measurement(scale=0.25), "review", "Scan at 1200 dpi"),
    "tip off the picture": (measurement(shift=(-1700, 0)), "review", "edge cuts off landmark 19"),
    "another species": (measurement(unseen=range(1, 14)), "rejected", "do not match"),
}


@pytest.mark.parametrize("case", CASES)
def test_status_and_reason(case):
    wing, status, reason = CASES[case]
    checked = check(Wing("a.png"), wing, [wing], PICTURE)
    assert checked.status == status
    assert reason in checked.reason


def test_cut_off_landmarks_are_missing():
    checked = check(Wing("a.png"), CASES["cut at the base"][0], [], PICTURE)
    assert np.flatnonzero(np.isnan(checked.landmarks[:, 0])).tolist() == [15, 16, 17]


@pytest.mark.parametrize(("gap", "status"), [(150, "review"), (300, "ok")])
def test_overlapping_wings(gap, status):
    sheet = [measurement(), measurement(shift=(0, gap))]
    assert {check(Wing("a.png"), wing, sheet, PICTURE).status for wing in sheet} == {status}


def test_imported_landmarks_in_another_order_need_review():
    [wing] = wings(1, origin="imported")
    assert check_imported(wing).status == "ok"
    assert check_imported(replace(wing, landmarks=np.roll(wing.landmarks, 1, 0))).status == "review"
    assert check_imported(replace(wing, landmarks=wing.landmarks * 0)).status == "rejected"


@pytest.mark.parametrize(
    ("counts", "names"),
    [
        ({"x/Hive 1.jpg": 30, "x/Hive 2.dw.png": 30}, ["Hive 1", "Hive 2"]),
        ({"x/Hive/1.jpg": 1, "x/Hive/2.jpg": 1, "3.jpg": 1}, ["Hive", "Hive", "Loose"]),
        ({"2026/a.jpg": 30, "2027/a.jpg": 30}, ["2026/a", "2027/a"]),
        ({"2026/a/1.jpg": 1, "2027/a/1.jpg": 1}, ["2026/a", "2027/a"]),
        ({"x/a.jpg": 30, "x/a.png": 30, "x/a/1.jpg": 1}, ["a.jpg", "a.png", "a"]),
    ],
    ids=["sheets", "folders", "sheets of one name", "folders of one name", "all of one name"],
)
def test_grouping(counts, names):
    grouping = Grouping(list(counts), "Loose")
    found = [grouping.of_picture(path, wings(count, colony="")) for path, count in counts.items()]
    assert [own[0].colony for own in found] == names


def test_what_is_taken_from_a_folder():
    assert from_folder(
        ["w10.JPG", "w2.jpg", "._w2.jpg", "notes.csv", ".git/a.png", "Thumbs.db"]
    ) == ["w2.jpg", "w10.JPG"]
    assert from_folder(["a.tps", "read.me"]) == ["a.tps"]
