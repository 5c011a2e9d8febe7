"""What the manual of 0.2.0 shows still works."""

import csv
from pathlib import Path

import distributed
import numpy as np
import pytest
from PIL import Image

from beelens.api import Layout, count_traffic, find_bees, find_visits, measure_wings
from beelens.cli import main
from beelens.flowers import scoring
from bench.traffic import film
from training.entrance import drawn

OPTIONS = {
    "wings": "out colony caste standard limits classifier export model again",
    "entrance": "out annotate entrance zones model detections fps size again cluster",
    "flowers": "out flowers interval start camera hidden bee-size model again cluster method bee",
    "app": "out port no-browser",
}
WINGS = {
    "wings.csv": "file colony wing status reason x1 y19 cubital_index hantel_index discoidal_shift "
    "precubital_index discoidal_shift_landmark_7 used verdict corrected origin model picture_width "
    "picture_height",
    "colonies.csv": "rank colony caste wings wings_used cubital_index_sd cubital_index_ci_low "
    "cubital_index_ci_high standard wings_judged wings_within share_within lineage "
    "lineage_typicality nearest_subspecies notes",
}
TRAFFIC = {
    "bees.csv": "file frame track score x y w h head_x head_y stinger_x stinger_y heading time "
    "filled pollen",
    "events.csv": "file time track direction kind",
    "minutes.csv": "file minute clock seconds fps in out net pollen_in drones present still "
    "still_heading surge gap",
    "tracks.csv": "file track start end speed on_ramp heading kind",
}
VISITS = {
    "visits.csv": "camera recording flower arrival departure duration_s first_frame last_frame "
    "frames status species doubt reason",
    "hours.csv": "observed_minutes observed_frames visits unsure visits_per_hour",
    "bees.csv": "file frame score x y w h time flower visit",
    "unobserved.csv": "file frame from to seconds reason",
    "recordings.csv": "interval_s bee_size visits recall recall_low notes",
}


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def missing(tables, out="results"):
    headers = {n: next(csv.reader(Path(out, n).read_text("utf-8").splitlines())) for n in tables}
    return [(n, column) for n in tables for column in tables[n].split() if column not in headers[n]]


@pytest.mark.parametrize("command", OPTIONS)
def test_options(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert {f"--{name}" for name in OPTIONS[command].split()} < {*capsys.readouterr().out.split()}


def test_wings(sheet):
    sheet("hive-1.jpg", 3)
    sheet("hive-2/a.png", 1)
    results = measure_wings(["hive-1.jpg", "hive-2/"])
    seen = {
        (w.colony, w.status, w.indices.cubital_index > 1, w.landmarks.shape) for w in results.wings
    }
    assert seen == {(name, "ok", True, (19, 2)) for name in ("hive-1", "hive-2")}
    places = results.ranking("carnica").places
    assert {(p.summary.name, 0 <= p.share <= 1, p.summary.lineage) for p in places} == {
        (name, True, "") for name in ("hive-1", "hive-2")
    }
    assert (results.problems, results.empty) == ({}, [])
    results.write("results", export=["tps"])
    assert missing(WINGS) == []
    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": False, "n_workers": 1}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options, protocol="tcp", scheduler_kwargs=scheduler) as dask:
        command = "wings hive-1.jpg hive-2 --out far --standard mellifera --export tps --cluster"
        assert main([*command.split(), dask.scheduler_address]) == 0
    for name in ("wings.csv", "wings.tps"):
        assert Path("far", name).read_bytes() == Path("results", name).read_bytes()


def test_the_entrance():
    board = drawn.board(0, 2, 70, (200, 300))[0]
    Image.fromarray(board).save("ramp.jpg")
    still = find_bees("ramp.jpg")
    assert len(still.bees) == len(still.bees.heading) == 2
    film.save(Path("hive-3.mp4"), (np.roll(board, n, 1) for n in range(15)), 15)
    recording = count_traffic("hive-3.mp4")
    assert (recording.traffic.entered, recording.traffic.left, recording.problem) == (
        None,
        None,
        "",
    )
    traffic = recording.recount(Layout(entrance=np.array([[0, 0], [30, 0], [30, 9], [0, 9]])))
    assert [(minute.start, minute.net, minute.gap) for minute in traffic.minutes] == [(0, 0, "")]
    assert sum(len(chunk.time) for chunk in recording.chunks()) == 15
    recording.write("results")
    recording.annotate("results/annotated.mp4")
    assert missing(TRAFFIC) == []
    files = {"tracks.txt", "zones.json", "summary.json", "report.html", "annotated.mp4"}
    assert files < {path.name for path in Path("results").iterdir()}


def test_flowers():
    Path("study").mkdir()
    for seed in range(3):
        Image.fromarray(drawn.board(seed, 1, 70, (200, 300))[0]).save(f"study/{seed}.png")
    Path("flowers.csv").write_text("camera,flower,x,y,w,h\nstudy,Cluster 1,0,0,300,200\n")
    study = find_visits("study", "results", flowers="flowers.csv")
    assert {visit.flower for visit in study.recordings[0].counted} <= {"Cluster 1"}
    command = "flowers study/ --flowers flowers.csv --out results --interval 1 --start 11:00"
    assert main(command.split()) == 0
    assert callable(scoring.by_frame)
    assert missing(VISITS) == []
    assert Path("results/map-study.svg").exists()
    assert Path("results/review/study.flowers.json").exists()
