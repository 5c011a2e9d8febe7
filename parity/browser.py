"""The built app on a plain static host, in Chromium."""

import base64
import json
import os
import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from playwright.sync_api import Browser, Page, sync_playwright

from beelens.browser.records import plain
from beelens.host import site
from beelens.views import View

SUBPATH = "any/sub/path/"
# Without these, Chromium calls its maker's hosts as it starts.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def launch_options() -> dict[str, Any]:
    """`BEELENS_CHROMIUM`, or one on the PATH, or else Playwright's own."""
    names = [os.environ.get("BEELENS_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return {"executable_path": next(filter(None, map(shutil.which, names)), None), "args": QUIET}


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options()) as browser:
        yield browser


@contextmanager
def hosted(
    extra: Mapping[str, Path] | None = None, handler: type[site.Handler] = site.Handler
) -> Iterator[str]:
    """Serve the site under a subpath, with no security or cache headers. Gives its address."""
    files = {SUBPATH + name: path for name, path in {**site.contents(), **(extra or {})}.items()}
    with site.server(files, 0, handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{SUBPATH}"
        finally:
            server.shutdown()


@dataclass(frozen=True)
class Request:
    method: str
    # Within the site.
    name: str
    has_body: bool


def recording() -> tuple[type[site.Handler], list[Request]]:
    """A handler for `hosted`, and the list of all requests that reach it, whatever their method."""
    requests = []

    class Recorder(site.Handler):
        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            has_body = "Content-Length" in self.headers or "Transfer-Encoding" in self.headers
            name = self.path.removeprefix(f"/{SUBPATH}") or "index.html"
            requests.append(Request(self.command, name, has_body))

    return Recorder, requests


def pixel_worker() -> tuple[str, str]:
    """The address and built code of the worker that handles pixels, for a test to alter."""
    [(name, path)] = [item for item in site.contents().items() if "pixels.worker" in item[0]]
    return name, path.read_text(encoding="utf-8")


def release_files(folder: Path, address: str) -> dict[str, Path]:
    return {f"{address}/{path.name}": path for path in folder.iterdir()}


class Probe:
    """`web/src/probe.ts`: the app's own workers, without its interface."""

    def __init__(self, page: Page, address: str) -> None:
        self.page = page
        page.goto(f"{address}probe.html")
        self._call("ready")

    def _call(self, name: str, *arguments: object) -> Any:
        return self.page.evaluate(
            f"(given) => probe.{name}(...JSON.parse(given))", json.dumps(plain(arguments))
        )

    def load_model(self, name: str, address: str, stem: str) -> None:
        self._call("loadModel", name, f"{address}/", stem)

    def inspect(self, file: bytes, views: Sequence[View], model: str = "") -> Any:
        return json.loads(self._call("inspect", base64.b64encode(file).decode(), views, model))

    def take(self, file: bytes, views: Sequence[View]) -> list[NDArray[np.uint8]]:
        results = self.inspect(file, views)["results"]
        return [
            np.frombuffer(base64.b64decode(result["pixels"]), np.uint8).reshape(view.size[::-1])
            for result, view in zip(results, views, strict=True)
        ]

    def measure(
        self, paths: Sequence[Path], job: str = "measure_files", with_pictures: bool = True
    ) -> Any:
        """The readings as the app gets them, and the seconds that they took."""
        self.page.set_input_files("input", list(paths))
        return json.loads(self._call("measure", job, with_pictures))
