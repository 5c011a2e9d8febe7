"""The flower job's graphs in all three runtimes, and the whole job in both hosts."""

import json

import numpy as np
import pytest
from PIL import Image

from beelens.api import find_visits
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import flower_run
from beelens.flowers.sightings import Sightings
from beelens.native.models import Model, shipped_releases
from beelens.native.scenes import LocalSceneHost
from export.release import load_network
from parity.compare import TORCH_TOLERANCE, WEB_TOLERANCE, close, encoded
from parity.inside.looking import stacked
from parity.scenes import finish
from parity.videos import GOOD
from training.flowers.sequences import TrueVisit, sample
from training.loop import predictor


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("east")
    sample(folder, 16, [TrueVisit(0, 0, 4), TrueVisit(3, 0, 2), TrueVisit(2, 9, 13)], length=32)
    return sorted(folder.iterdir())


def as_input(paths):
    return (
        np.stack([np.asarray(Image.open(p)).transpose(2, 0, 1) for p in paths]).astype("f4") / 255
    )


def test_the_background_is_the_median(frames):
    stack = as_input(frames[:7])
    result = Model(shipped_releases()["background"], "background")(stack)["background"]
    assert np.array_equal(result[0], np.median(stack, 0))


def test_all_three_agree(probe, frames, tmp_path):
    release, paths = shipped_releases()["visitors"], [tmp_path / "a.png", tmp_path / "b.png"]
    for path, frame in zip(paths, (frames[1], frames[7]), strict=True):
        path.write_bytes(encoded(Image.open(frame)))
    native = finish(stacked(LocalSceneHost(), list(map(str, paths)), "visitors", ""))["bees"]
    native = native.reshape(-1, 13)
    assert (native[:, 0] > 0.5).sum() >= 2
    in_torch = predictor(load_network(release), ("bees", "light"))(as_input(paths))["bees"]
    close("torch", "bee", in_torch, native, TORCH_TOLERANCE)
    in_browser = probe.stacked("visitors", [path.read_bytes() for path in paths])["bees"]
    close("browser", "bee", native, in_browser.reshape(-1, 13), WEB_TOLERANCE)


# In pixels. The two hosts' decoders differ by a level or two on lossy files.
@pytest.mark.parametrize(
    ("kind", "tolerance"), [("png", WEB_TOLERANCE), ("plain.mp4", 2), ("mjpeg.avi", 2)]
)
def test_the_app_and_the_command_line_see_the_same_bees(probe, frames, tmp_path, kind, tolerance):
    if kind == "png":
        paths = [tmp_path / f"{frame.stem}.png" for frame in frames]
        for path, frame in zip(paths, frames, strict=True):
            path.write_bytes(encoded(Image.open(frame)))
    else:
        paths = [GOOD[kind].save(tmp_path / kind, (np.asarray(Image.open(f)) for f in frames))]
    [analysis] = find_visits(paths, tmp_path / "out").recordings
    source = {"name": "a", "camera": "a", "folder": ".", "files": [path.name for path in paths]}
    record = probe.job("flowers.app.scanning.look_into", {"source": source}, paths).value[0][
        "record"
    ]
    assert json.loads(record)["stamps"] == analysis.recording.stamps
    given = {"record": record, "folder": ".", "camera": Camera("a"), "first": 0, "bee_size": None}
    reports = probe.job("flowers.app.scanning.watch", given, paths).reports
    parts = [flower_run.to_part(json.loads(r["part"]["record"])) for r in reports if r["part"]]
    sides = []
    for seen in (analysis.scan.sightings, Sightings.join([part.sightings for part in parts])):
        rows = seen[(seen.score > 0.5) & (seen.frame > 8) & (seen.frame < 14)].rows
        sides.append(rows[np.lexsort((rows[:, 2], rows[:, 0])), :6])
    assert len(sides[0]) >= 5
    close(kind, "bee", *sides, tolerance)
