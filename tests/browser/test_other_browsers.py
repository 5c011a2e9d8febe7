"""The three jobs in Firefox or WebKit, against Python: `scripts/test --other-browser NAME`."""

import csv

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from beelens.api import find_visits, measure_wings
from parity import videos
from parity.browser import hosted
from parity.other_browsers import PATIENCE
from tests.browser import hive
from training.flowers.sequences import TrueVisit, sample

# WebKit's test browser would ask where to save a download.
KEEP_DOWNLOADS = """() => {
  const link = URL.createObjectURL;
  URL.createObjectURL = (blob) => link((window.downloaded = blob));
  HTMLAnchorElement.prototype.click = () => (document.body.dataset.downloaded = true);
}"""
FIND = """([selector, text, press]) => {
  const found = [...document.querySelectorAll(selector)].find((e) => e.textContent.includes(text));
  if (press) found?.click();
  return !!found;
}"""


def shown(tab, selector, text="", press=False):
    WebDriverWait(tab.driver, PATIENCE).until(
        lambda _: tab.evaluate(FIND, [selector, text, press]), f"no {selector} says {text!r}"
    )


def table(tab, button):
    tab.evaluate(KEEP_DOWNLOADS)
    shown(tab, "button:enabled", button, press=True)
    shown(tab, "[data-downloaded]")
    return list(csv.DictReader(tab.evaluate("() => downloaded.text()").splitlines()))


def give(tab, address, job, paths):
    """The server is gone by the time that the files are."""
    with address as served:
        tab.goto(f"{served}#/{job}")
        shown(tab, ".readiness", "Ready, also offline")
    # WebDriver's own reload would pass over the service worker.
    tab.goto("about:blank")
    tab.goto(f"{served}#/{job}")
    shown(tab, "[data-engine=ready]")
    tab.set_input_files("input[multiple]", paths)


def test_wings(tab, sheet):
    scan = sheet("Hive.jpg")
    give(tab, hosted(), "", [scan])
    shown(tab, ".report", "12 of 12 worker wings used")
    [colony] = measure_wings([scan]).colonies
    assert [float(row["cubital_index"]) for row in table(tab, "wings.csv")] == pytest.approx(
        [wing.indices.cubital_index for wing in colony.wings], abs=0.02
    )


def test_entrance(tab, tmp_path):
    (models := tmp_path / "models").mkdir()
    frames, entered, left = hive.film(9)
    video = videos.Saving(turns=1).save(tmp_path / "hive.mp4", frames, hive.RATE)
    stand_ins = {f"models/{path.name}": path for path in hive.stand_ins(models).iterdir()}
    give(tab, hosted(stand_ins), "entrance", [video])
    shown(tab, "button", "Yes, count here", press=True)
    shown(tab, "[data-finished=true]", f"{entered} bees went in and {left} came out")
    assert len(table(tab, "events.csv")) == entered + left


def test_flowers(tab, tmp_path):
    sample(folder := tmp_path / "east", 40, [TrueVisit(0, 3, 9), TrueVisit(1, 14, 27)])
    give(tab, hosted(), "flowers", sorted(folder.iterdir()))
    shown(tab, ".answer", "2 visits")
    [analysis] = find_visits(folder, tmp_path / "out").recordings
    assert [(int(r["first_frame"]), int(r["last_frame"])) for r in table(tab, "visits.csv")] == [
        (visit.first, visit.last) for visit in analysis.visits
    ]
