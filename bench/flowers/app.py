"""Time and memory of the app on hours of JPEGs, from choosing the folder to the review."""

import os
import time
from datetime import datetime, timedelta
from pathlib import Path

from PIL import Image

from bench.app.watching import WATCH_TASKS, memory_bytes, processor_seconds, profile
from bench.flowers.speed import footage
from parity.app import App
from parity.browser import hosted
from training.flowers.sequences import TrueVisit, sample

START = datetime(2025, 5, 1, 8)


def _hours(scratch: Path, data: Path | None, frames: int, small: bool) -> Path:
    """The same few frames again and again, a second apart by their names."""
    if small:
        sample(scratch / "stills", 120, [TrueVisit(0, 5, 14), TrueVisit(2, 60, 80)])
    else:
        footage(scratch / "stills", data)
    stills = sorted((scratch / "stills").iterdir())
    for path in stills:
        # This drops the EXIF times, and keeps the compression.
        picture = Image.open(path)
        picture.load()
        picture.save(path, quality="keep")
    (folder := scratch / "hours").mkdir()
    for index in range(frames):
        name = f"{START + timedelta(seconds=index):%Y%m%d_%H%M%S}.jpg"
        os.link(stills[index % len(stills)], folder / name)
    return folder


def run(scratch: Path, data: Path | None, frames: int, small: bool) -> dict[str, object]:
    folder, megabytes = _hours(scratch, data, frames, small), []
    with hosted() as address, profile(scratch) as browser:
        app = App(browser.new_page(), address).ready()
        app.go("flowers")
        began, cpu = time.perf_counter(), processor_seconds()
        app.page.get_by_label("Choose a folder").set_input_files(folder, timeout=0)
        # Only now, since the automation itself lists the folder on the page's thread.
        app.page.evaluate(WATCH_TASKS)
        while not app.page.locator(".answer").count():
            megabytes.append(memory_bytes() / 1e6)
            app.page.wait_for_timeout(2000)
        seconds = time.perf_counter() - began
        cpu = processor_seconds() - cpu
        answer = app.page.locator(".answer").inner_text()
        longest = app.page.evaluate("sessionStorage.longest")
    step = -(-len(megabytes) // 10)
    peaks = [round(max(megabytes[i : i + step])) for i in range(0, len(megabytes), step)]
    return {
        "answer": answer,
        "seconds": round(seconds),
        "cpu": round(cpu),
        "longest_task_ms": longest,
        "peak_mb_by_tenth": peaks,
    }
