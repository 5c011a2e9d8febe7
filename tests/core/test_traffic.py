import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from beelens.core.errors import InputError
from beelens.entrance import minutes, overlay, surges, words
from beelens.entrance.formats import mot, poses_csv, summary_json, traffic_csv, zones_json
from beelens.entrance.minutes import Minute
from beelens.entrance.ramp import Ramp
from beelens.entrance.report import charts, page
from beelens.entrance.zones import Layout, Zone, beyond
from tests.core.flights import (
    DOOR,
    LENGTH,
    count,
    film,
    follow,
    leaves,
    passages,
    path,
    returns,
    tally,
)

PASSAGES = {
    "leaves": ([leaves(1, 6)], ["out"]),
    "returns": ([returns(3.5, 6)], ["in"]),
    "lost just short of the entrance": ([path((1, 6, 8), (2, 6, 2))], ["in"]),
    "walks out far and back": ([path((1, 6, 1), (3, 6, 5), (5, 7, 1))], ["out", "in"]),
    "looks out and turns back": ([path((1, 6, 1), (2, 6, 2.3), (2.3, 6.2, 2.3), (3, 6, 1))], []),
    "dithers, then goes in": (
        [path((1, 6, 6), *((2 + n / 2, 6 + n / 5, 1.2 + 0.8 * (n % 4 > 1)) for n in range(9)))],
        ["in"],
    ),
    "flies over the entrance": ([path((1, 0, 6), (1.3, 8, 1), (1.6, 16, 6))], []),
    "is lost over it at full speed": ([path((1, 0, 9), (1.2, 10, 1))], []),
    "lands and leaves": ([path((1, 6, 12), (1.4, 6, 1.4), (3, 6, 1.4), (3.4, 9, 12))], []),
    "stood there from the start": ([path((0, 6, 1), (1, 6, 1), (3, 6, 9))], []),
    "one out just as another goes in": ([returns(1, 6), leaves(2.32, 6)], ["in", "out"]),
    "in past a doubtful stain": (
        [returns(3, 6), path((0, 6.1, 1), (9, 6.1, 1), score=0.3)],
        ["in"],
    ),
    "one out where another just went in": (
        [*(returns(1 + n / 2, 4 + 2 * n) for n in range(5)), leaves(4.6, 12)],
        ["in"] * 5 + ["out"],
    ),
}


@pytest.mark.parametrize("fps", [15, 60])
@pytest.mark.parametrize(("paths", "expected"), PASSAGES.values(), ids=PASSAGES)
def test_a_passage_counts_once(paths, expected, fps):
    assert passages(count(paths, 8, fps=fps)) == expected


LINE = Zone("line", LENGTH * np.array([(2.0, 6), (10, 6)]))
AREA = Zone("area", LENGTH * np.array([(2.0, 6), (10, 6), (10, 8), (2, 8)]))
DITHERING = [(n / 2, 6, 6 + 0.2 * (-1) ** n) for n in range(2, 10)]


@pytest.mark.parametrize(
    ("zone", "stops", "expected"),
    [
        pytest.param(LINE, [(0, 6, 4), *DITHERING, (6, 6, 9)], ["in"], id="dithers across"),
        pytest.param(LINE, [(0, 6, 4), *DITHERING, (6, 6, 4)], [], id="dithers and returns"),
        pytest.param(LINE, [(0, 6, 9), (6, 6, 4)], ["out"], id="the other way"),
        pytest.param(LINE, [(0, 12, 4), (6, 12, 9)], [], id="past its end"),
        pytest.param(AREA, [(0, 6, 4), (6, 6, 10)], ["in", "out"], id="through an area"),
    ],
)
def test_zones_count_crossings(zone, stops, expected):
    traffic = count([path(*stops)], 7, Layout(zones=(zone,)))
    assert [event.direction for event in traffic.events if event.zone == zone.name] == expected


TRAFFIC = [(leaves, returns)[n % 3 > 0](1 + n, 4 + n * 4 % 9) for n in range(12)]


@pytest.fixture(scope="module")
def chunks():
    return follow(film(TRAFFIC, 15))


@pytest.mark.parametrize(
    "affine",
    [[[1, 0, 0], [0, 1, 0]], [[0, -1, 560], [0.7, 0, 0]], [[1, 0, 0], [0, 1, -LENGTH]]],
    ids=["along the top", "along the right", "at the picture's edge"],
)
def test_the_entrance_is_proposed_from_the_tracks(affine):
    moved = (replace(s, bees=s.bees.moved(np.array(affine, float))) for s in film(TRAFFIC, 15))
    traffic = tally(follow(moved)).count()
    assert (traffic.proposed, traffic.entered, traffic.left) == (True, 8, 4)


