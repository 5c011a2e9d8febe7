import csv
import json
import shutil
from contextlib import aclosing
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

from beelens import api
from beelens.cli import main
from beelens.entrance import job
from beelens.entrance.chunk import Chunk
from beelens.native.local import run
from beelens.native.models import shipped_releases
from beelens.native.scenes import LocalHost
from bench.traffic import film
from tests.browser import hive
from tests.core import flights
from training.entrance import drawn, pasting

PATHS = [(flights.leaves, flights.returns)[n % 3 > 0](0.5 + n, 4 + n * 4 % 9) for n in range(6)]
FPS, SECONDS = 15, 8


def entrance(out, *arguments, code=0):
    assert main(["entrance", *map(str, arguments), "--out", str(out)]) == code


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def summary(out):
    return json.loads((out / "summary.json").read_bytes())


def drawn_hive(path):
    """Four drawn bees go in and two come out."""
    board, _ = drawn.board(0, 0, flights.LENGTH, flights.SIZE[::-1])
    sprite = drawn.bee(np.random.default_rng(0))

    def pictures():
        for sighting in flights.film(PATHS, SECONDS, FPS):
            image = board.copy()
            for centre, heading in zip(sighting.bees.centre, sighting.bees.heading, strict=True):
                pasting.paste(
                    image, sprite, pasting.Placement(centre, np.radians(heading - 90), 56)
                )
            yield image

    return film.save(path, pictures(), FPS)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return drawn_hive(tmp_path_factory.mktemp("video") / "hive.mp4")


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """Quick models, for tests of what is done with a video and not of what is seen in it."""
    return hive.stand_ins(tmp_path_factory.mktemp("models"))


def test_a_video_gives_its_traffic_and_an_annotated_copy(video, tmp_path, capsys):
    entrance(tmp_path, video, "--annotate")
    assert "4 bees went in and 2 came out" in capsys.readouterr().out
    events = [(e["direction"], float(e["time"])) for e in rows(tmp_path / "events.csv")]
    true = [("out", 0.5), ("in", 2.8), ("out", 3.5), ("in", 3.8), ("in", 5.8), ("in", 6.8)]
    assert events == [(way, pytest.approx(time, abs=0.15)) for way, time in true]
    assert summary(tmp_path)["model_sha256"] == LocalHost().release("pose").sha256
    boxes = np.loadtxt(tmp_path / "tracks.txt", delimiter=",")
    assert [int(bee["frame"]) + 1 for bee in rows(tmp_path / "bees.csv")] == boxes[:, 0].tolist()
    with av.open(str(tmp_path / "files/hive.mp4/annotated.mp4")) as annotated:
        frames = list(annotated.decode(video=0))
    assert (len(frames), frames[30].time) == (FPS * SECONDS, 2)
    red, _, blue = frames[30].to_ndarray(format="rgb24")[:100].astype(int).transpose(2, 0, 1)
    assert (red - blue > 130).sum() > 300, "the entrance is outlined in orange"


def test_a_stopped_run_resumes_to_the_same_tracks(video):
    async def watch(after=None, count=9):
        host, chunks = LocalHost(), []
        async with aclosing(job.watch(host, await host.open_video(str(video)), after)) as coming:
            async for chunk in coming:
                chunks.append(chunk.to_bytes())
                if len(chunks) == count:
                    break
        return chunks

    (first,) = run(watch(count=1))
    assert [first, *run(watch(Chunk.from_bytes(first)))] == run(watch())


