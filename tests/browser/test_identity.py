"""Wings and flowers: each picture counts once, and an edit changes only what it names."""

import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from parity import videos
from parity.app import App
from tests.browser.stored import assert_whole, stored
from tests.browser.test_flowers import table, tap
from tests.browser.test_records import restore, wipe
from training.flowers.sequences import TrueVisit, sample


def idle(app):
    expect(app.page.locator("[data-state=waiting], [data-state=running]")).to_have_count(0)


def give(app, job, button, paths):
    app.go(job)
    app.page.get_by_label(button).set_input_files(paths)
    idle(app)


def colonies(app):
    """By name: the files of its wings."""
    records = stored(app)
    assert_whole(records)
    return sorted(
        (
            colony["name"],
            sorted(w["record"]["file"] for w in records["wings"] if w["colonyId"] == colony["id"]),
        )
        for colony in records["colonies"]
    )


def test_a_folder_counts_once_and_stays_its_colony(app, sheet, tmp_path):
    page, photos = app.page, [sheet(f"Hive/{n}.jpg", 1, 2400, seed=n) for n in range(3)]
    give(app, "", "Choose a folder", tmp_path / "Hive")
    give(app, "", "Choose pictures", [*photos, shutil.copy(photos[0], tmp_path / "copy.jpg")])
    expect(page.locator(".batch")).to_contain_text("left as they were: 4 files")
    assert colonies(app) == [("Hive", ["0.jpg", "1.jpg", "2.jpg"])]

    page.get_by_label("Select 2.jpg, wing 1").check()
    app.press("Move")
    expect(page.locator(".report")).to_contain_text("of 2 worker")
    sheet("Hive/3.jpg", 1, 2400, seed=3)
    give(app, "", "Choose a folder", tmp_path / "Hive")
    assert colonies(app) == [("Hive", ["0.jpg", "1.jpg", "3.jpg"]), ("Hive, part", ["2.jpg"])]


def test_photos_taken_one_by_one_are_one_colony(app, sheet):
    for seed in range(3):
        give(app, "", "Take a photo", sheet(f"{seed}/image.jpg", 1, 2400, seed=seed))
    assert [files for _, files in colonies(app)] == [["image.jpg"] * 3]


def test_a_measured_wing_is_not_added_as_missed(app, sheet):
    app.measure([sheet("Hive.png", 2, 2400)])
    before = stored(app)
    [[(scale, _, _), _]] = [row["preview"]["toPicture"] for row in before["sheets"]]
    outline = np.array(before["wings"][0]["outline"]) / scale
    apart = np.linalg.norm(outline[:, None] - outline, axis=2)
    app.page.get_by_role("link", name="Add a missed wing").click()
    for end in np.unravel_index(apart.argmax(), apart.shape):
        tap(app.page, *outline[end].tolist())
    expect(app.page.locator(".notice")).to_contain_text("measured already")
    assert stored(app) == before


def test_undo_stays_on_its_colony_and_a_backup_joins_its_twin(app, sheet):
    page, scans = app.page, [sheet("A.jpg", 2), sheet("B.jpg", 3)]
    app.measure(scans)
    wings = {wing["record"]["file"]: wing for wing in stored(app)["wings"]}
    for wing in wings["A.jpg"], wings["B.jpg"]:
        app.go(f"wing/{wing['id']}")
        expect(page.get_by_role("heading", level=1)).to_contain_text(wing["record"]["file"])
        app.press("Exclude")
        expect(page.locator(".badge").first).to_contain_text("Excluded")
    app.go(f"colony/{wings['A.jpg']['colonyId']}")
    expect(page.locator(".report")).to_contain_text("1 of 2")
    app.press("Undo")
    expect(page.locator(".report")).to_contain_text("2 of 2")

    def excluded():
        return [w["record"]["file"] for w in stored(app)["wings"] if w["record"]["verdict"]]

    assert excluded() == ["B.jpg"]
    app.go()
    before, backup = colonies(app), app.download("Back up everything")
    wipe(app)
    app.measure(scans)
    restore(app, backup, "Restored 2 colonies")
    assert (colonies(app), excluded()) == (before, ["B.jpg"])


def test_jobs_of_two_tabs_take_turns(context, address, sheet):
    first, second = (App(context.new_page(), address).ready() for _ in range(2))
    first.page.evaluate(
        """() => new Promise((held) => navigator.locks.request("beelens jobs", () =>
             new Promise((release) => held(void (window.release = release)))))"""
    )
    for name, count in ("Stopped.jpg", 3), ("Hive.jpg", 2):
        second.choose([sheet(name, count)])
    expect(second.page.locator("[data-state=waiting]")).to_contain_text(["another tab"] * 2)
    second.page.get_by_role("button", name="Stop").first.click()
    expect(second.page.locator("[data-state=waiting]")).to_have_count(1)
    first.page.evaluate("() => release()")
    expect(second.page.locator(".report")).to_contain_text("2 of 2")
    assert [name for name, _ in colonies(second)] == ["Hive"]


