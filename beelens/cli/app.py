"""`beelens app`."""

import argparse
import errno
import webbrowser
from pathlib import Path

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.native import files, site

# The browser ties stored records to the port, so this must never change.
PORT = 8419


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the site here instead")
    parser.add_argument("--no-browser", action="store_true", help="only serve it")
    parser.add_argument("--port", type=int, default=PORT, help="another port has its own records")


def run(args: argparse.Namespace) -> int:
    if args.out:
        for name, path in site.contents().items():
            files.write(args.out / name, path.read_bytes())
        print(f"The site is in {args.out}. Any static host can serve it, under any path.")
        return 0
    try:
        server = site.server(site.contents(), args.port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise InputError(Message("core.port-in-use", port=args.port)) from error
    with server:
        address = f"http://localhost:{server.server_port}/"
        print(f"beelens is at {address} (Ctrl+C stops it)", flush=True)
        if not args.no_browser:
            webbrowser.open(address)
        server.serve_forever()
    return 0
