"""Where the real pictures are. They are not part of the project."""

import os
from pathlib import Path

MISSING = "no real data: set BEELENS_DATA to the folder that holds train/ and evaluate/"


def data_folder() -> Path | None:
    folder = Path(os.environ.get("BEELENS_DATA", Path(__file__).parents[2] / "shared" / "data"))
    return folder if folder.is_dir() else None
