"""A video's calibration and count."""

import time
from pathlib import Path

from bench.app.watching import WATCH_TASKS, peak_memory, processor_seconds, profile
from bench.looping import looped
from parity.app import App
from parity.browser import Probe, chromium, hosted

FINISHED = "[data-finished=true]"


def entrance(scratch: Path, video: Path, repeats: list[int]) -> None:
    for times in repeats:
        path = scratch / f"{times}.mp4"
        frames = looped(video, path, times)
        with hosted() as address, profile(scratch) as context:
            app = App(context.new_page(), address).ready()
            app.page.set_default_timeout(0)
            app.go("entrance")
            app.page.evaluate(WATCH_TASKS)
            start, spent = time.perf_counter(), processor_seconds()
            with peak_memory(5) as peak:
                app.page.get_by_label("Choose videos or pictures").set_input_files(path)
                app.press("Yes, count here")
                app.page.wait_for_selector(FINISHED)
            seconds, spent = time.perf_counter() - start, processor_seconds() - spent
            longest = app.page.evaluate("sessionStorage.longest")
            app.page.reload()
            start = time.perf_counter()
            app.page.wait_for_selector(FINISHED)
            again = time.perf_counter() - start
            print(
                f"{frames} frames: {frames / seconds:.0f} a second, "
                f"{1000 * spent / frames:.0f} ms of processor each, {peak[0]:.2f} GB, "
                f"longest task on the page {longest} ms, opened again in {again:.1f} s"
            )


def calibration(video: Path) -> None:
    """In a new page, so with loading the teacher."""
    with hosted() as address, chromium() as browser:
        probe = Probe(browser.new_page(), address)
        ran = probe.job("probe.probing.calibration", {"path": video.name}, [video])
    print(f"{video.name}: {ran.seconds:.1f} s, for bees of {ran.value['length']} px")
