"""A slow phone, and browsers that lack something."""

import re

import pytest
from playwright.sync_api import expect

from beelens.native import site
from parity import videos
from parity.app import App
from parity.browser import hosted
from tests.browser import hive
from tests.browser.test_review import assert_accessible
from training.flowers.sequences import TrueVisit, sample

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return videos.Saving().save(tmp_path_factory.mktemp("hive") / "a.mp4", hive.film(9)[0], 25)


def test_the_three_jobs_on_a_slow_phone(browser, sheet, video, tmp_path):
    """Chromium slows the page four times, though not its workers."""
    (models := tmp_path / "models").mkdir()
    stand_ins = {f"models/{path.name}": path for path in hive.stand_ins(models).iterdir()}
    sample(frames := tmp_path / "east", 40, [TrueVisit(0, 3, 9), TrueVisit(1, 14, 27)])
    with hosted(stand_ins) as address, browser.new_context(**PHONE) as context:
        app = App(page := context.new_page(), address)
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        app.measure([sheet("Hive.jpg", 4)])
        expect(page.locator(".report")).to_contain_text("4 of 4 worker wings used")

        page.get_by_role("link", name="Entrance").tap()
        page.get_by_label("Choose videos or pictures").set_input_files(video)
        expect(page.get_by_text("Is this the entrance?")).to_be_visible()
        assert_accessible(page)
        page.get_by_role("button", name="Yes, count here").tap()
        expect(page.locator("[data-finished=true]")).to_contain_text("6 bees went in and 3 came")
        assert_accessible(page)

        page.get_by_role("link", name="Flowers").tap()
        page.get_by_label("Choose files").set_input_files(sorted(frames.iterdir()))
        expect(page.locator(".answer")).to_contain_text("2 visits")
        assert_accessible(page)
        page.get_by_role("link", name="Outline flowers").tap()
        expect(page.get_by_label("Target flowers")).to_be_visible()
        assert_accessible(page)
        page.get_by_role("link", name="Flowers", exact=True).tap()
        expect(page.locator(".days")).to_contain_text("40 frames")
        assert_accessible(page)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("delete window.WebAssembly", "WebAssembly is switched off. In Lockdown Mode"),
        ("WebAssembly.validate = () => false", "has no SIMD. Reload the page, or try a current"),
        ("delete window.indexedDB", "IndexedDB) is switched off. Leave private browsing"),
    ],
)
def test_a_missing_capability_is_named(context, address, script, message):
    context.add_init_script(script)
    expect(App(context.new_page(), address).page.locator(".top .banner")).to_contain_text(message)


def test_without_webcodecs_wings_work_and_a_video_says_why_not(context, sheet, video, tmp_path):
    workers = {name: path for name, path in site.contents().items() if ".worker" in name}
    for name, path in workers.items():
        workers[name] = tmp_path / path.name
        workers[name].write_bytes(b"delete self.VideoFrame;" + path.read_bytes())
    with hosted(workers) as address:
        app = App(context.new_page(), address)
        app.measure([sheet("Hive.jpg", 4)])
        expect(app.page.locator(".report")).to_contain_text("4 of 4 worker wings used")
        app.go("entrance")
        app.page.get_by_label("Choose videos or pictures").set_input_files(video)
        expect(app.page.locator("[data-state=finished]")).to_contain_text(
            "a.mp4: this browser has no WebCodecs"
        )


def test_the_runtime_is_the_one_without_webgpu():
    """Safari's memory grows without end under the other builds."""
    runtimes = [name for name in site.contents() if "ort" in name and name.endswith(".wasm")]
    assert [re.sub(r"-[\w-]{8}\.wasm", "", name) for name in runtimes] == [
        "assets/ort-wasm-simd-threaded"
    ]


def test_lasting_storage_is_asked_for_and_a_backup_offered(app, sheet):
    app.page.evaluate("() => { navigator.storage.persist = async () => (window.asked = true); }")
    app.measure([sheet("Hive.jpg", 2)])
    app.go()
    assert app.download("Back up everything").stat().st_size > 10_000
    assert app.page.evaluate("window.asked")
