"""Accuracy on long synthesised sequences, whose bees and photos were kept out of training."""

import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from beelens.api import find_visits
from beelens.flowers.analysis import Analysis, analyse
from beelens.flowers.cameras import Camera, Flower
from beelens.flowers.scoring import by_frame
from training.flowers.meadow import Shown
from training.flowers.sequences import Sequence, TrueVisit, schedule
from training.flowers.stock import Sources, Stock
from training.raster import Raster, log_uniform

SHAPE = (360, 640)
SEQUENCES, FRAMES, EMPTY_FRAMES = 10, 600, 200


@dataclass(frozen=True)
class Truth:
    flowers: list[Flower]
    visits: list[TrueVisit]
    bees: list[list[Shown]]


def _scanned(
    folder: Path, seed: int, stock: Stock, frames: int, ground: Raster | None
) -> tuple[Analysis, Truth]:
    """Sequences with bees have `FRAMES` frames. Those in `folder` from an earlier run are kept."""
    saved = folder.with_suffix(".pickle")
    if not saved.exists():
        rng = np.random.default_rng(seed)
        shape = SHAPE if ground is None else ground.shape[:2]
        sequence = Sequence(rng, stock, shape, log_uniform(rng, 20, 36), ground=ground)
        visits = schedule(rng, frames, len(sequence.targets)) if frames == FRAMES else []
        truth = Truth(sequence.flowers, visits, sequence.write(folder, frames, visits))
        saved.write_bytes(pickle.dumps(truth))
    (analysis,) = find_visits(folder, folder.with_suffix(".results")).recordings
    return analysis, pickle.loads(saved.read_bytes())


def _tally(analysis: Analysis, truth: Truth) -> tuple[Counter[str], list[int]]:
    counts, errors = Counter(true=len(truth.visits), found=len(analysis.counted)), []
    for true in truth.visits:
        own = [
            visit
            for visit in analysis.counted
            if visit.flower == truth.flowers[true.flower].name
            and visit.first <= true.last
            and visit.last >= true.first
        ]
        errors.append(abs(max((v.frames for v in own), default=0) - (true.last - true.first + 1)))
        whole = len(own) == 1
        if true.hidden:
            whole = whole and own[0].first < true.hidden[0] and own[0].last > true.hidden[-1]
            counts.update(hidden=1, hidden_whole=int(whole))
        counts.update(
            still=int(true.still), still_whole=int(true.still and whole and errors[-1] <= 1)
        )
    return counts, errors


def with_bees(scratch: Path, stock: Stock, seed: int) -> dict[str, object]:
    total: Counter[str] = Counter()
    errors: list[int] = []
    detected, shown, present = set(), set(), set()
    for number in range(seed, seed + SEQUENCES):
        whole, truth = _scanned(scratch / f"bees-{number}", number, stock, FRAMES, None)
        analysis = analyse(whole.scan, Camera("", truth.flowers))
        counts, own = _tally(analysis, truth)
        total, errors = total + counts, errors + own
        total.update(whole_picture=len(whole.counted))
        offset = number * FRAMES
        detected |= set((analysis.scan.sightings.frame[analysis.bees] + offset).tolist())
        visited = {f for v in truth.visits for f in range(v.first, v.last + 1) if f not in v.hidden}
        shown |= {frame + offset for frame in visited}
        present |= {f + offset for f, bees in enumerate(truth.bees) if any(b.visible for b in bees)}
    score = by_frame(detected, shown, present)
    return {
        "frames": SEQUENCES * FRAMES,
        "frame_recall": round(score.recall, 4),
        "frame_precision": round(score.precision, 4),
        "adjusted_precision": round(score.adjusted_precision, 4),
        **total,
        "median_duration_error": float(np.median(errors)),
    }


def without_bees(
    scratch: Path, stock: Stock, seed: int, grounds: list[Raster] | None
) -> dict[str, object]:
    """The whole picture counts, so a mistake anywhere can make a visit."""
    kind, total = "sedum" if grounds else "empty", Counter[str]()
    each: list[Raster | None] = [*grounds] if grounds else [None] * 15
    for number, ground in enumerate(each, seed + 100):
        analysis, _ = _scanned(scratch / f"{kind}-{number}", number, stock, EMPTY_FRAMES, ground)
        total.update(frames=EMPTY_FRAMES, false_visits=len(analysis.counted))
        total.update(false_bees=int(analysis.bees.sum()))
    return {"without bees": kind, **total}


def run(data: Path, parts: Path, scratch: Path, seed: int) -> Iterator[dict[str, object]]:
    """`parts` is the folder that `training.flowers.cutting` wrote."""
    stock = Stock.make(
        np.random.default_rng(seed), Sources.read(parts, held_out=True), 240, drawn=0
    )
    stills = sorted((data / "evaluate/flowers/sedum-stills").iterdir())
    yield with_bees(scratch, stock, seed)
    yield without_bees(scratch, stock, seed, None)
    yield without_bees(
        scratch, stock, seed, [np.asarray(Image.open(p).convert("RGB")) for p in stills]
    )
