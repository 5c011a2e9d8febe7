"""Run every benchmark beside its peer: `python -m bench --json FILE`."""

import argparse
import tempfile
from pathlib import Path

from bench import wings
from export.release import write_json
from training.data_folder import data_folder


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("--json", type=Path, help="where to write the seconds")
    args = parser.parse_args()
    if not data_folder():
        print("No real data (BEELENS_DATA), so the wings are drawn ones.")
    with tempfile.TemporaryDirectory() as scratch:
        times = wings.run(Path(scratch), data_folder())
    for name, seconds in times.items():
        ours, peer = seconds["ours"], seconds["peer"]
        print(f"{name}: ours {ours:.4f} s, peer {peer:.4f} s, {peer / ours:.1f}x")
    if args.json:
        write_json(args.json, times)


if __name__ == "__main__":
    main()
