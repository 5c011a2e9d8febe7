"""From a scan through review to a printed report."""

import csv
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from beelens.api import measure_wings
from parity.app import App
from parity.browser import hosted, pixel_worker
from tests.browser.stored import stored
from tests.core.builders import as_xml, references
from training.wings import samples

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"


@pytest.fixture
def soiled(tmp_path):
    """Twelve wings, of which the fifth has lost landmark 2 to a hole."""
    pixels, truths = samples.sheet(12, 1600)
    x, y = truths[4][1].round().astype(int)
    pixels[y - 14 : y + 14, x - 6 : x + 18] = samples.PAPER
    Image.fromarray(pixels).save(tmp_path / "Hive 7.png")
    return tmp_path / "Hive 7.png"


def centre(locator):
    box = locator.locator(".centre").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_accessible(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run().then((result) => result.violations)")
    assert [
        (v["id"], v["nodes"][0]["html"])
        for v in violations
        if v["impact"] in ("serious", "critical")
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_scan_review_correct_reload_print(app, soiled):
    page = app.page
    app.measure([soiled])
    expect(page.locator(".report")).to_contain_text("11 of 12 worker wings used")
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Hive 7.png, wing 5")
    expect(page.locator(".banner")).to_contain_text("landmark")
    cubital, landmark = (
        page.locator(".indices dd").first,
        page.get_by_role("button", name="Landmark 2"),
    )
    measured = cubital.inner_text()

    x, y = centre(landmark)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 9, y, steps=3)
    expect(cubital).not_to_have_text(measured)
    page.mouse.up()
    expect(page.get_by_text("Corrected")).to_be_visible()
    assert centre(landmark) == pytest.approx((x + 9, y), abs=0.5)
    page.keyboard.press("Control+z")
    expect(cubital).to_have_text(measured)
    expect(page.get_by_text("Corrected")).to_be_hidden()

    landmark.focus()
    page.keyboard.press("Shift+ArrowRight")
    expect(cubital).not_to_have_text(measured)
    corrected = cubital.inner_text()
    page.keyboard.press("c")
    expect(page.locator(".report")).to_contain_text("12 of 12 worker wings used")
    page.get_by_label("Queen").first.fill("B-17 <b>red</b>")
    page.get_by_label("Notes").fill("Gentle.\n=1+1")
    expect(page.locator(".report")).to_contain_text("=1+1")

    page.reload()
    expect(page.locator(".report")).to_contain_text("Queen: B-17 <b>red</b>")
    row = list(csv.DictReader(app.download("wings.csv").read_text().splitlines()))[4]
    assert (f"{float(row['cubital_index']):.2f}", row["verdict"], row["corrected"]) == (
        corrected,
        "confirmed",
        "yes",
    )
    for paper in ("A4", "Letter"):
        [printed] = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert "12 of 12 worker wings used" in printed.extract_text()
        assert "Download" not in printed.extract_text()

    page.locator(".report a").last.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("wing 12")
    app.press("Exclude")
    expect(page.locator(".badge").first).to_contain_text("Excluded")
    app.press("Include again")
    expect(page.locator(".badge").first).to_contain_text("Good")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_phone(browser, address, soiled, theme):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone, color_scheme=theme) as context:
        app = App(context.new_page(), address)
        page = app.page
        page.get_by_label("Take a photo").set_input_files(soiled)
        expect(page.locator(".report")).to_be_visible()
        assert_accessible(page)
        page.get_by_role("link", name="Review").tap()
        cubital, landmark = (
            page.locator(".indices dd").first,
            page.get_by_role("button", name="Landmark 4"),
        )
        measured, (x, y) = cubital.inner_text(), centre(landmark)
        assert page.get_by_role("button", name="Landmark 19").bounding_box()["x"] > 0
        touch = context.new_cdp_session(page)

        def gesture(*steps):
            for kind, points in zip(
                ("touchStart", "touchMove", "touchEnd"), (*steps, []), strict=True
            ):
                touch.send(
                    "Input.dispatchTouchEvent",
                    {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]},
                )

        gesture([(x, y)], [(x + 20, y)])
        expect(cubital).not_to_have_text(measured)
        stage = page.locator(".stage > svg")
        box, before = stage.bounding_box(), stage.get_attribute("viewBox")
        low = box["y"] + box["height"] - 8
        gesture([(90, low), (130, low)], [(50, low), (170, low)])
        expect(stage).not_to_have_attribute("viewBox", before)
        assert_accessible(page)
        for route, sign in (("", ".colonies small"), ("settings", "fieldset")):
            app.go(route)
            page.wait_for_selector(sign, state="attached")
            assert_accessible(page)


