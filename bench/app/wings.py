"""A visit, and a large scan."""

import gzip
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from beelens.native import site
from bench import inputs
from bench.app.watching import peak_memory, profile
from parity.app import App
from parity.browser import hosted, recording

VISITS = 5


def visits(scratch: Path) -> None:
    paths = inputs.wing_files(scratch / "wings", None, VISITS + 1)
    handler, requests = recording()
    sizes = {name: len(gzip.compress(path.read_bytes())) for name, path in site.contents().items()}
    with hosted(handler=handler) as address, profile(scratch) as context:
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
        with hosted() as address, profile(scratch) as context:
            app = App(context.new_page(), address).ready()
            # Watching memory takes a good part of a core, so only the larger sheet is watched.
            with ExitStack() as watching:
                peak = watching.enter_context(peak_memory()) if dpi > 1200 else []
                start = time.perf_counter()
                app.measure([path])
                used = app.page.locator(".report header p").inner_text()
                seconds = time.perf_counter() - start
            size = path.stat().st_size / 1e6
            memory = f", {peak[0]:.2f} GB" if peak else ""
            print(f"{path.name} ({size:.0f} MB): {used}, {seconds:.1f} s{memory}")
