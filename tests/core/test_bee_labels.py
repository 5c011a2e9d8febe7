import json

import numpy as np
import pytest

from beelens.core.errors import InputError
from beelens.entrance.agreement import merge
from beelens.entrance.bees import Bees
from beelens.entrance.formats import coco, cvat, yolo
from beelens.entrance.ramp import Ramp

SIZE = (200, 100)
BOX, HEAD, STINGER = [79.5, 29.5, 40, 40], [89.5, 39.5], [109.5, 59.5]
NOWHERE = [np.nan, np.nan]


def same(ours, theirs):
    return np.allclose(ours, theirs, equal_nan=True, atol=1e-3)


@pytest.mark.parametrize(
    ("points", "head", "stinger"),
    [
        pytest.param("0.45 0.4 2 0.55 0.6 1", HEAD, STINGER, id="with flags"),
        pytest.param("0.45 0.4 0.55 0.6", HEAD, STINGER, id="without flags"),
        pytest.param("0.45 0.4 0 0.55 0.6 2", NOWHERE, STINGER, id="cut off"),
        pytest.param("0 0 0.55 0.6", NOWHERE, STINGER, id="absent without flags"),
        pytest.param("", NOWHERE, NOWHERE, id="only a box"),
    ],
)
def test_yolo_lines(points, head, stinger):
    bees = yolo.read_bees(f"\ufeff2 0.5 0.5 0.2 0.4 {points}\r\n\r\n".encode(), SIZE)
    assert same(bees.rows, [[1, *BOX, *head, *stinger, 0, 1]])
    assert same(yolo.read_bees(yolo.write_bees(bees, SIZE), SIZE).rows, bees.rows)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 0.5 0.5 0.2", "4 numbers"),
        ("0 100 50 40 40", "not shares"),
        ("bee 0.5 0.5 0.2 0.4", "where a number belongs"),
        ("7 0.5 0.5 0.2 0.4", "class 7"),
        ("0 0.5 0.5 0 0.4", "no box"),
    ],
)
def test_a_bad_yolo_line_is_named(line, cause):
    with pytest.raises(InputError, match=f"line 2 .*{cause}"):
        yolo.read_bees(f"0 0.5 0.5 0.2 0.4\n{line}".encode(), SIZE)


def test_a_mirrored_ramp_keeps_the_hive_first_and_runs_clockwise():
    ramp = Ramp(np.array([[20.0, 10], [150, 15], [180, 90], [10, 80]]))
    mirrored = ramp.moved(np.array([[-1.0, 0, 199], [0, 1, 0]]))
    assert same(mirrored.corners, (ramp.corners * [-1, 1] + [199, 0])[[1, 0, 3, 2]])
    assert same(yolo.read_ramp(yolo.write_ramp(mirrored, SIZE), SIZE).corners, mirrored.corners)


def test_coco_finds_head_and_stinger_by_name():
    content = {
        "images": [{"id": 4, "file_name": "a.jpg"}, {"id": 5, "file_name": "empty.jpg"}],
        "categories": [{"id": 1, "name": "drone", "keypoints": ["Tail", "Thorax", "Head"]}],
        "annotations": [
            {
                "image_id": 4,
                "category_id": 1,
                "bbox": [80, 30, 40, 40],
                "keypoints": [110, 60, 2, 100, 50, 2, 90, 40, 1],
            }
        ],
    }
    read = coco.read(json.dumps(content).encode())
    assert same(read["a.jpg"].rows, [[1, *BOX, *HEAD, *STINGER, 1, 0]])
    assert len(read["empty.jpg"]) == 0


def test_cvat_gives_each_pair_the_nearest_free_box():
    text = """<annotations><image name="a.jpg">
      <points label="bee" points="100,40;104,60"/><points label="bee" points="90,40;110,60"/>
      <box label="bee" xtl="0" ytl="0" xbr="10" ybr="10"/>
      <box label="bee" xtl="80" ytl="30" xbr="120" ybr="70"/>
      <box label="bee" xtl="95" ytl="30" xbr="125" ybr="70"/>
    </image></annotations>"""
    assert same(cvat.read(text.encode())["a.jpg"].head, [NOWHERE, HEAD, [99.5, 39.5]])


@pytest.mark.parametrize("read", [coco.read, cvat.read])
@pytest.mark.parametrize("data", [b"", b"[1]", b"<a/>", b'<a><image name="a"><box/></image></a>'])
def test_other_files_are_refused(read, data):
    with pytest.raises(InputError):
        read(data)


def test_looks_outvote_a_swapped_head_and_a_stray_bee():
    right, beside = np.array([HEAD, STINGER]), np.array([HEAD, STINGER]) + np.array([10, -10])
    looks = [[right, beside], [beside, right], [right[::-1], beside], [right, beside, right + 90]]
    bees, agreement = merge([Bees.from_ends(np.array(ends)) for ends in looks])
    assert same(bees.score, [1, 1, 0.25])
    assert same(bees.head[:2], [HEAD, beside[0]])
    assert same(agreement[:2], [0.5, 1])
