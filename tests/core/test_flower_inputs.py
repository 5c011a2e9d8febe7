import json

import pytest

from beelens.core.errors import InputError
from beelens.flowers import background
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import flower_run, flowers_csv
from beelens.flowers.scan import TOO_DARK
from beelens.flowers.sightings import Part, Sightings
from beelens.flowers.timeline import Timeline
from tests.core.flower_builders import CAMERA, analysed, bee, scan


@pytest.mark.parametrize(
    ("file", "start", "first", "expected"),
    [
        ("a.avi", "2025-05-01T11:00", True, "2025-05-01T11:00:00"),
        ("b.avi", "2025-05-01T11:00", False, ""),
        ("2025-05-03.avi", "2025-05-01T11:00", False, "2025-05-03T11:00:00"),
        ("2025-05-03.avi", "9:30", True, "2025-05-03T09:30:00"),
        ("20250503_120500.avi", None, False, "2025-05-03T12:05:00"),
    ],
)
def test_a_video_s_start(file, start, first, expected):
    recording = scan(seconds=None, file=file).recording
    assert Timeline.of(recording, Camera("", (), 1, start), first).clock(0) == expected


@pytest.mark.parametrize(
    "seconds", [[0, 1], range(35), range(1000), [*range(200), *range(9000, 9200)]]
)
def test_backgrounds_cover_every_frame_and_cross_no_long_gap(seconds):
    timeline = Timeline.of(scan(seconds=list(seconds)).recording, CAMERA)
    blocks = background.plan(timeline, 24)
    assert [f for block in blocks for f in range(block.first, block.stop)] == [*range(len(seconds))]
    for block in blocks:
        assert block.anchors[0] <= block.first < block.stop <= block.anchors[-1] + 1
        span = timeline.elapsed[block.anchors[-1]] - timeline.elapsed[block.anchors[0]]
        assert min(120, len(seconds) - 1) <= span < 200


def test_outlines_come_back_as_written():
    cameras = [Camera("=a", CAMERA.flowers, 2, "11:00"), Camera("b", [])]
    assert flowers_csv.read(flowers_csv.write(cameras)) == {"=a": cameras[0], "b": cameras[1]}


def test_boxes_from_a_spreadsheet_serve_any_camera():
    cameras = flowers_csv.read("\ufeffFlower;X;Y;Width;Height\r\nÄ;10,5;20;30;40\r\n".encode())
    [flower] = flowers_csv.choose(cameras, "east", alone=False).flowers
    assert (flower.name, flower.outline[2]) == ("Ä", (40.5, 60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "not a table of outlines"),
        ("flower,x,y\nA,1,2\nA,5,6", "three corners"),
        ("flower,x,y,w,h\nA,1,2,3,4\nA,1,2,3,4", "second box"),
        ("flower,x,y,w,h,interval\nA,1,2,3,4,0", "interval"),
        ("flower,x,y,w,h,start\nA,1,2,3,4,noon", "start"),
        ("camera,flower,x,y,w,h\nc1,A,1,2,3,4", "none is for the camera “c2”"),
    ],
)
def test_bad_outlines_name_their_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        flowers_csv.choose(flowers_csv.read(text.encode()), "c2", alone=False)


@pytest.mark.parametrize(
    "damage",
    [
        lambda r: r.update(format=2),
        lambda r: r.update(kind="other"),
        lambda r: r["recording"].update(frames=5),
        lambda r: r["recording"].update(stamps=[1] * 100),
        lambda r: r["parts"][0].update(rows="AAAA"),
        lambda r: r["parts"][0].update(unread=[[100, "why"]]),
        lambda r: r["camera"].update(flowers=[{"name": "A", "outline": "text"}]),
        lambda r: r.pop("sheets"),
    ],
)
def test_a_saved_run_opens_whole_or_not_at_all(damage):
    data = flower_run.write(flower_run.Run(scan(bee([3, 4]), unread=[9]), CAMERA, b"jpeg", [b""]))
    assert flower_run.write(flower_run.read(data)) == data
    record = json.loads(data)
    damage(record)
    with pytest.raises(InputError):
        flower_run.read(json.dumps(record).encode())


@pytest.mark.parametrize("shots", [2, 3, 10])
def test_the_pauses_between_bursts_are_not_observed(shots):
    seconds = [60 * burst + shot / 4 for burst in range(20) for shot in range(shots)]
    analysis = analysed(bee([0, 1]), seconds=seconds)
    assert analysis.timeline.covers.sum() == pytest.approx(20 * shots / 4)
    assert [visit.status for visit in analysis.visits] == ["unsure"]
    assert [note.code for note in analysis.notes] == ["flowers.bursts"]


def test_causes_are_stored_as_codes_and_old_sentences_become_them():
    record = flower_run.from_part(Part(0, 2, Sightings(), {1: TOO_DARK}))
    assert record["unread"] == [(1, {"code": "flowers.too_dark", "values": {}})]
    for unread in record["unread"], [(1, "it is too dark to show a bee")]:
        assert flower_run.to_part(record | {"unread": unread}).unread[1].code == TOO_DARK.code
