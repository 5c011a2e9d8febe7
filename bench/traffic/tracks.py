"""Identities and line crossings on BEE24's tracks, beside ByteTrack and OC-SORT.

Boxes are rows of frame, track, left, top, width and height.
"""

import configparser
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from beelens.core.geometry import Floats
from beelens.entrance import tracker
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Chunk
from beelens.entrance.motion import Tuning
from beelens.entrance.zones import Crossings, Event, Zone

DROPPED, NOISE, FALSE = 0.1, 2.0, 0.02
TOLERANCE = 0.5
GRID = [
    Tuning(agility=agility, false=false, door=door)
    for agility, false, door in itertools.product((7.0, 10.0, 14.0), (5e-4, 1.5e-3), (4.0, 8.0))
]


@dataclass(frozen=True)
class Clip:
    name: str
    size: tuple[int, int]
    fps: float
    truth: Floats

    @classmethod
    def read(cls, folder: Path) -> "Clip":
        settings = configparser.ConfigParser()
        settings.read(folder / "seqinfo.ini")
        info = settings["Sequence"]
        truth = np.loadtxt(folder / "gt.txt", delimiter=",")[:, :6]
        size = int(info["imWidth"]), int(info["imHeight"])
        return cls(folder.name, size, float(info["frameRate"]), truth)

    @property
    def length(self) -> float:
        return float(np.median(self.truth[:, 4:].max(1)))

    def frames(self, boxes: Floats) -> list[Floats]:
        boxes = boxes[np.argsort(boxes[:, 0], kind="stable")]
        return np.split(boxes, boxes[:, 0].searchsorted(np.arange(2, self.truth[:, 0].max() + 1)))


def degraded(clip: Clip, seed: int) -> Floats:
    """False boxes have a real one's size and lie anywhere. No score tells them apart."""
    random = np.random.default_rng(seed)
    kept = clip.truth[random.random(len(clip.truth)) >= DROPPED]
    kept[:, 2:4] += random.normal(0, NOISE, (len(kept), 2))
    false = random.choice(clip.truth, round(FALSE * len(clip.truth)))
    false[:, 2:4] = random.random((len(false), 2)) * (clip.size - false[:, 4:])
    boxes = random.permutation(np.concatenate([kept, false]))
    boxes[:, 1] = -1
    return boxes


def ours(clip: Clip, boxes: Floats, tuning: Tuning, filled: bool = True) -> Floats:
    sightings = (
        tracker.Sighting(n, n / clip.fps, Bees.from_boxes(rows[:, 2:], np.ones(len(rows))))
        for n, rows in enumerate(clip.frames(boxes))
    )
    chunks = tracker.follow(
        sightings, clip.size, float(np.median(boxes[:, 4:].max(1))), tuning=tuning
    )
    return np.concatenate(
        [
            np.column_stack([c.index[c.frame] + 1, c.track, c.bees.box])[c.seen | filled]
            for c in chunks
        ]
    )


def peer(name: str, clip: Clip, boxes: Floats) -> Floats:
    # They are an optional extra.
    import supervision  # noqa: PLC0415
    import trackers  # noqa: PLC0415

    follower, found = getattr(trackers, name)(frame_rate=clip.fps), []
    for number, rows in enumerate(clip.frames(boxes), 1):
        corners = np.column_stack([rows[:, 2:4], rows[:, 2:4] + rows[:, 4:]])
        given = supervision.Detections(corners, confidence=np.ones(len(rows)))
        out = follower.update(given)
        for (x0, y0, x1, y1), track in zip(out.xyxy, out.tracker_id, strict=True):
            found += [[number, track, x0, y0, x1 - x0, y1 - y0]] if track >= 0 else []
    return np.array(found, np.float64)


def _overlaps(a: Floats, b: Floats) -> Floats:
    low = np.maximum(a[:, None, 2:4], b[:, 2:4])
    high = np.minimum(a[:, None, 2:4] + a[:, None, 4:], b[:, 2:4] + b[:, 4:])
    common = (high - low).clip(0).prod(-1)
    return np.asarray(common / (a[:, None, 4:].prod(-1) + b[:, 4:].prod(-1) - common))


def identities(clip: Clip, found: Floats) -> Counter[str]:
    """By `motmetrics`, at an overlap of a half."""
    import motmetrics  # noqa: PLC0415

    tally = motmetrics.MOTAccumulator(auto_id=True)
    for true, own in zip(clip.frames(clip.truth), clip.frames(found), strict=True):
        overlap = _overlaps(true, own)
        tally.update(true[:, 1], own[:, 1], np.where(overlap >= 0.5, 1 - overlap, np.nan))
    names = ["idtp", "idfp", "idfn", "num_switches"]
    scores = motmetrics.metrics.create().compute(tally, metrics=names, return_dataframe=False)
    return Counter({name: int(scores[name]) for name in names})


