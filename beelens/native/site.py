"""The built app as a static site, and a server for it on this computer only."""

import contextlib
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.native.models import installed, shipped_releases

# Not from `mimetypes`, which on Windows may call a script plain text.
TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


def contents() -> dict[str, Path]:
    """The site's files by address. Its models are the package's, so a wheel holds them once."""
    built = installed("site", "web/dist")
    if not (built / "index.html").exists():
        raise InputError(Message("core.app-not-built"))
    site = {path.relative_to(built).as_posix(): path for path in built.rglob("*") if path.is_file()}
    for stem, release in shipped_releases().items():
        site |= {f"models/{name}": release / name for name in (f"{stem}.onnx", f"{stem}.json")}
    return site


class Handler(BaseHTTPRequestHandler):
    """Serves exactly the files in `site`."""

    site: Mapping[str, Path]

    def do_GET(self) -> None:
        address = self.path.partition("?")[0][1:]
        name = f"{address}index.html" if address[-1:] in ("", "/") else address
        if name not in self.site:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        data = self.site[name].read_bytes()
        self.send_response(HTTPStatus.OK)
        self.send_header(
            "Content-Type", TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        )
        self.send_header("Content-Length", str(len(data)))
        with contextlib.suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:  # noqa: A002
        """Requests are not worth a line each."""


def server(
    site: Mapping[str, Path], port: int, handler: type[Handler] = Handler
) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), type("SiteHandler", (handler,), {"site": site}))
