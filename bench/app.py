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

import av
import psutil
from playwright.sync_api import BrowserContext, sync_playwright

from beelens.host import site
from bench import inputs
from parity.app import App
from parity.browser import hosted, launch_options, recording
from training.data_folder import MISSING, data_folder

VISITS = 5
FINISHED = "[data-finished=true]"
# The browser reports tasks of 50 ms or more.
WATCH_TASKS = """() => {
  sessionStorage.longest = 0;
  new PerformanceObserver((tasks) => {
    const lengths = tasks.getEntries().map((task) => task.duration);
    sessionStorage.longest = Math.max(sessionStorage.longest, ...lengths);
  }).observe({ type: "longtask" });
}"""


@contextmanager
def _profile(folder: Path) -> Iterator[BrowserContext]:
    """A profile on disk, as a user has. A private one would keep its storage in memory."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tempfile.mkdtemp(dir=folder), **launch_options()
        )
        yield context
        context.close()


def _processes() -> list[psutil.Process]:
    return [process for process in psutil.Process().children(True) if "chrom" in process.name()]


def _processor_seconds() -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in _processes()))


@contextmanager
def _peak_memory(every: float = 0.5) -> Iterator[list[float]]:
    """The largest sum of proportional set sizes over all of the browser's processes, in GB."""
    peak, stop = [0.0], threading.Event()

    def watch() -> None:
        while not stop.wait(every):
            with suppress(psutil.Error):
                peak[0] = max(peak[0], sum(p.memory_full_info().pss for p in _processes()) / 1e9)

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


def _looped(source: Path, path: Path, times: int) -> int:
    """The same frames again and again, without encoding. Gives their number."""
    with av.open(str(path), "w") as out:
        for turn in range(times):
            with av.open(str(source)) as original:
                stream = original.streams.video[0]
                copy = out.streams.video[0] if turn else out.add_stream_from_template(stream)
                shift, frames = turn * (stream.duration or 0), stream.frames
                for packet in original.demux(stream):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copy
                        out.mux(packet)
    return frames * times


def entrance(scratch: Path, video: Path, repeats: list[int]) -> None:
    for times in repeats:
        path = scratch / f"{times}.mp4"
        frames = _looped(video, path, times)
        with hosted() as address, _profile(scratch) as context:
            app = App(context.new_page(), address).ready()
            app.page.set_default_timeout(0)
            app.go("entrance")
            app.page.evaluate(WATCH_TASKS)
            start, spent = time.perf_counter(), _processor_seconds()
            with _peak_memory(5) as peak:
                app.page.get_by_label("Choose videos or pictures").set_input_files(path)
                app.page.wait_for_selector(FINISHED)
            seconds, spent = time.perf_counter() - start, _processor_seconds() - spent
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


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.app", description=__doc__)
    parts = ["visits", "1200", "2400", "entrance"]
    parser.add_argument("part", choices=parts, help="visits, a sheet's dpi, or a video's count")
    parser.add_argument("--video", type=Path, help="an MP4; default: white-board.mp4 of the data")
    parser.add_argument("--repeats", type=int, nargs="+", default=[1, 10], help="of the video")
    args, data = parser.parse_args(), data_folder()
    with tempfile.TemporaryDirectory() as scratch:
        if args.part == "entrance":
            video = args.video or (data and data / "evaluate/entrance/videos/white-board.mp4")
            entrance(Path(scratch), video or parser.error(MISSING), args.repeats)
        elif args.part == "visits":
            visits(Path(scratch))
        else:
            sheets(Path(scratch), int(args.part))


if __name__ == "__main__":
    main()
