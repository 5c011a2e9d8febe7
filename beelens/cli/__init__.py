"""The `beelens` command."""

import argparse
import io
import sys

from beelens.cli import app, entrance, flowers, wings
from beelens.core.errors import InputError

COMMANDS = {"app": app, "wings": wings, "entrance": entrance, "flowers": flowers}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("beelens", description="Measure bees from pictures, offline.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A colony's name may have letters that the console lacks.
        sys.stdout.reconfigure(errors="replace")
    try:
        return int(args.run(args))
    except (InputError, OSError) as error:
        print(f"beelens: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
