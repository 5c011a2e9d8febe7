"""Run every benchmark beside its peer: `python -m bench --json FILE`."""

import argparse
import tempfile
from pathlib import Path

from bench import command_line, wings
from bench.entrance import speed as pose
from bench.flowers import speed as flowers
from export.release import write_json
from training.data_folder import data_folder

GROUPS = {"wings": wings.run, "pose": pose.run, "flowers": flowers.run, "cli": command_line.run}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("--only", choices=GROUPS, nargs="+", default=GROUPS)
    parser.add_argument("--json", type=Path, help="where to write the seconds")
    args = parser.parse_args()
    if not data_folder():
        print("No real data (BEELENS_DATA), so the pictures are drawn ones.")
    times: wings.Times = {}
    for group in args.only:
        with tempfile.TemporaryDirectory() as scratch:
            measured = GROUPS[group](Path(scratch), data_folder())
        for name, seconds in measured.items():
            ours, peer = seconds["ours"], seconds["peer"]
            print(f"{name}: ours {ours:.4f} s, peer {peer:.4f} s, {peer / ours:.1f}x", flush=True)
        times |= measured
    if args.json:
        write_json(args.json, times)


if __name__ == "__main__":
    main()
