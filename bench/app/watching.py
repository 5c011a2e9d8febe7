"""A browser as a user has it, and what it spends."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import BrowserContext, sync_playwright

from parity.browser import launch_options

# The browser reports tasks of 50 ms or more.
WATCH_TASKS = """() => {
  sessionStorage.longest = 0;
  new PerformanceObserver((tasks) => {
    const lengths = tasks.getEntries().map((task) => task.duration);
    sessionStorage.longest = Math.max(sessionStorage.longest, ...lengths);
  }).observe({ type: "longtask" });
}"""


@contextmanager
def profile(folder: Path) -> Iterator[BrowserContext]:
    """A profile on disk, as a user has. A private one would keep its storage in memory."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tempfile.mkdtemp(dir=folder), **launch_options()
        )
        yield context
        context.close()


def _processes() -> list[psutil.Process]:
    return [process for process in psutil.Process().children(True) if "chrom" in process.name()]


def processor_seconds() -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in _processes()))


def memory_bytes() -> int:
    """The sum of proportional set sizes over all of the browser's processes."""
    return sum(process.memory_full_info().pss for process in _processes())


@contextmanager
def peak_memory(every: float = 0.5) -> Iterator[list[float]]:
    """The most that `memory_bytes` reaches, in GB."""
    peak, stop = [0.0], threading.Event()

    def watch() -> None:
        while not stop.wait(every):
            with suppress(psutil.Error):
                peak[0] = max(peak[0], memory_bytes() / 1e9)

    threading.Thread(target=watch).start()
    try:
        yield peak
    finally:
        stop.set()