def test_a_folder_with_namesakes_a_broken_file_and_a_cut_video(video, tmp_path, capsys):
    source, out = tmp_path / "in", tmp_path / "in/out"
    for seed, name in enumerate(["a/=1.png", "b/=1.png"]):
        (source / name).parent.mkdir(parents=True)
        image, bees = drawn.board(seed, 3 + seed, 70, (300, 400))
        Image.fromarray(image).save(source / name)
    (source / "broken.mp4").write_bytes(b"no video")
    with av.open(str(video)) as whole, av.open(str(tmp_path / "whole.mkv"), "w") as copy:
        stream = copy.add_stream_from_template(whole.streams.video[0])
        for packet in (packet for packet in whole.demux(video=0) if packet.size):
            packet.stream = stream
            copy.mux(packet)
    data = (tmp_path / "whole.mkv").read_bytes()
    (source / "cut.mkv").write_bytes(data[: len(data) // 2])
    for skipped in (False, True):
        entrance(out, source, code=1)
        said = capsys.readouterr()
        assert ("3 of 3 files" in said.out) == skipped
        assert [name in said.err for name in ("broken.mp4", "cut.mkv", "png")] == [
            True,
            True,
            False,
        ]
    assert [(p["file"], p["bees"]) for p in rows(out / "pictures.csv")] == [
        ("a/=1.png", "3"),
        ("b/=1.png", "4"),
    ]
    boxes = [
        [b[name] for name in "xywh"] for b in rows(out / "bees.csv") if b["file"] == "b/=1.png"
    ]
    assert abs(np.array(boxes, float)[:, None] - bees.box).max(-1).min(0).max() < 20
    assert summary(out)["problem"]
    assert 1 < summary(out)["end"] < SECONDS - 1


def test_another_model_is_named_and_its_results_are_made_anew(tmp_path, capsys):
    Image.fromarray(drawn.board(0, 2, 70, (200, 300))[0]).save(tmp_path / "a.png")
    own = shutil.copytree(shipped_releases()["pose"], tmp_path / "own")
    metadata = json.loads((own / "pose.json").read_bytes()) | {"version": "mine"}
    (own / "pose.json").write_text(json.dumps(metadata))
    entrance(tmp_path / "out", tmp_path / "a.png")
    entrance(tmp_path / "out", tmp_path / "a.png", "--model", own)
    assert rows(tmp_path / "out/pictures.csv")[0]["model"] == "mine"
    entrance(tmp_path / "out", tmp_path / "a.png", "--model", tmp_path, code=2)
    assert "is not a release" in capsys.readouterr().err


def test_several_videos_share_the_tables(video, tmp_path):
    # Padding makes it another file.
    (tmp_path / "second.mp4").write_bytes(video.read_bytes() + b"\0\0\0\x08free")
    season = api.survey_entrance([video, tmp_path / "second.mp4"], tmp_path / "out")
    assert sorted((name, s.entered) for name, s in season.videos.items()) == [
        ("hive.mp4", 4),
        ("second.mp4", 4),
    ]
    assert (summary(tmp_path / "out")["in"], len(rows(tmp_path / "out/events.csv"))) == (8, 12)
    assert not (tmp_path / "out/tracks.txt").exists()
    assert (tmp_path / "out/files/second.mp4/tracks.txt").exists()


def test_zones_that_are_given_back_stay_and_only_the_count_is_redone(stand_ins, tmp_path, capsys):
    video = film.save(tmp_path / "hive.mp4", hive.film(1)[0][:40], hive.RATE)
    other, out = tmp_path / "second.mp4", tmp_path / "e"
    other.write_bytes(video.read_bytes() + b"\0\0\0\x08free")
    entrance(out, video, "--model", stand_ins)
    assert Image.open(out / "entrance.jpg").size == hive.SIZE
    for zones in (out / "zones.json", out / "files/hive.mp4/zones.json"):
        zones.write_text(text := json.dumps({"entrance": [[0, 0], [9, 0], [9, 9], [0, 9]]}))
        entrance(
            out,
            video,
            other,
            "--model",
            stand_ins,
            "--zones",
            zones,
            *["--annotate"] * (zones.parent != out),
        )
        assert (zones.read_text(), summary(out)["in"]) == (text, 0)
        assert "Skipped" in capsys.readouterr().out
    assert not (out / "entrance.jpg").exists()
    entrance(out, video, "--entrance", 5000, 5000, 10, 10, code=2)


def test_a_hive_keeps_its_calibration_for_its_later_recordings(stand_ins, tmp_path, monkeypatch):
    real, given = job.watch, []

    async def watch(host, video, after, known):
        given.append((video.created[:10], known and known.bees))
        async for chunk in real(host, video, after, known=known):
            # The day of the month stands for what the teacher saw.
            bees = 100 + int(video.created[8:10])
            yield replace(chunk, calibration=replace(chunk.calibration, bees=bees, trusted=True))

    monkeypatch.setattr(job, "watch", watch)
    board = np.asarray(hive.picture({0: (80, 120)}))
    for run_of in ({"north": 1, "north/videos": 2}, {"north": 3, "south": 4}):
        paths = [tmp_path / site / f"2026-06-0{day}_12-00-00.mp4" for site, day in run_of.items()]
        for path, day in zip(paths, run_of.values(), strict=True):
            path.parent.mkdir(exist_ok=True)
            film.save(path, (np.roll(board, day + n, 1) for n in range(3)), 3)
        api.survey_entrance(paths, tmp_path / "out", model=stand_ins)
    assert [known for _, known in sorted(given)] == [None, 101, 101, None]


def test_clips_are_one_recording_that_goes_on_where_it_stopped(stand_ins, tmp_path, monkeypatch):
    board = np.asarray(hive.picture({0: (80, 120)}).resize((160, 120)))
    grain = np.random.default_rng(0).integers(0, 8, (120, 120, 160, 1), np.uint8)
    out, real, resumed = tmp_path / "out", job.watch, []

    def watch(host, video, after, **options):
        resumed.append(after and round(after.end))
        return real(host, video, after, **options)

    monkeypatch.setattr(job, "watch", watch)
    for day, second in ((1, "00"), (1, "20"), (2, "00")):
        path = tmp_path / f"in/north/2026-06-0{day}/2026-06-0{day}_12-00-{second}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        film.save(path, (board // 8 * 7 + g for g in np.roll(grain, len(resumed), 0)[:60]), 3)
        season = api.survey_entrance(tmp_path / "in", out, model=stand_ins)
    assert resumed == [None, 12, None]
    assert list(season.hives.values()) == ["north", "north"]
    assert [(m["clock"][:19], round(float(m["seconds"]))) for m in rows(out / "minutes.csv")] == [
        ("2026-06-01T12:00:00", 40),
        ("2026-06-02T12:00:00", 20),
    ]


def detections(path, first=1, score=0.9, order=iter):
    lines = [
        f"{sighting.index + first},-1,{','.join(map(str, box))},{score},-1,-1,-1\n"
        for sighting in flights.film([flights.path((0, 14, 9), (9, 14, 9)), *PATHS], SECONDS, 25)
        for box in sighting.bees.box
    ]
    path.write_text("".join(order(lines)))
    return path


@pytest.mark.parametrize(
    "form", [{}, {"first": 0}, {"score": -1}, {"score": 0.3}, {"order": reversed}], ids=str
)
def test_another_detectors_boxes(tmp_path, form):
    entrance(tmp_path, "--detections", detections(tmp_path / "det.txt", **form), "--fps", 25)
    assert [summary(tmp_path)[key] for key in ("in", "out", "tracks", "model")] == [4, 2, 7, None]
    assert np.loadtxt(tmp_path / "tracks.txt", delimiter=",")[0, 0] == form.get("first", 1)
    assert rows(tmp_path / "bees.csv")[0]["frame"] == "0"


def test_the_entrance_and_zones_can_be_given(tmp_path):
    zones = {"zones": [{"name": "edge", "points": [[640, 120], [0, 120]]}]}
    (tmp_path / "zones.json").write_text(json.dumps(zones))
    boxes = "--detections", detections(tmp_path / "det.txt"), "--fps", 25
    entrance(
        tmp_path / "out", *boxes, "--entrance", 120, 20, 180, 40, "--zones", tmp_path / "zones.json"
    )
    found = summary(tmp_path / "out")
    assert (found["in"], found["out"], found["entrance_proposed"]) == (1, 2, False)
    assert (found["zones"][0]["in"], len(rows(tmp_path / "out/crossings.csv"))) == (4, 6)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1,1,5,5,40,40,1", [], "needs --fps"),
        ("1,1,5,5,40,40,1", ["--fps", "0"], "frame rate"),
        ("1,1,.5,.5,.1,.1,1", ["--fps", "25"], "in pixels"),
        ("1,1,5,5,40,40,1\n" * 1001, ["--fps", "25"], "frame 1 has more than 1000"),
        ("x" * 5000, ["--fps", "25"], "not MOT text"),
        ("", ["--fps", "25"], "no boxes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_detections_write_nothing(tmp_path, capsys, text, options, cause):
    (tmp_path / "det.txt").write_text(text)
    entrance(tmp_path / "out", "--detections", tmp_path / "det.txt", *options, code=2)
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