@pytest.fixture(scope="module")
def meadow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "east"
    flowers = sample(folder, 48, [TrueVisit(0, 3, 9), TrueVisit(1, 28, 34)])
    return sorted(folder.iterdir()), [np.mean(f.outline, 0).tolist() for f in flowers]


def fill(folder, paths):
    folder.mkdir(exist_ok=True)
    for path in paths:
        shutil.copy(path, folder)
    return folder


def outline(app, centre):
    app.page.get_by_role("link", name="Outline flowers").click()
    expect(app.page.get_by_label("Target flowers")).to_be_visible()
    tap(app.page, *centre)
    expect(app.page.get_by_label("Name of the flower")).to_be_visible()


def recordings(app, *columns):
    app.go("flowers")
    expect(app.page.locator(".days").first).to_be_visible()
    return [tuple(row[c] for c in columns) for row in table(app, "recordings.csv")]


def test_a_folder_that_has_grown_counts_once_under_its_renamed_camera(app, meadow, tmp_path):
    page, (frames, centres) = app.page, meadow
    give(app, "flowers", "Choose a folder", fill(tmp_path / "east", frames[:20]))
    expect(page.locator(".answer")).to_contain_text("1 visit")
    app.press("Confirm")
    outline(app, centres[1])
    app.press("Undo")
    expect(page.get_by_label("Name of the flower")).to_be_hidden()
    tap(page, *centres[0])
    expect(page.get_by_label("Name of the flower")).to_be_visible()
    page.go_back()
    [before] = stored(app, "flowerCameras")["flowerCameras"]
    page.get_by_label("Camera", exact=True).fill("By the pond")
    page.keyboard.press("Tab")

    give(app, "flowers", "Choose a folder", fill(tmp_path / "east", frames[:40]))
    assert recordings(app, "camera", "frames") == [("By the pond", "40")]
    assert [(v["flower"], v["status"]) for v in table(app, "visits.csv")] == [
        ("Flower 1", "confirmed")
    ]
    # The oldest pictures have been cleared off the card meanwhile.
    shutil.rmtree(tmp_path / "east")
    give(app, "flowers", "Choose a folder", fill(tmp_path / "east", frames[30:]))
    assert sorted(recordings(app, "camera", "frames")) == [
        ("By the pond", "40"),
        ("By the pond", "8"),
    ]
    [after] = stored(app, "flowerCameras")["flowerCameras"]
    assert (after["id"], after["flowers"]) == (before["id"], before["flowers"])


def test_each_loose_video_has_its_own_times(app, meadow, tmp_path):
    page = app.page

    def add(name, first, interval="", start=""):
        pixels = [np.asarray(Image.open(path)) for path in meadow[0][first : first + 12]]
        give(app, "flowers", "Choose files", videos.Saving().save(tmp_path / name, pixels))
        expect(page.locator(".answer")).to_contain_text("12 observed frames")
        if interval:
            page.get_by_label("Seconds between frames").fill(interval)
            page.get_by_label("Start of this recording").fill(start)
            app.press("Save times")
            expect(page.locator(".answer")).to_contain_text("minutes")

    add("a.mp4", 0, "2", "2025-05-01 11:00")
    add("b.mp4", 12, "5")
    columns, second = ("recording", "start", "interval_s"), ("b.mp4", "", "5")
    assert recordings(app, *columns) == [("a.mp4", "2025-05-01T11:00:00", "2"), second]
    page.get_by_role("link", name="a.mp4").click()
    app.press("Delete recording")
    expect(page.locator(".days a")).to_have_count(1)
    add("c.mp4", 24)
    assert recordings(app, *columns) == [second, ("c.mp4", "", "")]


def test_a_backup_with_the_same_camera_leaves_one(app, meadow, tmp_path):
    folder, centres = fill(tmp_path / "east", meadow[0][:40]), meadow[1]
    give(app, "flowers", "Choose a folder", folder)
    outline(app, centres[0])
    app.go("settings")
    backup = app.download("Back up everything")
    wipe(app)
    give(app, "flowers", "Choose a folder", folder)
    outline(app, centres[1])
    for _ in range(2):
        restore(app, backup, "1 flower run")
    assert recordings(app, "camera") == [("east",)]
    assert [(h["observed_frames"], h["visits"]) for h in table(app, "hours.csv")] == [
        ("40", "1")
    ] * 2
