"""The `beelens` command."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import TextIO

from beelens.core.errors import InputError

COMMANDS = {
    "app": "Open the app in a browser, or write it out as a static site.",
    "wings": "Measure the wings in scans and photos, and report on each colony.",
    "entrance": "Find the bees in pictures of a hive entrance, and count the traffic in videos.",
    "flowers": "Find bees' visits to flowers in time-lapse pictures and videos.",
}


def _say(stream: TextIO, text: str) -> None:
    """A log on a full disk is given up. Python would fail on it at exit, with another status."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser("beelens", description="Measure bees from pictures, offline.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        # No job waits for another's code to load.
        if argv[:1] == [name]:
            module = import_module(f"beelens.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A colony's name may have letters that the console lacks.
        sys.stdout.reconfigure(errors="replace")
    try:
        status = int(args.run(args))
        sys.stdout.flush()
        return status
    except (InputError, OSError) as error:
        _say(sys.stdout, "")
        _say(sys.stderr, f"beelens: {error}\n")
        return 2
    except KeyboardInterrupt:
        return 130
