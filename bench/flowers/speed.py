"""Seconds per frame of 1080p, ours beside SAM 2 tiny, from JPEG files to a table of visits."""

import shutil
import time
from pathlib import Path

import numpy as np
from PIL import Image

from beelens.api import Method, find_visits
from beelens.flowers.beesam.sam import Sam, corners_of
from beelens.flowers.sightings import Sightings
from training.flowers.sequences import Sequence, TrueVisit
from training.flowers.stock import Sources, Stock

FRAMES = 35
# SAM 2 slows down over its first seven frames, as its memory fills. Both sides' times are per
# frame, so stopping it there favours it.
PEER_FRAMES = 7


def footage(folder: Path, data: Path | None) -> Path:
    if data:
        return Path(shutil.copytree(data / "evaluate/flowers/aconite", folder))
    rng = np.random.default_rng(0)
    sequence = Sequence(rng, Stock.make(rng, Sources(), 32), (540, 960), 23)
    sequence.write(folder, FRAMES, [TrueVisit(0, 0, 9), TrueVisit(2, 14, 30)])
    for path in folder.iterdir():
        Image.open(path).resize((1920, 1080)).save(path, quality=90)
    return folder


def run(scratch: Path, data: Path | None) -> dict[str, dict[str, float]]:
    """Our side loads its models and seeks the bees' size on the clock. The peer's start is free."""
    folder, times = footage(scratch / "flowers", data), []
    for _ in range(3):
        began = time.perf_counter()
        (ours,) = find_visits(folder, scratch / "visits", again=True).recordings
        times.append((time.perf_counter() - began) / ours.recording.frames)
    paths = [folder / name for name in ours.recording.files]
    best = ours.scan.sightings[np.argsort(-ours.scan.scores)[:1]]
    sam = Sam(Method().sam)
    bee = sam.cut(Image.open(paths[best.frame[0]]).convert("RGB"), corners_of(best)[0])
    sam.start(Image.open(paths[0]).convert("RGB"), bee)
    began = time.perf_counter()
    for index, path in enumerate(paths[:PEER_FRAMES]):
        sam.follow(index, Image.open(path).convert("RGB"), Sightings())
    peer = (time.perf_counter() - began) / PEER_FRAMES
    return {"flowers": {"ours": sorted(times)[1], "peer": peer}}
