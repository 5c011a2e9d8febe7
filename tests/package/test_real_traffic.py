"""Counts on real videos, and on inputs that give no grounds for one."""

import json
import time

import pytest
from PIL import Image

from beelens import api
from beelens.cli import main
from bench.traffic import real


def counted(out, *arguments):
    assert main(["entrance", *map(str, arguments), "--out", str(out)]) == 0
    return json.loads((out / "summary.json").read_bytes())


@pytest.mark.parametrize(("name", "gap"), [("hazy", "fogged or covered"), ("night", "too dark")])
def test_fog_and_night_give_no_count_even_at_a_given_entrance(data, tmp_path, name, gap):
    found = counted(tmp_path, data / real.VIDEOS / f"{name}.mp4", "--entrance", 100, 300, 500, 180)
    assert (found["in"], found["out"], found["minutes"][0]["gap"]) == (None, None, gap)
    with Image.open(tmp_path / "entrance.jpg") as picture:
        assert picture.size == (1280, 720)


def test_the_white_board_is_counted_with_no_option(data):
    name = "white-board.mp4"
    traffic = api.count_traffic(data / real.VIDEOS / name).traffic
    assert real.on_opening(name, traffic)
    for way, count, true in zip(
        ("in", "out"), (traffic.entered, traffic.left), real.totals(name), strict=True
    ):
        assert abs(count - true) <= 2
        assert traffic.range(way)[0] <= true <= traffic.range(way)[1]


def test_frames_without_boxes_are_observed_and_take_no_time(tmp_path):
    boxes = [
        (n, 20 + 8 * step)
        for start in (100, 9_999_970)
        for step, n in enumerate(range(start, start + 30))
    ]
    (tmp_path / "det.txt").write_text("".join(f"{n},1,100,{y},40,40,1\n" for n, y in boxes))
    began = time.process_time()
    options = "--fps", 25, "--entrance", 60, 20, 120, 40
    found = counted(tmp_path / "out", "--detections", tmp_path / "det.txt", *options)
    assert time.process_time() - began < 5
    assert (found["out"], found["tracks"], len(found["minutes"])) == (2, 2, 6667)
    assert {(m["seconds"], m["fps"], m["gap"]) for m in found["minutes"][1:-1]} == {(60, 25, "")}