def test_backwards_in_and_out_swap():
    frames = list(film(TRAFFIC, 15))
    backwards = (replace(s, bees=other.bees) for s, other in zip(frames, frames[::-1], strict=True))
    traffic = tally(follow(backwards)).count()
    assert (traffic.entered, traffic.left) == (4, 8)


def test_without_traffic_the_ramp_gives_a_guess_and_no_count():
    (chunk,) = follow(film([path((0, 8, 6), (3, 8, 6))], 3))
    ramp = Ramp(LENGTH * np.array([(14.0, 9), (2, 9), (2, 3), (14, 3)]))
    traffic = tally([replace(chunk, ramp=ramp)]).count()
    assert beyond(traffic.guess, LENGTH * np.array([3 + 9j, 13 + 9j])).max() < 0
    assert (traffic.entered, traffic.tracks[0].on_ramp) == (None, pytest.approx(3, abs=0.05))
    traffic = tally([chunk]).count()
    assert (traffic.entered, traffic.minutes[0].present) == (None, 1)
    assert "Mark it" in words.advice(traffic)[0]


def test_moving_the_entrance_recounts_the_same_tracks(chunks):
    counter = tally(chunks)
    left_half = np.minimum(DOOR, 7 * LENGTH)
    assert (counter.count(left_half).entered, counter.count().entered) == (2, 8)


def test_behaviours():
    fanning = [path((0, x, 3), (8, x + 0.01, 3)) for x in (4, 6)]
    traffic = count([*fanning, path((0, 12, 1), (8, 12, 11))], 8)
    (minute,) = traffic.minutes
    assert (minute.present, minute.still, round(minute.still_heading)) == (3, 2, 90)
    walker = max(traffic.tracks, key=lambda track: track.speed)
    assert (walker.speed, walker.heading) == pytest.approx((1.25, 180), abs=0.02)
    assert traffic.heat.sum() == pytest.approx(24, abs=0.2)


def test_pollen_goes_by_the_vote_along_a_track():
    briefly = path((3, 11, 7), (3.2, 11, 6), pollen=1), path((3.21, 11, 6), (4.5, 11, 1))
    traffic = count([returns(1, 4, pollen=0.9), returns(2, 8), *briefly], 6)
    assert [event.kind for event in traffic.events] == ["pollen", "", ""]
    assert (traffic.total("pollen"), traffic.total("drones")) == (1, None)


def test_time_that_was_not_observed_is_a_gap_and_bees_do_not_vanish_into_it():
    arrives = path((48, 6, 6), (49.5, 6, 1), (55, 6, 1))
    traffic = count([returns(5, 9), arrives], 150, fps=15, hidden=(50, 125))
    assert [(m.entered, m.gap) for m in traffic.minutes] == [
        (1, ""),
        (None, "not observed"),
        (0, ""),
    ]
    assert traffic.minutes[0].rate("in") == pytest.approx(1.2, abs=0.01)
    row = traffic_csv.minutes([traffic]).splitlines()[2]
    assert row == b"hive.mp4,1,,0,,,,,,,,,,,not observed,,,,"


@pytest.mark.parametrize(
    ("fps", "length", "gap"),
    [(5, LENGTH, minutes.SLOW), (0.5, LENGTH, minutes.SLOW), (30, 12, minutes.SMALL)],
)
def test_below_the_limits_a_minute_is_a_gap(fps, length, gap):
    traffic = tally(follow(film(TRAFFIC, 15, fps), length), Layout(DOOR)).count()
    assert (traffic.minutes[0].gap, traffic.entered, traffic.events) == (gap, None, [])
    assert words.WHAT_TO_CHANGE[gap] in words.advice(traffic)[0]


def day(started, entered, left=20):
    return surges.Day("day", started, [Minute(0, 60, 30, "", entered, left)])


