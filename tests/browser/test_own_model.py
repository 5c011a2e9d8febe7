"""From corrections to a new model, and back into the app and the command line."""

import csv
import json
import shutil
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from beelens.cli import main
from beelens.entrance.bees import Bees
from beelens.entrance.formats import yolo
from beelens.wings.formats import dw_png
from beelens.wings.wing import Wing
from improve import __main__ as improve
from improve.jobs import JOBS
from parity.compare import ParityError, encoded
from tests.browser.stored import stored
from training import raster
from training.entrance import drawn
from training.wings import samples


@pytest.fixture(scope="module")
def corrections(tmp_path_factory):
    """A user who marks both ends well inside the body, as the shipped model does not."""
    folder = tmp_path_factory.mktemp("set")
    for name in ("images", "labels"):
        (folder / name).mkdir()
    for seed in range(4):
        image, bees = drawn.board(seed, 12, 48, (240, 320))
        ends = np.stack([bees.head, bees.stinger], 1)
        marked = Bees.from_ends(0.7 * ends + 0.3 * ends.mean(1, keepdims=True))
        Image.fromarray(image).save(folder / f"images/{seed}.png")
        (folder / f"labels/{seed}.txt").write_bytes(yolo.write_bees(marked, (320, 240)))
    return folder


@pytest.fixture
def shared_browser(monkeypatch, context):
    """Playwright cannot be started twice on one thread."""
    monkeypatch.setattr(improve, "chromium", lambda: nullcontext(context))


def run(monkeypatch, job, data, out, **changes):
    recipe = replace(JOBS[job].recipe, **changes)
    monkeypatch.setitem(JOBS, job, replace(JOBS[job], recipe=recipe))
    improve.main([job, str(data), "--out", str(out)])


@pytest.mark.usefixtures("shared_browser")
def test_corrections_become_a_model_that_both_hosts_name(app, corrections, tmp_path, monkeypatch):
    archive, out = shutil.make_archive(tmp_path / "set", "zip", corrections), tmp_path / "mine"
    run(monkeypatch, "entrance", archive, out, steps=30, batch_size=8, learning_rate=2e-3)
    [(before, after)] = json.loads((out / "eval-test.json").read_text())[
        "before_and_after"
    ].values()
    assert after < before
    version, picture = (
        json.loads((out / "pose.json").read_text())["version"],
        corrections / "images/3.png",
    )

    assert main(["entrance", str(picture), "--model", str(out), "--out", str(tmp_path / "r")]) == 0
    assert version in (tmp_path / "r/pictures.csv").read_text()
    with (tmp_path / "r/bees.csv").open() as file:
        assert len(list(csv.DictReader(file))) == 12

    page = app.page
    app.go("settings")
    (tmp_path / "pose.onnx").write_bytes(b"another file")
    page.get_by_label("Load a model").set_input_files([tmp_path / "pose.onnx", out / "pose.json"])
    expect(page.get_by_text("does not match the sha256")).to_be_visible()
    page.get_by_label("Load a model").set_input_files([out / "pose.onnx", out / "pose.json"])
    expect(page.get_by_text(version)).to_be_visible()
    page.reload()
    app.go("entrance")
    page.get_by_label("Choose videos or pictures").set_input_files(picture)
    expect(page.locator(".answer")).to_contain_text("12 bees")
    assert [still["model"] for still in stored(app, "stills")["stills"]] == [version]


def test_a_worse_wing_model_is_refused(tmp_path, monkeypatch):
    for seed in range(4):
        density, landmarks = samples.drawn_wing(seed)
        picture = Image.fromarray(raster.to_bytes(0.9 * np.exp(-density)))
        wing = Wing("", landmarks=landmarks.round(), picture_size=picture.size)
        (tmp_path / f"{seed}.dw.png").write_bytes(dw_png.write(wing, encoded(picture)))
    with pytest.raises(SystemExit, match="worse"):
        run(
            monkeypatch,
            "wings",
            tmp_path,
            tmp_path / "mine",
            steps=1,
            batch_size=2,
            learning_rate=0.2,
        )
    assert not (tmp_path / "mine").exists()


@pytest.mark.usefixtures("shared_browser")
def test_a_model_that_fails_parity_is_refused(corrections, tmp_path, monkeypatch):
    def disagree(*_):
        raise ParityError("bee 1 differs")

    job = replace(JOBS["entrance"], error=lambda _: ("error", 0), parity=disagree)
    monkeypatch.setitem(JOBS, "entrance", job)
    with pytest.raises(SystemExit, match=r"disagree.*bee 1"):
        run(monkeypatch, "entrance", corrections, tmp_path / "mine", steps=1, batch_size=2)
    assert not (tmp_path / "mine").exists()


def test_an_archive_that_unpacks_too_far_is_refused(corrections, tmp_path, monkeypatch):
    monkeypatch.setattr(improve, "MAX_UNPACKED_BYTES", 1000)
    archive = shutil.make_archive(tmp_path / "set", "zip", corrections)
    with pytest.raises(SystemExit, match="unpacks to more than"):
        run(monkeypatch, "entrance", archive, tmp_path / "mine")
