"""The flower job's graphs in all three runtimes, and the whole job in both hosts."""

import json
import platform

import numpy as np
import pytest
from PIL import Image

from beelens.api import find_visits
from beelens.flowers.analysis import Scan, analyse
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import flower_run
from beelens.native.models import Model, shipped_releases
from beelens.native.scenes import LocalHost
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
    native = finish(stacked(LocalHost(), list(map(str, paths)), "visitors", ""))["bees"]
    native = native.reshape(-1, 13)
    assert (native[:, 0] > 0.5).sum() >= 2
    in_torch = predictor(load_network(release), ("bees", "light"))(as_input(paths))["bees"]
    close("torch", "bee", in_torch, native, TORCH_TOLERANCE)
    in_browser = probe.stacked("visitors", [path.read_bytes() for path in paths])["bees"]
    close("browser", "bee", native, in_browser.reshape(-1, 13), WEB_TOLERANCE)


# Of a box in pixels, and of a score. The hosts' JPEG decoders differ by a level or two, as do
# their conversions of a video's colours on other processors than x86.
SAME, NEAR = (WEB_TOLERANCE, 1e-4), (1.5, 0.03)
TOLERANCES = {
    "png": SAME,
    "plain.mp4": SAME if platform.machine() in ("x86_64", "AMD64") else NEAR,
    "mjpeg.avi": NEAR,
}


@pytest.mark.parametrize("kind", TOLERANCES)
def test_the_app_and_the_command_line_see_the_same_bees(probe, frames, tmp_path, kind):
    pixels, score = TOLERANCES[kind]
    if kind == "png":
        paths = [tmp_path / f"{frame.stem}.png" for frame in frames]
        for path, frame in zip(paths, frames, strict=True):
            path.write_bytes(encoded(Image.open(frame)))
    else:
        paths = [GOOD[kind].save(tmp_path / kind, (np.asarray(Image.open(f)) for f in frames))]
    [analysis] = find_visits(paths, tmp_path / "out").recordings
    names = {"paths": [path.name for path in paths]}
    [source], _, _ = probe.job("flowers.app.scanning.discover", names, paths).value
    found, _ = probe.job("flowers.app.scanning.look_into", {"source": source}, paths).value
    recording = flower_run.to_recording(json.loads(found["record"]))
    for field in "id", "files", "frames", "stamps":
        assert getattr(recording, field) == getattr(analysis.recording, field)
    given = {"record": found["record"], "folder": ".", "camera": Camera("a")}
    reports = probe.job(
        "flowers.app.scanning.watch", given | {"first": 0, "bee_size": None}, paths
    ).reports
    parts = [flower_run.to_part(json.loads(r["part"]["record"])) for r in reports if r["part"]]
    sides = analysis, analyse(Scan(recording, parts), Camera("a"))
    ours, theirs = (side.scan.sightings[side.bees] for side in sides)
    ours, theirs = (bees[np.lexsort((bees.centre[:, 0], bees.frame))] for bees in (ours, theirs))
    assert len(ours) >= 12
    assert ours.frame.tolist() == theirs.frame.tolist()
    assert len({tuple((v.first, v.last, v.status) for v in side.visits) for side in sides}) == 1
    close(kind, "score", ours.score[:, None], theirs.score[:, None], score)
    close(kind, "box", ours.rows[:, 2:6], theirs.rows[:, 2:6], pixels)