@pytest.mark.parametrize(
    ("earlier", "entered", "expected"),
    [
        pytest.param(["01T14:10Z", "02T15:50+02:00"], 70, "in", id="a surge"),
        pytest.param(["01T14:10Z", "02T13:50Z"], 35, "", id="a little more"),
        pytest.param(["01T08:00Z", "02T08:00Z"], 70, "", id="another time of day"),
        pytest.param(["02T14:00Z", "02T14:10Z"], 70, "", id="one earlier day"),
        pytest.param(["03T13:50Z", "04T14:00Z", "05T14:00Z"], 70, "", id="no earlier day"),
    ],
)
def test_surges(earlier, entered, expected):
    history = surges.History(day(f"2027-06-{when}", 20) for when in earlier)
    assert history.marked(day("2027-06-03T14:00Z", entered))[0].surge == expected


def test_exports_agree_and_keep_a_name_as_text(chunks):
    traffic = tally(chunks, started="2027-06-03T14:00:00+02:00").count()
    traffic = replace(traffic, source=replace(traffic.source, file='=nan,"<b>%d@'))
    summary = summary_json.write(traffic)
    assert [json.loads(summary)[key] for key in ("in", "out", "model_sha256")] == [8, 4, "ab"]
    assert summary_json.read(summary).minutes[0].net == 4
    assert zones_json.read(summary).entrance.tolist() == traffic.layout.entrance.tolist()
    name = b'"\'=nan,""<b>%d@"'
    assert traffic_csv.events([traffic]).splitlines()[1].startswith(name + b",1,1,out,")
    first = poses_csv.of_chunk(traffic.source.file, chunks[0]).splitlines()[0]
    assert first.startswith(
        name + b",30,1,0.898,152.00,12.00,16.00,56.00,160.00,60.00,160.00,20.00"
    )
    assert b"<b>" not in page.recording(traffic)
    (boxes,) = mot.read(mot.write(chunks[0]).splitlines(keepends=True))
    assert boxes[0].tolist() == [31, 152, 12, 16, 56, 0.898]


def test_the_drawing_and_the_chart_show_the_count(chunks):
    traffic = tally(chunks).count()
    painter = overlay.Painter(traffic)
    labels = [label.text for label in painter.at(4.4, chunks[:2]).labels]
    assert labels == ["entrance", "in", "out", "in 2   out 2"]
    assert painter.at(40, chunks).labels[0].text == "not observed"
    bars = ElementTree.fromstring(charts.traffic(traffic)).findall(".//g[@data-time]")
    assert (bars[2].get("data-time"), bars[2][0].text) == ("4", "0:04: 1 in, 1 out")
    assert "70.0 in and 20.0 out" in charts.days([day("2027-06-03T14:00Z", 70)])


def test_the_rose_points_the_way_the_bees_face():
    (few, up), (many, right) = overlay.rose_petals(np.array([355, 88, 90, 92, 95, np.nan]))
    assert (few, many, up[3].tolist(), right[3].round(9).tolist()) == (1, 4, [0, -0.5], [1, 0])


MOT_FORMS = {
    "plain": "1,-1,10.5,20,30,40,0.5,-1,-1,-1\n",
    "Windows": "\ufeff1,-1,10.5,20,30,40,0.5\r\n\r\n",
    "spaces": "1 -1 10.5 20 30 40 0.5",
    "decimal commas": "Hive 3\nframe;id;left;top;width;height;conf\n1;-1;10,5;20;30;40;0,5",
    "other order": "x,y,score,bb_top,bb_left,h,w,frame\n0,0,0.5,20,10.5,40,30,1",
}


@pytest.mark.parametrize("text", MOT_FORMS.values(), ids=MOT_FORMS)
def test_mot_as_people_save_it(text):
    (rows,) = mot.read(text.encode().splitlines(keepends=True))
    assert rows.tolist() == [[1, 10.5, 20, 30, 40, 0.5]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2,1,10,20", "line 2 has no number"),
        ("2,1,nan,20,30,40,1", "line 2 has no number"),
        ("2.5,1,10,20,30,40,1", "line 2 has a frame"),
        ("2,1,10,20,-30,40,1", "line 2 has a box without"),
        ("frame,id,x1,y1,x2,y2", "line 2 names other columns"),
        ("two,1,10,20,30,40", "line 2 has “two”"),
    ],
)
def test_bad_mot_names_the_line_and_the_cause(line, cause):
    with pytest.raises(InputError, match=cause):
        list(mot.read([b"1,1,10,20,30,40,1\n", line.encode()]))


@pytest.mark.parametrize(
    "text",
    ["[", "[]", "{}", '{"entrance": [[0, 0], [1, 1]]}', '{"zones": [{"name": "a", "points": 3}]}'],
)
def test_bad_zones_are_refused(text):
    with pytest.raises(InputError):
        zones_json.read(text.encode())
