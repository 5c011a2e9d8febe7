"""Time the app: `python -m bench.app PART`."""

import argparse
import tempfile
from pathlib import Path

from bench.app.entrance import calibration, entrance
from bench.app.records import records
from bench.app.wings import sheets, visits
from training.data_folder import MISSING, data_folder


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.app", description=__doc__)
    parts = ["visits", "1200", "2400", "records", "entrance", "calibration"]
    parser.add_argument(
        "part",
        choices=parts,
        help="visits, a sheet's dpi, many records, or a video's count or calibration",
    )
    parser.add_argument("--video", type=Path, help="an MP4; default: white-board.mp4 of the data")
    parser.add_argument("--repeats", type=int, nargs="+", default=[1, 10], help="of the video")
    args, data = parser.parse_args(), data_folder()
    with tempfile.TemporaryDirectory() as scratch:
        if args.part in ("entrance", "calibration"):
            video = args.video or (data and data / "evaluate/entrance/videos/white-board.mp4")
            if args.part == "entrance":
                entrance(Path(scratch), video or parser.error(MISSING), args.repeats)
            else:
                calibration(video or parser.error(MISSING))
        elif args.part == "records":
            records(Path(scratch), data)
        elif args.part == "visits":
            visits(Path(scratch))
        else:
            sheets(Path(scratch), int(args.part))


if __name__ == "__main__":
    main()
