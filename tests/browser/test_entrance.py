"""Journeys through the entrance pages, offline, on a drawn hive with known traffic."""

import csv
import io
import json
import re
import zipfile

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from beelens.cli import main
from beelens.entrance.formats import yolo
from parity import videos
from parity.app import App
from parity.browser import hosted, launch_options
from tests.browser import hive
from tests.browser.stored import stored
from tests.browser.test_records import restore
from tests.browser.test_review import assert_accessible
from tests.package.test_entrance import drawn_hive

FRAMES, ENTERED, LEFT = hive.film(9)
SHORT = hive.film(3)[0]
# Seconds into a recording, from 420 on.
LATER = re.compile(r"^(4[2-9]|[5-9]\d)\d")
TABLES = ("colonies", "recordings", "entrances", "stills", "parts")
WAKE_LOCK = """() => {
  navigator.wakeLock.request = async () => (window.awake = { release: () => (window.awake = 0) });
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return hive.stand_ins(tmp_path_factory.mktemp("hive"))


@pytest.fixture(scope="module")
def video(folder):
    saving = videos.Saving(turns=1, tags={"creation_time": "2026-06-01T10:00:00Z"})
    return saving.save(folder / "=hive.mp4", FRAMES, hive.RATE)


def point_camera_at(folder, frames, rate):
    """Chromium reads the file anew whenever the camera is opened."""
    with (folder / "camera.y4m").open("wb") as file:
        file.write(b"YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C420jpeg\n" % (*hive.SIZE, rate))
        for rgb in frames:
            planes = av.VideoFrame.from_ndarray(rgb, "rgb24").to_ndarray(format="yuv420p")
            file.write(b"FRAME\n" + planes.tobytes())


@pytest.fixture(scope="module")
def offline(browser, folder):
    """One visit before any job has run. After it the server is gone."""
    point_camera_at(folder, FRAMES[:1], hive.RATE)
    fake = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={folder}/camera.y4m",
    ]
    options = launch_options() | {"args": launch_options()["args"] + fake}
    with browser.browser_type.launch(**options) as own:
        context = own.new_context(timezone_id="Europe/Warsaw", locale="en-GB")
        with hosted({f"models/{path.name}": path for path in folder.iterdir()}) as address:
            app = App(context.new_page(), address)
            expect(app.page.get_by_text("Ready, also offline")).to_be_visible()
        context.set_offline(True)
        yield app


@pytest.fixture
def app(offline):
    errors = []

    def failed(error):
        errors.append(error.message)

    offline.page.on("pageerror", failed)
    offline.go("settings")
    offline.press("Delete everything")
    offline.page.locator(".notice button").click()
    offline.go("entrance")
    offline.page.get_by_label("Colony").fill("")
    offline.page.keyboard.press("Tab")
    yield offline
    offline.page.remove_listener("pageerror", failed)
    assert errors == []


def choose(app, *paths):
    app.go("entrance")
    app.page.get_by_label("Choose videos or pictures").set_input_files(paths)


def confirm(app):
    """Once a file is tracked to its end, so that the proposal is the same each time."""
    expect(app.page.get_by_text("Is this the entrance?")).to_be_visible()
    expect(app.page.locator("[data-state=running]")).to_have_count(0)
    app.press("Yes, count here")


def redraw(app):
    """Along the wall, with the corners tapped in any order."""
    expect(app.page.locator(".question")).to_be_visible()
    expect(app.page.locator("[data-state=running]")).to_have_count(0)
    if app.page.get_by_text("Where is the entrance?").count():
        app.press("Draw the entrance")
    app.press("Redraw")
    for corner in (20, 25), (300, 60), (300, 25), (20, 60):
        tap(app.page, *corner)


def name_colony(app, name):
    app.go("entrance")
    app.page.get_by_label("Colony").fill(name)
    app.page.get_by_label("Colony").blur()


def counted(app):
    return app.page.locator("[data-finished=true]")


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def tap(page, x, y):
    page.locator(".stage").scroll_into_view_if_needed()
    box = page.locator(".stage image").bounding_box()
    page.mouse.click(
        box["x"] + (x + 0.5) / 320 * box["width"], box["y"] + (y + 0.5) / 240 * box["height"]
    )


def drag(app, name, dx, dy):
    handle = app.page.get_by_role("button", name=name)
    handle.hover()
    box = handle.bounding_box()
    app.page.mouse.down()
    app.page.mouse.move(
        box["x"] + box["width"] / 2 + dx, box["y"] + box["height"] / 2 + dy, steps=3
    )
    app.page.mouse.up()


def test_a_video_through_to_its_chart_and_files(app, video, folder, tmp_path):
    page, logged = app.page, []
    page.on("console", lambda message: message.type == "error" and logged.append(message.text))
    name_colony(app, "<b>Orchard</b>")
    choose(app, video)
    confirm(app)
    expect(counted(app)).to_contain_text(f"{ENTERED} bees went in and {LEFT} came out")
    expect(counted(app)).to_contain_text(re.compile(r"\d+ to \d+"))
    expect(page.get_by_role("heading", level=1)).to_have_text("=hive.mp4, 1 Jun 2026, 12:00")
    assert_accessible(page)

    page.locator(".traffic [data-time='4']").click()
    expect(page.locator(".controls .time")).to_have_text("0:04")
    assert page.locator("video").evaluate("(video) => video.currentTime") == 4
    app.press("Play")
    expect(page.locator(".traffic .now")).not_to_have_attribute("data-time", "4")

    assert main(["entrance", str(video), "--model", str(folder), "--out", str(tmp_path)]) == 0
    ours, theirs = rows(app.download("events.csv")), rows(tmp_path / "events.csv")
    assert len(ours) == ENTERED + LEFT
    for event, other in zip(ours, theirs, strict=True):
        assert float(event.pop("time")) == pytest.approx(float(other.pop("time")), abs=0.05)
        assert event == other
    assert [(m["in"], m["out"]) for m in rows(app.download("minutes.csv"))] == [("6", "3")]
    assert len(rows(app.download("tracks.csv"))) == ENTERED + LEFT
    assert (
        len(rows(app.download("bees.csv")))
        == len(app.download("tracks.txt").read_bytes().split())
        > 300
    )
    summary = json.loads(app.download("summary.json").read_bytes())
    assert summary["model_sha256"] == json.loads((folder / "pose.json").read_bytes())["sha256"]
    assert "6 bees went in" in app.download("report.html").read_text(encoding="utf-8")

    with av.open(str(app.download("Video"))) as container:
        drawn = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    changed = np.abs(drawn[100].astype(int) - FRAMES[100]).max(2) > 50
    assert len(drawn) == len(FRAMES)
    assert 0.02 < changed.mean() < 0.2

    app.press("Set the entrance and zones")
    page.get_by_role("button", name="Add a line").dblclick()
    expect(page.locator(".facts")).to_contain_text(f"Line 1{LEFT} in, {ENTERED} out")
    app.press("Swap in and out")
    expect(page.locator(".facts")).to_contain_text(f"Line 1{ENTERED} in, {LEFT} out")
    assert len(rows(app.download("crossings.csv"))) == ENTERED + LEFT
    assert_accessible(page)
    app.press("Entrance")
    for corner in range(1, 5):
        drag(app, f"Entrance, corner {corner}", -600, 0)
    expect(page.locator(".answer")).to_contain_text("0 bees went in")
    for _ in range(4):
        app.press("Undo")
    expect(page.locator(".answer")).to_contain_text(f"{ENTERED} bees went in")

    page.get_by_role("link", name="<b>Orchard</b>").click()
    expect(page.locator(".charts")).to_contain_text("1 Jun")
    app.go()
    expect(page.locator(".intake:not(.familiar)")).to_be_visible()
    app.go("entrance")
    before, backup = stored(app, *TABLES), app.download("Back up everything")
    app.go("settings")
    app.press("Delete everything")
    expect(page.locator(".notice")).to_contain_text("deleted")
    assert not any(stored(app, *TABLES).values())
    restore(app, backup, "Restored 1 colony, 1 recording")
    assert stored(app, *TABLES) == before
    assert logged[:1] == []


def test_a_video_cut_off_gives_its_results_and_says_where_it_ended(app, video, tmp_path):
    (tmp_path / "letter.mp4").write_bytes(b"Dear beekeeper, " * 50)
    choose(app, videos.cut_off(video), tmp_path / "letter.mp4")
    expect(app.page.locator("[data-state=finished]")).to_contain_text(
        "letter.mp4: it is not an MP4"
    )
    app.press("Close")
    app.page.get_by_role("link", name="My hive").click()
    app.page.get_by_role("link", name="Confirm the entrance").click()
    confirm(app)
    [recording] = stored(app, "recordings")["recordings"]
    assert 4 < recording["reached"] < 8
    expect(counted(app)).to_contain_text(
        f"cut short: it ends at {recording['reached'] + 0.04:.1f} s of 10.3 s"
    )
    assert 0 < len(rows(app.download("events.csv"))) < ENTERED + LEFT


def test_a_run_whose_tab_is_closed_goes_on_from_what_it_saved(app, tmp_path):
    frames, entered, left = hive.film(30)
    long = videos.Saving().save(tmp_path / "long.mp4", frames, hive.RATE)
    choose(app, long)
    expect(app.page.locator(".question")).to_be_visible()
    app.page.reload()
    redraw(app)
    confirm(app)
    expect(app.page.locator(".note").first).to_contain_text("Counted up to")
    before = [part for part in stored(app, "parts")["parts"] if part["name"].startswith("chunk")]
    app.page.get_by_label("Choose the video to go on").set_input_files(long)
    expect(counted(app)).to_contain_text(f"{entered} bees went in and {left} came out")
    after = [part for part in stored(app, "parts")["parts"] if part["name"].startswith("chunk")]
    assert before == after[: len(before)] != []


def test_the_camera_refused(app):
    app.page.context.clear_permissions()
    app.page.get_by_role("link", name="Start the camera").click()
    expect(app.page.get_by_role("alert")).to_contain_text("not allowed to use the camera")
    assert stored(app, "recordings") == {"recordings": []}


def test_the_live_camera_and_a_gap_while_no_frame_comes(app, folder):
    page = app.page
    point_camera_at(folder, FRAMES, hive.RATE)
    page.context.grant_permissions(["camera"])
    page.evaluate(WAKE_LOCK)
    page.get_by_role("link", name="Start the camera").click()
    app.press("Start counting")
    app.press("Yes, count here")
    page.wait_for_selector(".traffic")
    assert page.evaluate("!!window.awake")
    # To the app, a hidden tab is this: the next frame comes much later.
    page.evaluate("{ const now = Date.now; Date.now = () => now() + 150_000; }")
    expect(page.locator(".note").first).to_contain_text("No count")
    page.wait_for_selector(".traffic [data-time='150']")
    app.press("Stop")
    expect(counted(app)).to_be_visible()
    unobserved = rows(app.download("minutes.csv"))[1]
    assert (unobserved["gap"], unobserved["in"]) == ("not observed", "")
    assert len({bee["track"] for bee in rows(app.download("bees.csv"))}) >= 3
    assert page.evaluate("window.awake") == 0
    assert {part["name"].partition("/")[0] for part in stored(app, "parts")["parts"]} == {
        "calibration",
        "chunk",
        "picture",
        "summary",
    }

    before = rows(app.download("minutes.csv"))
    page.evaluate("{ const now = Date.now; Date.now = () => now() + 300_000; }")
    page.get_by_role("link", name="Go on with the camera").click()
    app.press("Start counting")
    expect(page.locator(".traffic [data-time]").last).to_have_attribute("data-time", LATER)
    app.press("Stop")
    expect(counted(app)).to_be_visible()
    assert len(stored(app, "recordings")["recordings"]) == 1
    after = rows(app.download("minutes.csv"))
    assert len(after) >= len(before) + 5
    assert all(
        (one["in"], one["out"]) == (other["in"], other["out"])
        for one, other in zip(before, after, strict=False)
    )
    assert "not observed" not in (before[0]["gap"], before[-1]["gap"], after[-1]["gap"])


def test_a_slow_camera_is_offered_to_record_now_and_count_afterwards(app, folder):
    point_camera_at(folder, FRAMES[::5], 5)
    app.page.context.grant_permissions(["camera"])
    app.page.get_by_role("link", name="Start the camera").click()
    app.press("Start counting")
    expect(app.page.get_by_role("alert")).to_contain_text("Too few frames")
    app.press("Record now, count afterwards")
    expect(app.page.locator(".batch")).to_contain_text("Recording: 0:04")
    app.press("Stop and count")
    expect(app.page.locator(".note").first).to_contain_text("frames a second")
    app.page.reload()
    with av.open(str(app.download("Save the video"))) as container:
        times = [frame.time for frame in container.decode(video=0)]
    [filmed] = [row for row in stored(app, "recordings")["recordings"] if row["clips"]]
    assert filmed["source"]["duration"] == pytest.approx(times[-1] - times[0], abs=0.5)
    assert filmed["source"]["duration"] > 3
    app.go("entrance")
    app.press("Delete the video")
    expect(app.page.get_by_text("Videos recorded here")).to_have_count(0)
    assert len(stored(app, "recordings")["recordings"]) == 2


def short(path, day, change=lambda frame: frame, frames=SHORT, second=0):
    """Two bees go in and one comes out."""
    path.parent.mkdir(exist_ok=True)
    saving = videos.Saving(tags={"creation_time": f"2026-06-{day:02}T10:00:{second:02}Z"})
    return saving.save(path, map(change, frames), hive.RATE)


def test_a_hive_is_asked_for_its_entrance_once_and_again_when_the_view_is_another(app, tmp_path):
    page, shift = app.page, np.array([12, 30])

    def put_back(frame):
        return np.pad(frame, [(shift[1], 0), (shift[0], 0), (0, 0)], "edge")[:240, :320]

    def by_day():
        return sorted(stored(app, "recordings")["recordings"], key=lambda r: r["source"]["started"])

    choose(app, short(tmp_path / "a.mp4", 1))
    redraw(app)
    expect(page.locator("main")).not_to_contain_text("went in")
    assert by_day()[0]["entered"] is None
    app.press("Yes, count here")
    expect(counted(app)).to_contain_text("2 bees went in and 1 came out")
    drawn = np.array(by_day()[0]["layout"]["entrance"])
    assert drawn == pytest.approx(np.array([(20, 25), (300, 25), (300, 60), (20, 60)]), abs=1)

    app.press("Delete the recording")
    page.get_by_role("link", name="My hive").click()
    page.get_by_label("Name").fill("Linden")
    page.get_by_label("Name").blur()
    expect(page.get_by_role("heading", level=1)).to_have_text("Linden")
    choose(app, short(tmp_path / "b.mp4", 2, put_back))
    expect(counted(app)).to_contain_text("2 bees went in and 1 came out")
    assert np.array(by_day()[0]["layout"]["entrance"]) == pytest.approx(drawn + shift, abs=3)

    choose(app, short(tmp_path / "c.mp4", 3, np.flipud))
    expect(page.locator(".question")).to_contain_text("mark the entrance again")
    page.get_by_role("link", name="Linden").click()
    expect(page.locator("tbody tr").first).to_contain_text("Confirm the entrance")
    app.press("Delete the hive")
    expect(page.locator(".intake:not(.familiar)")).to_be_visible()
    assert not any(stored(app, *TABLES).values())


def test_clips_grow_one_recording_that_counts_once_under_one_name(app, tmp_path):
    page, asked = app.page, []
    first = short(tmp_path / "V001.mp4", 1, frames=SHORT[:75])
    second = short(tmp_path / "V002.mp4", 1, frames=SHORT[75:], second=3)
    choose(app, first)
    redraw(app)
    confirm(app)
    expect(counted(app)).to_contain_text("In 3 seconds")
    choose(app, second, first)
    expect(counted(app)).to_contain_text("2 bees went in and 1 came out")
    page.locator(".traffic [data-time='4']").click()
    page.wait_for_function("() => document.querySelector('video').currentTime === 1")
    with av.open(str(app.download("Video"))) as container:
        assert len(list(container.decode(video=0))) == len(SHORT)

    name_colony(app, "Other")
    page.once("dialog", lambda dialog: asked.append(dialog.message))
    choose(app, second.rename(tmp_path / "renamed.mp4"))
    expect(page.get_by_role("link", name="← Other")).to_be_visible()
    assert asked == ["V001.mp4 was counted for “My hive”. Move it to “Other”?"]
    records = stored(app, *TABLES)
    [colony], [recording], [entrance] = (records[name] for name in TABLES[:3])
    assert recording["colonyId"] == entrance["colonyId"] == colony["id"]
    assert (recording["entered"], recording["left"]) == (2, 1)


def test_a_folder_for_each_hive_which_keeps_its_entrance_and_calibration(app, tmp_path):
    def dimmed(frame):
        return (0.96 * frame).astype(np.uint8)

    for name, day in ("east", 1), ("east", 2), ("west", 3):
        short(tmp_path / name / f"{day}.mp4", day, dimmed if day == 2 else np.asarray)
    app.page.get_by_label("Choose a folder").set_input_files(tmp_path)
    expect(app.page.get_by_role("link", name="west", exact=True)).to_be_visible()
    expect(app.page.locator("[data-state=running]")).to_have_count(0)
    # The first days look the same, and the dimmer one took its hive's calibration as it was.
    east, west = (p["bytes"] for p in stored(app, "parts")["parts"] if p["name"] == "calibration")
    assert east == west
    app.page.get_by_role("link", name="east", exact=True).click()
    app.page.get_by_role("link", name="2 Jun 2026").click()
    confirm(app)
    app.page.get_by_role("link", name="← east").click()
    expect(app.page.locator("tbody td:nth-of-type(2)")).to_have_text([re.compile("^2")] * 2)
    app.go("entrance")
    expect(app.page.get_by_role("link", name="Confirm the entrance")).to_have_count(1)


def test_a_picture_is_corrected_and_exported(app, tmp_path):
    page = app.page
    hive.picture({0: (80, 120), 1: (160, 120), 2: (240, 150)}, ground=90).save(tmp_path / "a.png")
    choose(app, tmp_path / "a.png")
    answer = page.locator(".answer")
    expect(answer).to_have_text("3 bees. No ramp was found.")
    expect(page.locator(".charts")).to_contain_text("The rim is 3 bees")
    assert_accessible(page)

    found = sorted(stored(app, "stills")["stills"][0]["bees"], key=lambda bee: bee[5])

    tap(page, 160, 120)
    app.press("Delete the bee")
    expect(answer).to_contain_text("2 bees")
    tap(page, 240, 150)
    page.keyboard.press("Delete")
    expect(answer).to_contain_text("1 bee.")
    app.press("Undo")
    expect(answer).to_contain_text("2 bees")
    tap(page, 80, 120)
    app.press("Turn her round")
    page.get_by_label("Kind").select_option("Pollen carrier")
    expect(answer).to_contain_text("1 with pollen")
    page.get_by_label("Kind").select_option("Drone")
    expect(answer).not_to_contain_text("pollen")
    app.press("Done")
    page.get_by_role("button", name="Add a bee").dblclick()
    tap(page, 150, 200)
    tap(page, 150, 200)
    tap(page, 110, 200)
    expect(answer).to_contain_text("3 bees")
    scale = page.locator(".stage image").bounding_box()["width"] / 320
    drag(app, "Head.", 10 * scale, 0)
    app.press("Done")
    app.press("Set the ramp")
    app.press("Draw the ramp")
    expect(answer).to_have_text("3 bees.")
    page.get_by_role("button", name="Ramp, corner 1").press("Shift+ArrowLeft")
    tick = page.get_by_label("Every bee is marked rightly")
    expect(tick).not_to_be_checked()
    tick.click()
    expect(tick).to_be_checked()

    app.go("entrance")
    expect(page.locator(".still-card")).to_contain_text("3 bees, checked")
    assert sorted(
        round(float(bee["heading"])) % 360 for bee in rows(app.download("Download bees.csv"))
    ) == [0, 90, 180]
    with zipfile.ZipFile(app.download("Export a training set")) as archive:
        assert Image.open(io.BytesIO(archive.read("images/a.jpg"))).size == hive.SIZE
        bees = yolo.read_bees(archive.read("labels/a.txt"), hive.SIZE)
        assert b"kpt_shape: [2, 3]" in archive.read("data.yaml")
        ramp = yolo.read_ramp(archive.read("ramps/a.txt"), hive.SIZE)
    order = np.argsort(bees.head[:, 0])
    assert bees.head[order] == pytest.approx(
        np.array([found[0][7:9], (160, 200), found[2][5:7]]), abs=1
    )
    assert bees.drone[order].tolist() == [1, 0, 0]
    assert ramp.corners[0] == pytest.approx((48 - 20 / scale, 72), abs=0.5)


def test_the_shipped_models_on_drawn_bees(context, address, tmp_path):
    app = App(context.new_page(), address)
    choose(app, drawn_hive(tmp_path / "hive.mp4"))
    expect(app.page.locator(".batch")).to_contain_text("learning how the bees look")
    confirm(app)
    expect(counted(app)).to_contain_text("4 bees went in and 2 came out")


def test_the_shipped_models_on_a_real_video(context, address, data, tmp_path):
    whole = data / "evaluate/entrance/videos/white-board.mp4"
    (tmp_path / "part.mp4").write_bytes(whole.read_bytes()[:500_000])
    app = App(context.new_page(), address)
    choose(app, tmp_path / "part.mp4")
    confirm(app)
    expect(counted(app)).to_contain_text("it ends at 7.0 s of 59.8 s")
    main(["entrance", str(tmp_path / "part.mp4"), "--out", str(tmp_path / "out")])
    ours, theirs = rows(app.download("bees.csv")), rows(tmp_path / "out/bees.csv")
    assert len(ours) == pytest.approx(len(theirs), rel=0.1)
    assert len(ours) > 30
