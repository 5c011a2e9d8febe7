"""A breeder's usual records, and ten times as many: each step's time, and its longest freeze."""

import json
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from bench import inputs
from bench.app.watching import WATCH_TASKS, profile
from parity.app import App
from parity.browser import hosted
from training.wings import samples

COUNTS, WINGS = (50, 500), 30
TABLES = ("colonies", "sheets", "wings")


def _multiplied(backup: Path, path: Path, count: int) -> Path:
    """A backup of one colony, as that many."""
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for copy in range(count):
            for table in TABLES:
                rows = json.loads(old.read(f"{table}/0.json"))
                for row in rows:
                    image = f"parts/{row['id']}/picture"
                    for key in row.keys() & {"id", "colonyId", "sheetId", "name", "fingerprint"}:
                        row[key] = f"{copy:08}{row[key][8:]}"
                    if table != "colonies":
                        new.writestr(f"parts/{row['id']}/picture", old.read(image))
                new.writestr(f"{table}/{copy}.json", json.dumps(rows))
        manifest = json.loads(old.read("beelens.json")) | {"entries": new.namelist()}
        new.writestr("beelens.json", json.dumps(manifest))
    return path


@contextmanager
def _timed(app: App, count: int, step: str) -> Iterator[None]:
    app.page.evaluate(WATCH_TASKS)
    start = time.perf_counter()
    yield
    seconds, longest = time.perf_counter() - start, app.page.evaluate("sessionStorage.longest")
    print(f"| {count} | {step} | {seconds:.1f} s | {longest} ms |", flush=True)


def _colonies(app: App, backup: Path, count: int) -> None:
    page, ranked = app.page, ".colonies .share"
    app.go("settings")
    with _timed(app, count, "Restore colonies"):
        page.get_by_label("Restore a backup").set_input_files(backup)
        if "Restored" not in (answer := page.inner_text(".notice")):
            raise RuntimeError(answer)
    with _timed(app, count, "Rank them, the first time"):
        app.go()
        page.wait_for_selector(ranked)
    with _timed(app, count, "Open a report"):
        page.click(".colonies a")
        page.wait_for_selector(".report")
    with _timed(app, count, "Rank them again"):
        app.go()
        page.wait_for_selector(ranked)
    for button in ("wings.csv", "Back up everything"):
        with _timed(app, count, button):
            app.download(button)


def records(scratch: Path, data: Path | None) -> None:
    Image.fromarray(samples.sheet(WINGS, 1200)[0]).save(sheet := scratch / "Hive.jpg")
    print("| Count | Step | Time | Longest task on the page |\n" + "|---" * 4 + "|")
    for count in COUNTS:
        wings = inputs.wing_files(scratch / f"wings-{count}", data, count)
        with hosted() as address, profile(scratch) as context:
            app = App(context.new_page(), address).ready()
            app.page.set_default_timeout(600_000)
            app.measure([sheet])
            app.go()
            backup = _multiplied(app.download("Back up everything"), scratch / "many.zip", count)
            with _timed(app, count, "Measure wing files"):
                app.choose(wings)
                app.page.wait_for_selector(f".report:has-text('of {count} worker wings')")
            _colonies(app, backup, count)