def identity_error(counts: Counter[str]) -> float:
    wrong = counts["idfp"] + counts["idfn"]
    return wrong / (wrong + 2 * counts["idtp"])


def _as_chunk(clip: Clip, boxes: Floats) -> Chunk:
    """BEE2420 gives a number out again after 40 s or more. That is another bee's track."""
    boxes = boxes[np.lexsort((boxes[:, 0], boxes[:, 1]))]
    steps = np.diff(boxes[:, :2], axis=0, prepend=-1)
    track = np.cumsum((steps[:, 1] != 0) | (steps[:, 0] > 10 * clip.fps))
    index, every = np.arange(int(clip.truth[:, 0].max())), np.ones(len(boxes))
    still, bees = np.tile([1 + 0j, 0], (len(index), 1)), Bees.from_boxes(boxes[:, 2:], every)
    frame = boxes[:, 0].astype(np.int64) - 1
    return Chunk(index, index / clip.fps, still, frame, track, every > 0, bees, 0, clip.length)


def _lines(clip: Clip, boxes: Floats) -> Iterator[list[Event]]:
    (width, height), chunk = clip.size, _as_chunk(clip, boxes)
    for share in (0.25, 0.5, 0.75):
        x, y = share * width, share * height
        for ends in ([(x, 0), (x, height)], [(0, y), (width, y)]):
            crossings = Crossings(Zone("", np.array(ends, np.float64)))
            crossings.add(chunk, chunk.places)
            yield crossings.events


def matched(true: Sequence[Event], found: Sequence[Event], tolerance: float = TOLERANCE) -> int:
    fits = np.array(
        [
            [a.direction == b.direction and abs(a.time - b.time) <= tolerance for b in found]
            for a in true
        ]
    ).reshape(len(true), len(found))
    return int(fits[linear_sum_assignment(fits, maximize=True)].sum())


def crossings(clip: Clip, found: Floats) -> Counter[str]:
    counts: Counter[str] = Counter()
    for true, own in zip(_lines(clip, clip.truth), _lines(clip, found), strict=True):
        counts.update(true=len(true), found=len(own), matched=matched(true, own))
    return counts


def event_f1(counts: Counter[str]) -> float:
    return 2 * counts["matched"] / max(1, counts["true"] + counts["found"])


def _total(counts: Iterable[Counter[str]]) -> Counter[str]:
    return sum(counts, Counter())


def _held_out(clips: Sequence[Clip]) -> list[Tuning]:
    """For each clip, the tuning that is best on the other two pooled, under other noise."""

    def counts(clip: Clip, tuning: Tuning) -> Counter[str]:
        # A short clip has few crossings, so one draw of the noise says little.
        seeds = range(1000, 1000 + max(1, min(6, 40_000 // len(clip.truth))))
        runs = [ours(clip, degraded(clip, seed), tuning) for seed in seeds]
        return _total(identities(clip, found) + crossings(clip, found) for found in runs)

    def loss(parts: Sequence[Counter[str]], left_out: int) -> float:
        pooled = _total(part for n, part in enumerate(parts) if n != left_out)
        return identity_error(pooled) + 1 - event_f1(pooled)

    table = {tuning: [counts(clip, tuning) for clip in clips] for tuning in GRID}
    return [min(GRID, key=lambda tuning: loss(table[tuning], n)) for n in range(len(clips))]


def run(data: Path, seeds: int, tune: bool) -> None:
    clips = [Clip.read(path) for path in sorted((data / "evaluate/entrance/tracks").iterdir())]
    tunings = _held_out(clips) if tune else [Tuning()] * len(clips)
    results: dict[str, list[Counter[str]]] = {}
    for clip, tuning in zip(clips, tunings, strict=True):
        print(f"{clip.name}: {tuning}")
        runs: dict[str, list[Floats]] = {}
        for boxes in (degraded(clip, seed) for seed in range(seeds)):
            runs.setdefault("ours", []).append(ours(clip, boxes, tuning))
            if tune:
                runs.setdefault("ours, as shipped", []).append(ours(clip, boxes, Tuning()))
            runs.setdefault("ours, unfilled", []).append(ours(clip, boxes, tuning, filled=False))
            for name in ("ByteTrackTracker", "OCSORTTracker"):
                runs.setdefault(name, []).append(peer(name, clip, boxes))
        for name, found in runs.items():
            counts = _total(identities(clip, f) + crossings(clip, f) for f in found)
            results.setdefault(name, []).append(counts)
    print("| Tracker | Sequence | IDF1 | Switches | Crossings | F1 |\n|---|---|---|---|---|---|")
    for name, parts in results.items():
        labels = [*(clip.name for clip in clips), "pooled"]
        for label, counts in zip(labels, [*parts, _total(parts)], strict=True):
            print(
                f"| {name} | {label} | {1 - identity_error(counts):.3f} | "
                f"{counts['num_switches'] / seeds:.0f} | {counts['true'] // seeds} | "
                f"{event_f1(counts):.3f} |"
            )
