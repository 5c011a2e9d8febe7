"""What a user waits for in the app, and the memory it takes: `python -m bench.app`."""

import argparse
import gzip
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import BrowserContext, sync_playwright

from beelens.host import site
from bench import inputs
from parity.app import App
from parity.browser import hosted, launch_options, recording

VISITS = 5


@contextmanager
def _profile(folder: Path) -> Iterator[BrowserContext]:
    """A profile on disk, as a user has. A private one would keep its storage in memory."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tempfile.mkdtemp(dir=folder), **launch_options()
        )
        yield context
        context.close()


@contextmanager
def _peak_memory() -> Iterator[list[float]]:
    """The largest sum of proportional set sizes over all of the browser's processes, in GB."""
    peak, stop = [0.0], threading.Event()

    def watch() -> None:
        while not stop.wait(0.5):
            with suppress(psutil.Error):
                own = [p for p in psutil.Process().children(True) if "chrom" in p.name()]
                peak[0] = max(peak[0], sum(p.memory_full_info().pss for p in own) / 1e9)

    threading.Thread(target=watch).start()
    try:
        yield peak
    finally:
        stop.set()


def visits(scratch: Path) -> None:
    paths = inputs.wing_files(scratch / "wings", None, VISITS + 1)
    handler, requests = recording()
    sizes = {name: len(gzip.compress(path.read_bytes())) for name, path in site.contents().items()}
    with hosted(handler=handler) as address, _profile(scratch) as context:
        app = App(context.new_page(), address)
        app.measure(paths[:1])
        first = sum(sizes.get(request.name, 0) for request in list(requests))
        print(
            f"MB gzipped: first visit {first / 1e6:.1f}, whole site {sum(sizes.values()) / 1e6:.1f}"
        )
        times = []
        for path in paths[1:]:
            app.page.close()
            page, start = context.new_page(), time.perf_counter()
            app = App(page, address)
            app.choose([path])
            usable = time.perf_counter() - start
            page.wait_for_selector(".report, .batch .wing-card")
            times.append((usable, time.perf_counter() - start))
        usable, result = map(statistics.median, zip(*times, strict=True))
        print(f"repeat visit: usable in {usable:.2f} s, first result in {result:.2f} s")


def sheets(scratch: Path, dpi: int) -> None:
    for path in inputs.a4_sheet(scratch, dpi, ["jpg", "png", "tif"]):
        with hosted() as address, _profile(scratch) as context:
            app = App(context.new_page(), address).ready()
            # Watching memory takes a good part of a core, so only the larger sheet is watched.
            with ExitStack() as watching:
                peak = watching.enter_context(_peak_memory()) if dpi > 1200 else []
                start = time.perf_counter()
                app.measure([path])
                used = app.page.locator(".report header p").inner_text()
                seconds = time.perf_counter() - start
            size = path.stat().st_size / 1e6
            memory = f", {peak[0]:.2f} GB" if peak else ""
            print(f"{path.name} ({size:.0f} MB): {used}, {seconds:.1f} s{memory}")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.app", description=__doc__)
    parser.add_argument("part", choices=["visits", "1200", "2400"], help="visits, or a sheet's dpi")
    part = parser.parse_args().part
    with tempfile.TemporaryDirectory() as scratch:
        visits(Path(scratch)) if part == "visits" else sheets(Path(scratch), int(part))


if __name__ == "__main__":
    main()
