"""Turn a training run into a release folder: `python -m export RUN --data FOLDER --out FOLDER`."""

import argparse
import json
import sys
from pathlib import Path

from beelens.core.errors import InputError
from export.release import release

UNSTATED = "The maker of this release has not stated its training data or their terms."


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m export", description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="the run's data, to test on")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sources", type=Path, help="Markdown that credits the data, for the card")
    parser.add_argument(
        "--figures", type=Path, help="cross-validated figures, for a run on all data"
    )
    parser.add_argument(
        "--with-teacher",
        action="store_true",
        help="a pose model that the teacher calibrates, and stands in for on stills",
    )
    args = parser.parse_args(argv)
    try:
        sources = args.sources.read_text(encoding="utf-8") if args.sources else UNSTATED
        figures = json.loads(args.figures.read_bytes()) if args.figures else None
        release(args.run, args.data, args.out, sources, figures, args.with_teacher)
    except (InputError, OSError) as error:
        sys.exit(str(error))
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    main()
