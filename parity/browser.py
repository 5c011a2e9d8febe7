"""The built app on a plain static host, in Chromium."""

import base64
import hashlib
import io
import json
import os
import shutil
import threading
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from playwright.sync_api import Browser, Page, sync_playwright

from beelens.browser.records import plain
from beelens.core.errors import InputError
from beelens.core.ports import Outputs
from beelens.core.views import View
from beelens.native import site
from parity.inside.looking import Seen, Watched

PROBE = Path(__file__).parents[1] / "web" / "dist-probe"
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
    probe = {path.relative_to(PROBE).as_posix(): path for path in PROBE.rglob("*.*")}
    served = {**site.contents(), **probe, **(extra or {})}
    files = {SUBPATH + name: path for name, path in served.items()}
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


@dataclass(frozen=True)
class Ran:
    value: Any
    reports: list[Any]
    seconds: float


def _to_text(data: bytes) -> dict[str, str]:
    return {"$base64": base64.b64encode(data).decode()}


def _from_text(fields: dict[str, Any]) -> Any:
    return base64.b64decode(fields["$base64"]) if "$base64" in fields else fields


def _rgb(data: bytes, size: Sequence[int]) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8).reshape(size[1], size[0], 3)


def _arrays(outputs: dict[str, list[float]]) -> Outputs:
    return {name: np.array(values, float) for name, values in outputs.items()}


class Probe:
    """`web/probe.ts`: the app's own workers, without its interface."""

    def __init__(self, page: Page, address: str) -> None:
        self.page = page
        page.goto(f"{address}probe.html")
        with zipfile.ZipFile(python := io.BytesIO(), "w") as archive:
            for path in Path(__file__).with_name("inside").glob("*.py"):
                archive.write(path, f"beelens/probe/{path.name}")
        self._call("addPython", python.getvalue())

    def _call(self, *call: object) -> Any:
        text = self.page.evaluate(
            "(text) => probe(text)", json.dumps(plain(call), default=_to_text)
        )
        return json.loads(text, object_hook=_from_text)

    def run_grey(self, model: str, file: bytes, view: View) -> Outputs:
        """As `Picture.run`."""
        given = {"model": model, "view": view}
        return _arrays(self.job("probe.wings.infer", given, {"a": file}).value)

    def take(self, file: bytes, views: Sequence[View]) -> list[NDArray[np.uint8]]:
        taken = self.job("probe.wings.take", {"views": views}, {"a": file}).value
        return [
            np.frombuffer(data, np.uint8).reshape(view.size[::-1])
            for data, view in zip(taken, views, strict=True)
        ]

    def measure(self, paths: Sequence[Path], job: str = "wings.app.measuring.measure") -> Ran:
        given = {"paths": [path.name for path in paths], "loose": "Wings", "done": []}
        return self.job(job, given, paths)

    def use_graph(self, name: str, graph: Path) -> None:
        """Any ONNX file with one input takes the place of the model of that name."""
        self.page.set_input_files("input", graph)
        sha256 = hashlib.sha256(graph.read_bytes()).hexdigest()
        self._call("useGraph", name, {"version": graph.stem, "sha256": sha256})

    def time(self, model: str, shape: Sequence[int], runs: int = 10) -> list[float]:
        """The seconds of each run on one thread, for an input [count, bands, height, width]."""
        return list(self._call("time", model, shape, runs))

    def job(
        self,
        name: str,
        given: Mapping[str, object],
        files: Sequence[Path] | Mapping[str, bytes] = (),
    ) -> Ran:
        """Runs a job by its path in `beelens`. It knows each file by its bare name."""
        if not isinstance(files, Mapping):
            self.page.set_input_files("input", list(files))
        result = self._call("job", name, dict(given), files if isinstance(files, Mapping) else {})
        if "problem" in result:
            raise InputError(result["problem"])
        return Ran(result["value"], result["reports"], result["seconds"])

    def take_colour(self, file: bytes, views: Sequence[View]) -> list[NDArray[np.uint8]]:
        taken = self.job("probe.probing.take", {"path": "a", "views": views}, {"a": file}).value
        return [_rgb(data, view.size) for data, view in zip(taken, views, strict=True)]

    def run(self, model: str, file: bytes, views: Sequence[View]) -> list[Outputs]:
        """As `Scene.run`."""
        given = {"path": "a", "model": model, "views": views}
        return [*map(_arrays, self.job("probe.probing.infer", given, {"a": file}).value)]

    def stacked(self, model: str, pictures: Sequence[bytes], combiner: str = "") -> Outputs:
        """As `parity.inside.looking.stacked`."""
        files = {str(place): data for place, data in enumerate(pictures)}
        given = {"paths": list(files), "model": model, "combiner": combiner}
        return _arrays(self.job("probe.probing.stacked", given, files).value)

    def watched(
        self, files: Path | list[Path], start: float = 0, at: Sequence[float] = ()
    ) -> Watched:
        """A file, or the clips of a recording."""
        paths = files if isinstance(files, list) else [files]
        given = {
            "paths": [p.name for p in paths],
            "filmed": paths is files,
            "start": start,
            "at": at,
        }
        seen = self.job("probe.probing.watch", given, paths).value
        for name in ("frames", "sought"):
            seen[name] = [Seen(n, time, _rgb(data, seen["size"])) for n, time, data in seen[name]]
        return Watched(**seen | {"size": tuple(seen["size"])})
