"""What the app's review of flower visits shows, and the edits that it asks for."""

import json
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

import numpy as np

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.flowers import edits, flower_map, scan
from beelens.flowers.analysis import LOOKALIKE, Analysis, Scan, analyse
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import flower_run
from beelens.flowers.hours import Hour, by_hour
from beelens.flowers.recall import STRETCH, Recall, recall
from beelens.flowers.review import UNDECIDED, Review, Status, Visit

Action = Literal[
    "confirmed", "not a bee", "no visit", "species", "split", "merge", "arrives", "leaves",
    "add", "empty", "missed", "lookalikes",
]  # fmt: skip
PROBLEMS_LISTED = 50


@dataclass(frozen=True)
class Run:
    # That of a scan that was loaded.
    id: str
    camera: Camera
    review: Review
    # Whether a date in the camera's start is this recording's.
    first: bool


@dataclass(frozen=True)
class Listed:
    key: str
    first: int
    last: int
    x: float
    y: float
    status: Status
    species: str
    flower: str
    reason: str
    when: str
    seconds: float | None
    lookalike: bool
    # The frame, its part's first frame, and the place on that part's sheet, or -1.
    crops: list[tuple[int, int, int]]


@dataclass(frozen=True)
class Shown:
    answer: str
    notes: list[str]
    problems: list[tuple[str, str]]
    flowers: list[str]
    visits: list[Listed]
    unobserved: list[tuple[int, int]]
    ticks: list[str]
    hours: list[Hour]
    recall: Recall
    # SVG, in which the user's words are escaped.
    marks: str
    length: float
    stretch: int = STRETCH
    # A crop's side, and how many lie in a row.
    sheet: tuple[int, int] = scan.CROP, scan.SHEET_COLUMNS


scans: dict[str, Scan] = {}
# An edit starts from the analysis that was last shown.
_last: list[tuple[Run, Analysis]] = []


def load(run: str, record: bytes, parts: list[bytes]) -> None:
    recording = flower_run.to_recording(json.loads(record))
    scans[run] = Scan(recording, [flower_run.to_part(json.loads(part)) for part in parts])
    _last.clear()


def analysis_of(run: Run) -> Analysis:
    if not _last or _last[0][0] != run:
        _last[:] = [(run, analyse(scans[run.id], run.camera, run.review, run.first))]
    return _last[0][1]


def _when(analysis: Analysis, frame: int) -> str:
    timeline = analysis.timeline
    plain = f"{timeline.elapsed[frame]:g} s" if timeline.timed else f"frame {frame}"
    return timeline.clock(frame)[11:] or plain


def _visits(analysis: Analysis) -> list[Listed]:
    """Those to review first, the most doubtful at the top."""
    sightings, firsts = analysis.scan.sightings, np.array([p.first for p in analysis.scan.parts])
    sheets = firsts[np.searchsorted(firsts, sightings.frame, "right") - 1]
    crops = np.column_stack([sightings.frame, sheets, sightings.crop])
    return [
        Listed(
            *(visit.key, visit.first, visit.last, visit.x, visit.y, visit.status, visit.species),
            *(visit.flower, visit.reason, _when(analysis, visit.first), analysis.duration(visit)),
            *(LOOKALIKE in visit.reason, crops[list(visit.seen)].tolist()),
        )
        for visit in sorted(analysis.visits, key=lambda v: (v.status not in UNDECIDED, -v.doubt))
    ]


def _unobserved(analysis: Analysis) -> list[tuple[int, int]]:
    """Spans of frames. Missing footage is a span of none."""
    spans: list[tuple[int, int]] = []
    first = 0
    for observed, frames in groupby(analysis.scan.observed.tolist()):
        stop = first + len(list(frames))
        spans, first = spans + [(first, stop)] * (not observed), stop
    gaps = np.flatnonzero(analysis.timeline.gap_after[:-1]) + 1
    return spans + [(frame, frame) for frame in gaps.tolist()]


def hours(runs: list[Run]) -> list[Hour]:
    return by_hour(map(analysis_of, runs))


def view(run: Run) -> Shown:
    analysis = analysis_of(run)
    last = analysis.recording.frames - 1
    return Shown(
        analysis.answer,
        analysis.notes,
        list(analysis.scan.problems.items())[:PROBLEMS_LISTED],
        analysis.camera.names,
        _visits(analysis),
        _unobserved(analysis),
        [_when(analysis, last * step // 2) for step in range(3)],
        by_hour([analysis]),
        recall(analysis),
        flower_map.marks(analysis),
        analysis.scan.length,
    )


def _edited(analysis: Analysis, visit: Visit, action: str, frame: int, text: str) -> Review:
    match action:
        case "confirmed" | "not a bee" | "no visit":
            return edits.decide(analysis, [visit], action)
        case "species":
            return edits.name_species(analysis, visit, text)
        case "split":
            return edits.split(analysis, visit, frame)
        case "merge":
            return edits.merge(analysis, visit)
        case "arrives":
            return edits.set_ends(analysis, visit, frame, visit.last)
        case "leaves":
            return edits.set_ends(analysis, visit, visit.first, frame)
    raise ValueError(action)


def edit(
    run: Run, action: Action, key: str, frame: int, text: str = "", at: tuple[float, float] = (0, 0)
) -> tuple[Review, str]:
    """The new review, and the key of the visit that came of the edit."""
    analysis = analysis_of(run)
    if action == "add":
        review = edits.add(analysis, frame, *at)
    elif action in ("empty", "missed"):
        review = edits.check(analysis, frame, action == "missed")
    elif action == "lookalikes":
        alike = [visit for visit in analysis.visits if LOOKALIKE in visit.reason]
        review = edits.decide(analysis, alike, "not a bee")
    elif visit := next((visit for visit in analysis.visits if visit.key == key), None):
        review = _edited(analysis, visit, action, frame, text)
    else:
        raise InputError(Message("flowers.choose-a-visit"))
    fresh = [visit for visit in review.decided if visit not in analysis.review.decided]
    stored = replace(review, decided=[replace(visit, flower="") for visit in review.decided])
    return stored, fresh[0].key if fresh else key
