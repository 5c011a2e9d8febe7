"""Measure tracking and counting: `python -m bench.traffic WHAT`."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from training.data_folder import MISSING, data_folder

MODULES = {
    "tracks": "tracks",
    "synthetic": "videos",
    "limits": "videos",
    "real": "real",
    "white-board": "real",
    "long": "long",
    "long-video": "long",
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.traffic", description=__doc__)
    add = parser.add_argument
    add("what", choices=MODULES)
    add("--seeds", type=int, default=3, help="tracks: how many draws of the noise")
    add("--tune", action="store_true", help="tracks: tune on two sequences for the third")
    add("--seed", type=int, default=2, help="the invented colony. 1 was used in tuning")
    add("--keep", type=Path, metavar="DIR", help="keep the videos here, and use them again")
    args = parser.parse_args()
    if not (data := data_folder()):
        raise SystemExit(MISSING)
    # A child's peak memory starts from its parent's, so only what is needed is imported.
    name = MODULES[args.what]
    module = import_module(f"bench.traffic.{name}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if name == "tracks":
            module.run(data, args.seeds, args.tune)
        elif name == "long":
            module.run(data, folder, args.what == "long-video")
        elif name == "real":
            module.run(data, folder, args.what == "white-board")
        else:
            getattr(module, args.what)(data, folder, args.seed)


if __name__ == "__main__":
    main()
