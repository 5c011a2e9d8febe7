"""The app and the command line give the same events from the same poses."""

import numpy as np
import pytest

from beelens.cli import main
from beelens.entrance.native.detections import Detections

FPS = 25


def crowd(path):
    """Sixty bees that wander in and out at the top, seen with noise and misses."""
    rng, lines = np.random.default_rng(0), []
    for _ in range(60):
        steps = rng.normal((0, rng.uniform(3, 7)), 2, (200, 2)).cumsum(0)
        walk = [p for p in steps + np.array([rng.uniform(100, 700), 40]) if p[1] < 450]
        start = rng.integers(30, 600)
        for frame, (x, y) in enumerate(walk[:: rng.choice([1, -1])], start):
            if rng.random() > 0.1:
                lines.append((frame, -1, x - 20, y - 25, 40, 50, rng.uniform(0.5, 1)))
    np.savetxt(path, sorted(lines), "%d,%d,%.2f,%.2f,%.2f,%.2f,%.2f")
    return path


@pytest.mark.parametrize("real", [False, True], ids=["drawn", "BEE2413"])
def test_same_events_from_the_same_poses(probe, request, tmp_path, real):
    path, entrance = crowd(tmp_path / "crowd.txt"), [[0, 0], [800, 0], [800, 60], [0, 60]]
    options = ["--detections", str(path), "--fps", str(FPS), "--out", str(tmp_path / "out")]
    if real:
        [path] = (request.getfixturevalue("data") / "evaluate/entrance/tracks/BEE2413").rglob(
            "gt.txt"
        )
        entrance = [[0, 0], [950, 0], [950, 300], [0, 300]]
        options += ["--detections", str(path)]
    options += ["--entrance", "0", "0", *map(str, entrance[2])]
    assert main(["entrance", *options]) == 0
    with (tmp_path / "spool").open("w+b") as spool:
        boxes = Detections(path, spool)
        frames = [(seen.index, seen.time, seen.bees.rows) for seen in boxes.sightings(FPS)]
    given = {"frames": frames, "size": boxes.size, "length": boxes.length, "sure": boxes.sure}
    chunks = probe.job("probe.probing.follow", given).value
    recording = {
        "id": path.name,
        "source": {"file": path.name, "size": boxes.size, "duration": boxes.frames / FPS},
        "layout": {"entrance": entrance, "ramp": None, "zones": []},
        "chunks": len(chunks),
        "pictureTime": 0,
        "problem": "",
    }
    for name in ("events.csv", "minutes.csv", "tracks.csv"):
        given = {"recording": recording, "days": [], "name": name, "stored_chunks": chunks}
        [report] = probe.job("entrance.app.recordings.write", given).reports
        assert report["piece"] == (tmp_path / "out" / name).read_bytes()
    assert (tmp_path / "out/events.csv").read_bytes().count(b"\n") > 5
