"""Journeys through the flower job."""

import csv
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from beelens.api import find_visits
from parity.app import App
from parity.browser import hosted
from tests.browser.stored import stored
from training.flowers.sequences import TrueVisit, sample

VISITS = [TrueVisit(0, 3, 9), TrueVisit(1, 14, 27, hidden=range(18, 24)), TrueVisit(3, 32, 37)]


@pytest.fixture(scope="module")
def meadow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "east"
    return folder, sample(folder, 70, VISITS)


def table(app, button):
    with app.download(button).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def visits(app, *columns):
    rows = table(app, "visits.csv")
    return [(int(r["first_frame"]), int(r["last_frame"]), *(r[c] for c in columns)) for r in rows]


def tap(page, x, y):
    stage = page.locator(".stage > svg")
    stage.scroll_into_view_if_needed()
    place = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
    point = stage.evaluate(place, [x, y])
    page.mouse.click(point["x"], point["y"])


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def test_offline_from_a_folder_through_review_to_the_tables(context, meadow, tmp_path):
    folder = shutil.copytree(meadow[0], tmp_path / "east")
    paths = sorted(folder.iterdir())
    paths[5].write_bytes(b"no picture")
    Image.open(paths[12]).resize((200, 100)).save(paths[12])
    with hosted() as address:
        app = App(context.new_page(), address)
        expect(app.page.get_by_text("Ready, also offline")).to_be_visible()
    context.set_offline(True)
    page = app.page
    page.reload()
    app.go("flowers")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.locator(".answer")).to_have_text("3 visits in 1.1 observed minutes.")
    unread = page.get_by_label("Frames that were not used").locator("li")
    expect(unread).to_contain_text([paths[5].name, f"{paths[12].name}: it is 200 x 100"])

    page.get_by_role("link", name="Outline flowers").click()
    centres = [[sum(axis) / 8 for axis in zip(*f.outline, strict=True)] for f in meadow[1]]
    expect(page.get_by_label("Target flowers")).to_be_visible()
    for centre in centres[:3]:
        tap(page, *centre)
    expect(page.get_by_role("button", name="Flower 3", exact=True)).to_be_visible()
    page.go_back()
    expect(page.locator(".answer")).to_contain_text("2 visits")
    # The visit with the hidden spell is the more doubtful.
    chosen = page.locator(".strips [aria-current=true]")
    expect(chosen).to_contain_text("Flower 2 · 11:58:14 · 14 s")
    expect(chosen.locator("image")).to_have_count(4)

    keys(page, *["ArrowRight"] * 6, "s")
    expect(page.locator(".answer")).to_contain_text("3 visits")
    assert visits(app) == [(3, 9), (14, 17), (24, 27)]
    keys(page, "m")
    expect(page.locator(".answer")).to_contain_text("2 visits")
    keys(page, "t")
    page.keyboard.type("=Bombus\n")
    expect(chosen).to_contain_text("=Bombus")
    keys(page, "k", "x")
    expect(page.locator(".answer")).to_contain_text("1 visit in")
    keys(page, "u", "c", "e", "n", "y")
    expect(page.locator(".checks")).to_contain_text("2 empty stretches checked, 1 with a missed")
    tap(page, *centres[2])
    expect(chosen).to_contain_text("Added")

    page.reload()
    expect(page.locator(".answer")).to_contain_text("3 visits")
    *found, added = sorted(visits(app, "flower", "status", "species"), key=lambda visit: visit[2])
    assert found == [
        (3, 9, "Flower 1", "confirmed", ""),
        (14, 27, "Flower 2", "confirmed", "'=Bombus"),
    ]
    assert added[2:4] == ("Flower 3", "added")
    assert {row["observed_minutes"] for row in table(app, "hours.csv")} == {"1.133"}
    assert [row["file"] for row in table(app, "unobserved.csv")] == [paths[5].name, paths[12].name]
    outlines = app.download("flowers.csv")
    [analysis] = find_visits(folder, tmp_path / "out", flowers=outlines).recordings
    assert [(v.first, v.last, v.flower) for v in analysis.counted] == [one[:3] for one in found]


def test_the_command_line_s_results_open_and_get_their_times(app, meadow, tmp_path):
    (folder := tmp_path / "<b>west").mkdir()
    for index, path in enumerate(sorted(meadow[0].iterdir())[:40]):
        shutil.copy(path, folder / f"{index}.jpg")
    find_visits(folder, tmp_path / "out")
    page = app.page
    app.go("flowers")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "out/review")
    expect(page.locator(".answer")).to_have_text("3 visits in 40 observed frames.")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>west")
    expect(page.locator(".strips image").first).to_be_visible()
    page.get_by_label("Seconds between frames").fill("2")
    page.get_by_label("Start of this recording").fill("2025-05-01 11:00")
    app.press("Save times")
    expect(page.locator(".answer")).to_have_text("3 visits in 1.3 observed minutes.")
    assert visits(app, "arrival", "duration_s")[0] == (3, 9, "2025-05-01T11:00:06", "14")
    # Its footage joins it, and is not looked through again.
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_role("button", name="Add a visit")).to_be_enabled()
    assert len(stored(app, "flowerRuns")["flowerRuns"]) == 1


def test_a_run_that_was_cut_off_goes_on_to_the_same_result(app, meadow, tmp_path):
    (folder := tmp_path / "slow").mkdir()
    stills = sorted(meadow[0].iterdir())
    # Frames that are far apart in time make many parts.
    for index in range(280):
        name = f"20250501_{9 + index // 720:02}{index // 12 % 60:02}{index % 12 * 5:02}.jpg"
        shutil.copy(stills[index % len(stills)], folder / name)
    page = app.page
    app.go("flowers")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_text("Not finished: 0 of")).to_be_visible()
    expect(page.get_by_text(re.compile("Not finished: [1-9]"))).to_be_visible()
    page.reload()
    [before] = stored(app, "flowerRuns")["flowerRuns"]
    assert 0 < before["done"] < 280
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.locator(".answer")).to_contain_text("23.3 observed minutes")
    [after] = stored(app, "flowerRuns")["flowerRuns"]
    assert (after["id"], after["done"]) == (before["id"], 280)
    [analysis] = find_visits(folder, tmp_path / "out").recordings
    assert visits(app, "status") == [(v.first, v.last, v.status) for v in analysis.visits]