def test_adding_a_missed_wing_after_a_reload(app, tmp_path):
    # A wing of a third of the others' size is taken for something else.
    pixels, _ = samples.sheet(2, 3600, (3200, 1600))
    samples.lay(pixels, samples.drawn_wing(9)[0], 0.5, 0, np.array([1600.0, 200]))
    Image.fromarray(pixels).save(scan := tmp_path / "Hive.png")
    app.measure([scan])
    page = app.page
    expect(page.locator(".report")).to_contain_text("2 of 2")
    page.reload()
    page.get_by_role("link", name="Add a missed wing").click()
    page.get_by_label("Choose the picture").set_input_files(scan)
    expect(page.get_by_text("Tap the missed wing's tip")).to_be_visible()
    box = page.locator(".stage image").bounding_box()
    for x, y in ((1380, 192), (1810, 165)):
        page.mouse.click(box["x"] + x * box["width"] / 3200, box["y"] + y * box["height"] / 1600)
    expect(page.get_by_role("heading", level=1)).to_have_text("Hive.png, wing 3")
    expect(page.locator(".badge").first).to_contain_text("Good")


def test_regrouping_limits_caste_and_classifiers(app, sheet, tmp_path):
    page = app.page
    app.measure([sheet("Hive.png", 14)])
    for number in (1, 2, 3):
        page.get_by_label(f"Select Hive.png, wing {number}", exact=True).check()
    app.press("Move")
    expect(page.locator(".report")).to_contain_text("11 of 11")
    expect(page.locator(".sheet")).to_contain_text("3 of them in other colonies")
    app.press("Undo")
    expect(page.locator(".report")).to_contain_text("14 of 14")

    app.go("settings")
    (tmp_path / "mine.dw.xml").write_bytes(as_xml(references().lineage))
    page.get_by_label("Load a classifier").set_input_files(tmp_path / "mine.dw.xml")
    expect(page.locator(".notice")).to_contain_text("A, C, M, O")
    lowest = page.get_by_label("carnica: lowest Cubital index")
    for value, answer in (("9", "must be below"), ("5.5", "the user's own")):
        lowest.fill(value)
        lowest.blur()
        expect(page.get_by_text(answer)).to_be_visible()
    page.go_back()
    page.get_by_label("Breeding for").select_option("carnica")
    expect(page.locator(".report")).to_contain_text("0 of 14 wings (0%) are within the carnica")
    expect(page.locator(".report")).to_contain_text("Your classifier mine.dw.xml")
    page.get_by_label("Caste").select_option("drone")
    expect(page.locator(".report")).to_contain_text("Cubital index, unvalidated")
    expect(page.locator(".report .answer")).not_to_contain_text("limits")


def test_exports_and_imports(app, sheet, tmp_path):
    page = app.page
    app.measure([sheet("Hive.png", 4, 2400)])
    for button, name in (("wings.tps", "a.tps"), ("identifly.csv", "b.csv")):
        (tmp_path / name).write_bytes(app.download(button).read_bytes())
    zipfile.ZipFile(app.download("wings-dw-png.zip")).extractall(tmp_path / "folder")
    hantel = [
        [w.indices.hantel_index for w in measure_wings(tmp_path / name).wings]
        for name in ("Hive.png", "a.tps", "b.csv", "folder")
    ]
    assert (np.abs(np.array(hantel[1:]) - hantel[0]).max(1) < [0.001, 0.001, 0.03]).all()

    (tmp_path / "cbeewing.csv").write_text("CI;DS\n1,7;-2\n1,8;-3\n")
    (tmp_path / "letter.jpg").write_text("Dear beekeeper")
    app.measure([tmp_path / name for name in ("a.tps", "b.csv", "cbeewing.csv", "letter.jpg")])
    expect(page.locator(".problems")).to_contain_text("letter.jpg: it is not a JPEG")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "folder")
    page.wait_for_selector(".report")
    expect(page.locator(".wing-card .badge").first).to_contain_text("imported")
    origins = [wing["record"]["origin"] for wing in stored(app)["wings"]]
    # The two tables hold the same wings.
    assert [origins.count(origin) for origin in ("measured", "imported", "table")] == [4, 8, 2]


def test_a_large_scan_is_streamed_or_refused_by_the_memory_there_is(context, sheet, tmp_path):
    small, large = (
        sheet("fits.jpg", 6, size=(9924, 14028)),
        sheet("large.jpg", 2, size=(19848, 14028)),
    )
    name, worker = pixel_worker()
    (tmp_path / "worker.js").write_text(
        "Object.defineProperty(navigator, 'deviceMemory', { value: 0.5 });" + worker,
        encoding="utf-8",
    )
    with hosted({name: tmp_path / "worker.js"}) as address:
        app = App(context.new_page(), address)
        app.measure([small, large])
        expect(app.page.locator(".problems")).to_contain_text(
            "large.jpg: this device has too little memory"
        )
        ours = sorted(stored(app)["wings"], key=lambda wing: wing["record"]["number"])
    expected = [wing.landmarks for wing in measure_wings(small).wings]
    np.testing.assert_allclose([wing["record"]["landmarks"] for wing in ours], expected, atol=0.03)
