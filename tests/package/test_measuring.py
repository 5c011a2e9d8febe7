"""The shipped models on drawn wings, whose landmarks are known."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw

from beelens.api import measure_wings
from beelens.core.geometry import distances, transform
from beelens.native.scenes import LocalHost
from beelens.wings import job
from beelens.wings.anatomy import lab_px
from training.wings import drawing, samples


def measure(tmp_path, pixels):
    Image.fromarray(pixels).save(tmp_path / "sheet.bmp")
    return measure_wings(tmp_path / "sheet.bmp")


def assert_all_measured(wings, truths):
    assert [wing.status for wing in wings] == ["ok"] * len(truths)
    for truth in truths:
        assert min(np.median(distances(w.landmarks, truth)) for w in wings) * lab_px(truth) < 2


def on_grid(pixels):
    grid = np.ones(pixels.shape)
    grid[::47], grid[:, ::47] = 0.75, 0.75
    return (pixels * grid).astype(np.uint8)


@pytest.mark.parametrize(
    ("options", "alter"),
    [
        ({"count": 1, "dpi": 6000, "turn": 3}, np.copy),
        ({"count": 1, "dpi": 1500, "size": (4000, 3000)}, np.copy),
        ({"count": 60, "dpi": 1200, "turn": 3}, np.copy),
        ({"count": 12, "dpi": 1200, "size": (9924, 14028)}, np.copy),
        ({"count": 12, "dpi": 1400}, np.invert),
        ({"count": 12, "dpi": 1200}, on_grid),
        ({"count": 12, "dpi": 1200}, lambda pixels: pixels // 5),
    ],
    ids=["one large", "one small", "sixty at any angle", "A4", "inverted", "grid paper", "dim"],
)
def test_every_wing_is_found(tmp_path, options, alter):
    pixels, truths = samples.sheet(**options)
    assert_all_measured(measure(tmp_path, alter(pixels)).wings, truths)


def test_wings_are_numbered_row_by_row(tmp_path):
    pixels, truths = samples.sheet(12, 1200)
    found = [wing.landmarks for wing in measure(tmp_path, pixels).wings]
    assert np.median(distances(np.array(found), np.array(truths)), axis=1).max() < 2


def test_hind_wings_are_ignored(tmp_path):
    pixels, truths = samples.sheet(2, 1500, (1600, 1200))
    for seed, at in enumerate([(400, 250), (1200, 950), (400, 950)]):
        samples.lay(
            pixels,
            drawing.hind_wing(np.random.default_rng(900 + seed)),
            0.62,
            seed,
            np.array(at, float),
        )
    assert_all_measured(measure(tmp_path, pixels).wings, truths)


def cut_off(density):
    density[:, 570:] = 0


def tear(density):
    density[125:, :330] = np.roll(density[125:, :330], 22, axis=0)
    density[125:147, :330] = 0


def fold(density):
    density[20:170] += density[170:320][::-1]
    density[170:] = 0


def damaged(tmp_path, damage):
    density, landmarks = samples.drawn_wing(0)
    density, paper = density.copy(), np.full((500, 1100), samples.PAPER, np.uint8)
    damage(density)
    pose = samples.lay(paper, density, 1, 0.1, np.array([550.0, 250]))
    [wing] = measure(tmp_path, paper).wings
    return wing, transform(pose, landmarks)


def test_a_wing_cut_at_the_base_keeps_its_indices(tmp_path):
    wing, truth = damaged(tmp_path, cut_off)
    assert wing.status == "ok"
    assert np.flatnonzero(np.isnan(wing.landmarks[:, 0])).tolist() == [15, 16, 17]
    assert np.nanmedian(distances(wing.landmarks, truth)) < 2


@pytest.mark.parametrize("damage", [tear, fold])
def test_a_damaged_wing_is_not_used(tmp_path, damage):
    assert not damaged(tmp_path, damage)[0].used


def test_overlapping_wings_are_not_used(tmp_path):
    paper = np.full((700, 1100), samples.PAPER, np.uint8)
    for seed, y in enumerate((290, 410)):
        samples.lay(paper, samples.drawn_wing(seed)[0], 1, 0, np.array([550.0, y]))
    wings = measure(tmp_path, paper).wings
    assert wings
    assert not any(wing.used for wing in wings)


def test_too_coarse_a_scan_says_how_to_retake_it(tmp_path):
    wings = measure(tmp_path, samples.sheet(6, 600)[0]).wings
    assert len(wings) == 6
    assert all(not wing.used and "Scan at 1200 dpi" in wing.reason for wing in wings)


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (1600, 1200)])
def test_a_picture_without_wings_says_so(tmp_path, size):
    picture = Image.new("L", size, 230)
    ImageDraw.Draw(picture).text((200, 400), "Hive 12, June", 40, font_size=160)
    results = measure(tmp_path, np.asarray(picture))
    assert (results.wings, results.problems, len(results.empty)) == ([], {}, 1)


def in_a_loop(work):
    """On a thread of its own, since Playwright keeps a loop running on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def test_the_api_works_inside_a_running_loop(sheet):
    async def notebook_cell():
        return measure_wings(sheet("a.png", 2))

    assert len(in_a_loop(notebook_cell()).wings) == 2


def test_a_table_dropped_again_with_its_picture_adds_no_wing(sheet, tmp_path):
    scan, readings = sheet("a.png", 2), []
    measure_wings(scan).write(tmp_path, export=["tps"])

    async def report(reading):
        readings.append((reading.wings, reading.problem))

    paths = [(tmp_path / "wings.tps").as_posix(), scan.as_posix()]
    in_a_loop(job.run(LocalHost(), paths, report, done=frozenset(paths[1:])))
    assert readings == [([], job.PICTURES_DONE)]
